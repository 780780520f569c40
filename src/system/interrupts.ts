import { failure } from './failure.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Ends this process by a signal, as its parent expects of an interrupted program. */
export function dieBy(signal: NodeJS.Signals): void {
  if (signal !== 'SIGKILL') {
    // Node ignores SIGPIPE until a listener has come and gone.
    process.on(signal, () => {}).removeAllListeners(signal);
  }
  process.kill(process.pid, signal);
}

/**
 * Holds off Ctrl-C and kill while `work` runs, so that it can finish or clean up. Its `signal` says when
 * one came. The error that `work` then throws carries the signal's name, for the caller to end by.
 */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => {
    controller.abort(Object.assign(failure('interrupted', 'Interrupted. Nothing was left half-made.'), { signal }));
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    return await work(controller.signal);
  } catch (error) {
    throw controller.signal.reason ?? error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}
