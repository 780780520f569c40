// Starting a child that has this process's own streams, as quickly as the running Node allows.
import type { Env } from './context.js';

/** The part of a ChildProcess that ccp uses. */
export interface Child {
  kill: (signal: NodeJS.Signals) => unknown;
  ended: Promise<Ending>;
}

export interface Ending {
  code: number | null;
  signal: NodeJS.Signals | null;
}

interface ProcessHandle {
  onexit: (code: number, signal: string) => void;
  spawn: (options: object) => number;
  kill: (signal: number) => number;
}

/**
 * Loading node:child_process or node:tty, with the network modules that they need, is a fifth of what ccp adds to a launch
 * on Node 20. That Node no longer changes, so ccp uses the bindings beneath them. Undefined on any other.
 */
export function bindingOnNode20<Binding>(name: string): Binding | undefined {
  if (!process.version.startsWith('v20.') || process.platform === 'win32') return undefined;
  return (process as unknown as { binding: (name: string) => Binding }).binding(name);
}

/** Undefined on any other Node, and if it fails. */
export function spawnOnNode20(file: string, args: string[], env: Env): Child | undefined {
  const binding = bindingOnNode20<{ Process: new () => ProcessHandle }>('process_wrap');
  if (!binding) return undefined;
  const handle = new binding.Process();
  const ended = new Promise<Ending>((resolve) => {
    handle.onexit = (code, signal) =>
      resolve(signal ? { code: null, signal: signal as NodeJS.Signals } : { code, signal: null });
  });
  const envPairs = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [`${name}=${value}`]));
  const stdio = [0, 1, 2].map((fd) => ({ type: 'inherit', fd }));
  if (handle.spawn({ file, args: [file, ...args], envPairs, stdio }) !== 0) return undefined;
  return { ended, kill: (signal) => handle.kill(process.getBuiltinModule('node:os').constants.signals[signal]) };
}
