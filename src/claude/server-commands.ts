// `claude mcp …`, always in user scope.
import { text } from 'node:stream/consumers';
import { failure, type Problem, toProblem } from '../system/failure.js';
import { leaves, tryParse } from '../system/json.js';
import { packageFile } from '../system/paths.js';
import { type Claude, run, runOrFail } from './native.js';
import { type Server, userServers } from './servers.js';

/** The definition goes on standard input, since a command line is visible to other users. */
export async function addServer(claude: Claude, name: string, server: Server): Promise<void> {
  await runOrFail(claude, ['mcp', 'add-json', '--scope=user', '--', name, '-'], {
    input: JSON.stringify(server),
    isShielded: true,
  });
}

export async function removeServer(claude: Claude, name: string): Promise<void> {
  await runOrFail(claude, ['mcp', 'remove', '--scope=user', '--', name], { isShielded: true });
}

export interface Replacement {
  claude: Claude;
  name: string;
  before: Server;
  after: Server;
}

/** Claude can only remove and add. So a process of its own does both, and finishes even if this one is killed. */
export async function replaceServer(replacement: Replacement): Promise<void> {
  const helper = { ...replacement.claude, program: process.execPath, env: {} };
  const args = [packageFile('bin', 'ccp.cjs'), '__replace-server'];
  const { stdout } = await run(helper, args, { input: JSON.stringify(replacement), isShielded: true });
  const { error } = (tryParse(stdout) ?? { error: { code: 'claude_failed', message: 'It was cut short.' } }) as {
    error?: Problem;
  };
  if (error) throw failure(error.code, error.message, error.hint);
}

/** That process. It prints nothing until the end, since whoever reads it may be gone. */
export async function runReplacement(): Promise<void> {
  const { claude, name, before, after } = JSON.parse(await text(process.stdin)) as Replacement;
  const swap = async (): Promise<undefined> => {
    await removeServer(claude, name);
    await addServer(claude, name, after).catch(async (error: unknown) => {
      await addServer(claude, name, before);
      throw error;
    });
  };
  process.stdout.on('error', () => {}).write(JSON.stringify({ error: await swap().catch(toProblem) }));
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
