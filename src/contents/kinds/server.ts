// An MCP server in user scope is one entry. Claude adds and removes it, and one that was here before is put back as it was.
import path from 'node:path';
import { STATE } from '../../claude/layout.js';
import * as native from '../../claude/server-commands.js';
import { putServer, serverSignIn } from '../../claude/server-state.js';
import { asServerFile, sameServer, type Server, statedPart, userServers } from '../../claude/servers.js';
import { rewriteServer } from '../../claude/texts.js';
import { claudeIn } from '../../launch/claude-in.js';
import { peekJson } from '../../system/files.js';
import { isEmpty } from '../../system/json.js';
import { entriesOf, type Entry, sideOf } from '../entry.js';
import type { Kind } from '../kind.js';
import { type ServerSecret, withoutServerSecrets } from '../secrets/servers.js';
import { MASK } from '../secrets/text.js';
import { maskValue, secretsInValue } from '../secrets/values.js';
import { isWordy } from '../secrets/words.js';

function secrets({ name, value }: Entry<Server>): string[] {
  const found: ServerSecret[] = [];
  withoutServerSecrets(name, value, found);
  // Of what is hidden only in doubt, a plain word is not taken for a secret elsewhere.
  return [
    ...found.map((secret) => secret.value).filter((text) => !isWordy(text) && !/[\s/]/.test(text)),
    ...secretsInValue(value, []),
  ];
}

const signInFile = (name: string): string => `sign-in-of-${encodeURIComponent(name)}.json`;

export const serverKind: Kind<Server> = {
  read: (_context, profile) => entriesOf('server', Object.entries(userServers(profile))),
  same: sameServer,
  rewrite: ({ value }, rewrite) => rewriteServer(value, rewrite),
  show: ({ name, value }) => maskValue(statedPart(withoutServerSecrets(name, value, [], MASK)), []),
  secrets,
  touches: (change) => [[STATE, sideOf([change], 'after').flatMap(secrets).length > 0]],
  keep({ backup, profile }, { name, before }) {
    const signIn = serverSignIn(profile.dir, name);
    if (!isEmpty(signIn)) backup.saveJson(signInFile(name), signIn);
    // In a form that `add-mcp` takes.
    if (before) backup.saveJson(`server-${encodeURIComponent(name)}.json`, asServerFile({ [name]: before }));
  },
  write({ context, profile, from }, [{ name, before, after }]) {
    if (from && after) return putServer(profile, name, after, peekJson(path.join(from, signInFile(name))));
    const claude = claudeIn(context, profile);
    if (before && after) return native.replaceServer({ claude, name, before, after });
    return after ? native.addServer(claude, name, after) : native.removeServer(claude, name);
  },
};
