// Runs a program to its end for its output, as ccp does with Claude's own commands and with git.
import type { Env } from './context.js';
import { unlessFailing } from './failure.js';
import { callersSignal } from './interrupts.js';
import { MINUTE } from './time.js';

export interface Ran {
  failed: boolean;
  timedOut: boolean;
  exitCode?: number;
  /** Why it could not be started. */
  code?: string;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  input?: string;
  /** Keeps Ctrl-C from reaching it. Only for what is quick, and asks nothing on the terminal as git may. */
  isShielded?: boolean;
}

/** Generous: Claude allows git two minutes a clone, but has been seen to hang offline. */
const TIME_LIMIT = 5 * MINUTE;

export async function runToEnd(
  program: string,
  args: string[],
  cwd: string,
  env: Env,
  { input = '', isShielded }: RunOptions = {},
): Promise<Ran> {
  const { execa } = await import('execa');
  const signal = callersSignal();
  const detached = Boolean(isShielded ?? signal) && process.platform !== 'win32';
  const child = execa(program, args, {
    env,
    extendEnv: false,
    cwd,
    input,
    detached,
    timeout: TIME_LIMIT,
    reject: false,
  });
  // As Ctrl-C would, a caller's signal reaches what the program has started too.
  const end = (): void => void unlessFailing(() => process.kill(detached ? -child.pid! : child.pid!));
  if (!isShielded && child.pid) signal?.addEventListener('abort', end);
  const ran = await child;
  signal?.removeEventListener('abort', end);
  if (ran.failed) signal?.throwIfAborted();
  return ran;
}
