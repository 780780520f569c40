// What Claude writes for a project outside any config directory.
import path from 'node:path';
import type { Context } from '../system/context.js';
import { projectFolder } from './transcripts.js';

function cacheRoot({ env, home, platform }: Context): string {
  if (platform === 'darwin') return path.join(home, 'Library', 'Caches', 'claude-cli-nodejs');
  if (platform === 'win32') return path.join(env.LOCALAPPDATA ?? home, 'claude-cli-nodejs', 'Cache');
  return path.join(env.XDG_CACHE_HOME || path.join(home, '.cache'), 'claude-cli-nodejs');
}

function scratchRoot({ env, platform }: Context): string {
  const name = platform === 'win32' ? 'claude' : `claude-${process.getuid!()}`;
  const usual = platform === 'darwin' ? '/tmp' : (env.TMPDIR ?? env.TEMP ?? '/tmp');
  return path.join(env.CLAUDE_CODE_TMPDIR || usual, name);
}

/** Whether or not they exist. All profiles share them. */
export function placesOutside(context: Context, cwd: string): { what: string; file: string }[] {
  return [
    { what: "MCP servers' logs", file: path.join(cacheRoot(context), projectFolder(cwd)) },
    { what: 'scratch files', file: path.join(scratchRoot(context), projectFolder(cwd)) },
  ];
}

/** Claude shows what it would delete of a project's history, and asks. */
export const purgeArguments = (cwd: string): string[] => ['purge', cwd];
