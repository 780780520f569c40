// Putting a server back exactly as it was, which `claude mcp` can't: it drops keys, and deletes the server's sign-in.
import path from 'node:path';
import { peekJson } from '../system/files.js';
import { asObject, isEmpty, type JsonObject, mapValues, merge, pick, withValueAt } from '../system/json.js';
import { editSecretStore, editState } from './edit.js';
import { type ConfigDir, CREDENTIALS } from './layout.js';
import { type Server, SERVERS_KEY } from './servers.js';

const TABLES = ['mcpOAuth', 'mcpOAuthClientConfig'];

/** The part of the secret store that is one server's. Empty if it has none. */
export function serverSignIn(dir: string, name: string): JsonObject {
  const tables = pick(peekJson(path.join(dir, CREDENTIALS)), (key) => TABLES.includes(key));
  const own = mapValues(tables, (table) => pick(asObject(table), (key) => key.startsWith(`${name}|`)));
  return pick(own, (_key, table) => !isEmpty(table));
}

export async function putServer(config: ConfigDir, name: string, server: Server, signIn: JsonObject): Promise<void> {
  await editSecretStore(config.dir, (store) => merge(signIn, store));
  await editState(config, [SERVERS_KEY], (state) => withValueAt(state, [SERVERS_KEY, name], server));
}
