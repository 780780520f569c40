// Starting a child, as quickly as the running Node allows.
import fs from 'node:fs';
import type { Socket } from 'node:net';
import type { Env } from './context.js';
import { unlessFailing } from './failure.js';

/** The part of a ChildProcess that ccp uses. */
export interface Child {
  pid?: number;
  kill: (signal: NodeJS.Signals) => unknown;
  ended: Promise<Ending>;
}

export interface Ending {
  code: number | null;
  signal: NodeJS.Signals | null;
}

interface ProcessHandle {
  pid: number;
  onexit: (code: number, signal: string) => void;
  spawn: (options: object) => number;
  kill: (signal: number) => number;
  unref: () => void;
}

/**
 * Loading node:child_process or node:tty, with the network modules that they need, is a fifth of what ccp adds to a launch
 * on Node 20. That Node no longer changes, so ccp uses the bindings beneath them. Undefined on any other.
 */
export function bindingOnNode20<Binding>(name: string): Binding | undefined {
  if (!process.version.startsWith('v20.') || process.platform === 'win32') return undefined;
  return (process as unknown as { binding: (name: string) => Binding }).binding(name);
}

function startOnNode20(
  file: string,
  args: string[],
  env: Env,
  options: object,
): (Child & Pick<ProcessHandle, 'unref'>) | undefined {
  const binding = bindingOnNode20<{ Process: new () => ProcessHandle }>('process_wrap');
  if (!binding) return undefined;
  const handle = new binding.Process();
  const ended = new Promise<Ending>((resolve) => {
    handle.onexit = (code, signal) =>
      resolve(signal ? { code: null, signal: signal as NodeJS.Signals } : { code, signal: null });
  });
  const envPairs = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [`${name}=${value}`]));
  if (handle.spawn({ file, args: [file, ...args], envPairs, ...options }) !== 0) return undefined;
  const kill: Child['kill'] = (signal) => handle.kill(process.getBuiltinModule('node:os').constants.signals[signal]);
  return { pid: handle.pid, ended, kill, unref: () => handle.unref() };
}

/** With this process's own streams. Undefined on any other Node, and if it fails. */
export function spawnOnNode20(file: string, args: string[], env: Env): Child | undefined {
  return startOnNode20(file, args, env, { stdio: [0, 1, 2].map((fd) => ({ type: 'inherit', fd })) });
}

/** Starts a script in a session of its own, which does not keep this process alive. Returns a writer to its input. */
export function spawnAside(script: string): (text: string) => void {
  const [args, env, options] = [['-c', script], { PATH: '/usr/bin:/bin' }, { cwd: '/', detached: true }];
  const pipes = bindingOnNode20<{ Pipe: new (type: 0) => { fd: number } }>('pipe_wrap');
  if (pipes) {
    const handle = new pipes.Pipe(0);
    const stdio = [{ type: 'pipe', handle }, { type: 'ignore' }, { type: 'ignore' }];
    const started = startOnNode20('/bin/sh', args, env, { ...options, stdio });
    started?.unref();
    return (text) => void (started && unlessFailing(() => fs.writeSync(handle.fd, text)));
  }
  const { spawn } = process.getBuiltinModule('node:child_process');
  const child = spawn('/bin/sh', args, { ...options, env, stdio: ['pipe', 'ignore', 'ignore'] }).on('error', () => {});
  child.unref();
  (child.stdin.on('error', () => {}) as Socket).unref();
  return (text) => void child.stdin.write(text);
}
