// Finding the real `claude`.
import path from 'node:path';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { KIB, readText, stat } from '../system/files.js';
import { absolutePath, realPath } from '../system/paths.js';
import { behindBatchFile, isExecutable, programCandidates } from '../system/programs.js';
import { fingerprint } from '../system/text.js';

/** The oldest release on which ccp's tests have passed. */
export const OLDEST_TESTED = '2.1.327';

/** Every shim has this line, so that one is known however it was copied or linked. */
export const SHIM_MARK = 'ccp shim: written by ccp init';

/** Where a shim last saw the real `claude`, for callers such as cron that have no useful PATH. */
export const LAST_SEEN_FILE = path.join('shims', '.real-claude');

export function isShim(file: string): boolean {
  const stats = stat(file);
  return stats?.isFile() === true && stats.size < 16 * KIB && readText(file)!.includes(SHIM_MARK);
}

export function isNamedClaude(command: string): boolean {
  return /(^|[/\\])claude(\.(exe|cmd))?$/i.test(command);
}

/** False for a wrapper or a version manager's stub, which may look for `claude` on PATH in its turn. */
export function isClaudeItself(file: string): boolean {
  return /[/\\]claude(-code|-agent-sdk|[/\\]versions)/.test(realPath(file));
}

const isReal = (file: string): boolean => isExecutable(file) && !isShim(file);

export function findClaude(context: Context): string | undefined {
  const { env, home, store } = context;
  const search = (command: string): string | undefined => {
    const found = programCandidates(command, context).find(isReal);
    return found && behindBatchFile(found);
  };
  if (env.CCP_CLAUDE)
    return search(env.CCP_CLAUDE.startsWith('~') ? absolutePath(env.CCP_CLAUDE, context) : env.CCP_CLAUDE);
  return (
    search('claude') ??
    search(path.join(home, '.local', 'bin', 'claude')) ??
    search(path.join(home, '.claude', 'local', 'claude')) ??
    search(readText(path.join(store, LAST_SEEN_FILE)) ?? 'claude')
  );
}

/** Changes when Claude is updated. */
export function releaseOf(claude: string | undefined): string {
  const { ino, size, mtimeMs } = (claude ? stat(claude) : undefined) ?? {};
  return fingerprint(Buffer.from([claude, ino, size, mtimeMs].join()));
}

export function requireClaude(context: Context): string {
  const claude = findClaude(context);
  if (claude) return claude;
  const chosen = context.env.CCP_CLAUDE;
  throw chosen
    ? failure(
        'command_not_found',
        `CCP_CLAUDE is ${chosen}, which is not the real claude.`,
        'Point it at Claude Code, or unset it.',
      )
    : failure(
        'command_not_found',
        'Claude Code was not found.',
        'Install it with: npm install -g @anthropic-ai/claude-code\nOr set CCP_CLAUDE to its path.',
      );
}
