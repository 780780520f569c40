// Finds the MCP servers in what people paste from a README or from another tool's configuration.
import { SERVER_NAME, type Servers, SERVERS_KEY } from '../claude/servers.js';
import { failure, usageFailure } from '../system/failure.js';
import { asObject, isEmpty, isObject, type JsonObject } from '../system/json.js';
import { parseWritten } from '../system/json-syntax.js';
import { didYouMean } from '../system/suggest.js';
import { isServerLike, translateServer } from './other-clients.js';

export interface Paste {
  servers: Servers;
  /** What was skipped or left out. */
  notes: string[];
}

const WRAPPERS = [SERVERS_KEY, 'mcp_servers', 'servers', 'context_servers', 'mcp'];

/** Takes off a code fence or a shell's quotes, and gives a fragment its braces. Lines keep their numbers. */
function bareJson(text: string, what: string): string {
  const [, before, , inside, after = ''] =
    /^([^{]*?(?:^|\n)[ \t]*)(```|~~~)[^\n{]*(.*?)\2[ \t\r]*(\n.*)?$/s.exec(text) ?? [];
  if (after.includes('{'))
    throw failure('bad_server', `${what} has more JSON after its code block.`, 'Give one block at a time.');
  const fenced = inside === undefined ? text : before!.replace(/[^\n]/g, '') + inside;
  const body = fenced
    .replace(/^(\s*)(['`])(\s*\{.*\}\s*)\2\s*$/s, '$1$3')
    .trimEnd()
    .replace(/(?<=\})[,;]$/, '');
  const start = body.replace(/^(\s+|\/\/[^\n]*\n|\/\*.*?\*\/)*/s, '');
  return start.startsWith('"') ? `{${body}\n}` : body;
}

function unwrap(value: JsonObject, what: string): JsonObject {
  const wrappers = Object.keys(value).filter(
    (key) =>
      WRAPPERS.some((wrapper) => wrapper.toLowerCase() === key.toLowerCase()) &&
      isObject(value[key]) &&
      !isServerLike(value[key]),
  );
  if (wrappers.length > 1) throw failure('bad_server', `${what} has both "${wrappers.join('" and "')}". Keep one.`);
  return wrappers[0] ? unwrap(asObject(value[wrappers[0]]), what) : value;
}

function named(found: JsonObject, what: string, name: string | undefined): JsonObject {
  if (isServerLike(found)) {
    const { name: ownName, ...server } = found;
    const chosen = name ?? ownName;
    if (typeof chosen !== 'string')
      throw usageFailure('This server needs a name.', 'Give it first: ccp add-mcp PROFILES NAME JSON');
    return { [chosen]: server };
  }
  const names = Object.keys(found);
  if (name === undefined) return found;
  if (names.length === 1) return { [name]: found[names[0]!] };
  if (names.includes(name)) return { [name]: found[name] };
  throw usageFailure(
    `${what} has no server named ${name}.${didYouMean(name, names)}`,
    'Leave the name out to add them all.',
  );
}

/** With a `name`, a lone server gets that name, and of several only that one is taken. */
export function parsePaste(text: string, what: string, name?: string): Paste {
  if (text.trim() === '') throw failure('bad_server', `${what} is empty.`);
  const value = parseWritten(bareJson(text, what), what);
  if (!isObject(value)) throw failure('bad_server', `${what} must be a JSON object, such as {"mcpServers": {…}}.`);
  const found = unwrap(value, what);
  if (isEmpty(found)) throw failure('bad_server', `${what} holds no server.`);
  return translateServers(named(found, what, name));
}

export function translateServers(given: JsonObject): Paste {
  const notes: string[] = [];
  const servers = Object.entries(given).flatMap(([name, pasted]) => {
    const server = translateServer(name, pasted, notes);
    if (server && !SERVER_NAME.test(name)) {
      throw failure(
        'bad_server',
        `"${name}" can't be a server's name.`,
        'Claude allows letters, digits, _ and - there.',
      );
    }
    return server ? [[name, server] as const] : [];
  });
  return { servers: Object.fromEntries(servers), notes };
}
