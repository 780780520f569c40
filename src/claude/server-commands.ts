// `claude mcp …`, always in user scope.
import { failure, toProblem } from '../system/failure.js';
import { leaves } from '../system/json.js';
import { type Claude, runOrFail } from './native.js';
import { type Server, userServers } from './servers.js';

/** The definition goes on standard input, since a command line is visible to other users. */
export async function addServer(claude: Claude, name: string, server: Server): Promise<void> {
  await runOrFail(claude, ['mcp', 'add-json', '--scope=user', '--', name, '-'], JSON.stringify(server));
}

export async function removeServer(claude: Claude, name: string): Promise<void> {
  await runOrFail(claude, ['mcp', 'remove', '--scope=user', '--', name]);
}

/** Adds a server to a scratch directory to learn whether Claude takes all of it: it drops unknown keys silently. */
export async function rehearseServer(scratch: Claude, name: string, server: Server): Promise<void> {
  await addServer(scratch, name, server).catch((error: unknown) => {
    const { message, hint } = toProblem(error);
    throw failure('bad_server', `Claude does not accept the server "${name}": ${message}`, hint);
  });
  const stored = new Set(leaves(userServers(scratch)[name] ?? {}).map(([key]) => key));
  const dropped = leaves(server).flatMap(([key]) => (stored.has(key) ? [] : [key]));
  if (dropped.length === 0) return;
  const hint = dropped.includes('cwd')
    ? 'Instead of cwd, use absolute paths, or a script that changes directory first.'
    : 'Take that out. To keep Claude from using a tool, add it to permissions.deny in settings.json.';
  throw failure('bad_server', `Claude would drop ${dropped.join(', ')} from the server "${name}".`, hint);
}
