import type { AsyncLocalStorage } from 'node:async_hooks';
import { failure } from './failure.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const interrupted = (): Error => failure('interrupted', 'Interrupted. Nothing was left half-made.');

/** One for all of ccp's bundles. */
const CALLS = Symbol.for('ccp.calls');
const shared = globalThis as { [CALLS]?: AsyncLocalStorage<AbortSignal> };

/** In the library, a caller's signal stands for Ctrl-C in all that `work` leads to. The process's own are left alone. */
export async function withCallersSignal<T>(given: AbortSignal | undefined, work: () => T | Promise<T>): Promise<T> {
  given?.throwIfAborted();
  const calls = (shared[CALLS] ??= new (process.getBuiltinModule('node:async_hooks').AsyncLocalStorage)());
  const controller = new AbortController();
  process.getBuiltinModule('node:events').setMaxListeners(0, controller.signal);
  const abort = (): void => controller.abort(interrupted());
  given?.addEventListener('abort', abort);
  try {
    return await calls.run(controller.signal, work);
  } catch (error) {
    throw given?.aborted ? given.reason : error;
  } finally {
    given?.removeEventListener('abort', abort);
  }
}

/** For what is about to take long. It throws if the caller has given up already. */
export function callersSignal(): AbortSignal | undefined {
  const signal = shared[CALLS]?.getStore();
  signal?.throwIfAborted();
  return signal;
}

/** For clearing up, which goes on after the caller has given up. */
export function toTheEnd<T>(work: () => Promise<T>): Promise<T> {
  return shared[CALLS]?.getStore() ? withCallersSignal(undefined, work) : work();
}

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
  const callers = callersSignal();
  if (callers) return work(callers);
  const controller = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => {
    controller.abort(Object.assign(interrupted(), { signal }));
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
