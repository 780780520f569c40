// Starts the program so that nobody can tell that ccp was there.
import type { StdioOptions } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { errorCode, failure, unlessFailing } from '../system/failure.js';
import { stat } from '../system/files.js';
import { dieBy } from '../system/interrupts.js';
import { tethered } from '../system/orphans.js';
import { spawnLine } from '../system/programs.js';
import { spawnOnNode20, type Child, type Ending } from '../system/spawn.js';
import { hasControllingTerminal } from '../system/terminal.js';
import type { Launch } from './prepare.js';

export type Start = (launch: Launch) => Promise<void> | void;

const ENV = '/usr/bin/env';
const FROM_TERMINAL: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT'];
const FORWARDED: NodeJS.Signals[] = ['SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2', 'SIGALRM'];

/** The descriptors behind `<(…)` arguments, which Node would close. */
function namedDescriptors(args: string[]): number[] {
  const named = args.map((arg) => /(?:^|=)\/(?:dev|proc\/self)\/fd\/(\d{1,3})$/.exec(arg)?.[1]);
  return named.map(Number).filter((fd) => fd > 2 && stat(`/dev/fd/${fd}`));
}

/** Is given a child's standard output, and has to pass that on. */
export type Watch = (output: Readable, child: Child) => void;

function start({ program, args, env }: Launch, watch?: Watch): Child {
  const descriptors = namedDescriptors(args);
  const quick = !watch && descriptors.length === 0 && spawnOnNode20(program, args, env);
  if (quick) return quick;

  const stdio: StdioOptions = ['inherit', watch ? 'pipe' : 'inherit', 'inherit'];
  for (let fd = 3; fd <= Math.max(...descriptors); fd++) stdio.push(descriptors.includes(fd) ? fd : 'ignore');
  const line = spawnLine(program, args, { env, platform: process.platform });
  const { spawn } = process.getBuiltinModule('node:child_process');
  const child = spawn(line.file, line.args, { env, stdio, windowsVerbatimArguments: line.windowsVerbatimArguments });
  const ended = new Promise<Ending>((resolve, reject) => {
    child.on('close', (code, signal) => resolve({ code, signal }));
    child.on('error', (error) => {
      const code = errorCode(error);
      reject(
        failure(
          code === 'ENOENT' ? 'command_not_found' : 'not_executable',
          `${program} could not be started (${code}).`,
        ),
      );
    });
  });
  const started: Child = { pid: child.pid, ended, kill: (signal) => child.kill(signal) };
  watch?.(child.stdout!, started);
  return started;
}

export function cleanUp({ privateFile }: Pick<Launch, 'privateFile'>): void {
  if (privateFile) unlessFailing(() => (fs.rmSync(privateFile), fs.rmdirSync(path.dirname(privateFile))));
}

/** Runs the program as a child. */
export async function supervise(launch: Launch, watch?: Watch): Promise<Ending> {
  let child: Child | undefined;
  // A terminal sends its signals to the child too, and a second Ctrl-C means something else to Claude.
  const forward = (signal: NodeJS.Signals): void =>
    void ((FROM_TERMINAL.includes(signal) && hasControllingTerminal()) || child?.kill(signal));
  const signals =
    process.platform === 'win32' ? (['SIGINT', 'SIGTERM', 'SIGHUP'] as const) : [...FROM_TERMINAL, ...FORWARDED];
  for (const signal of signals) process.on(signal, forward);
  try {
    child = tethered(
      () => start(launch, watch),
      ({ ended }) => ended,
    );
    return await child.ended;
  } finally {
    for (const signal of signals) process.off(signal, forward);
    cleanUp(launch);
  }
}

export function endAs({ code, signal }: Ending): void {
  process.exitCode = code ?? 128 + process.getBuiltinModule('node:os').constants.signals[signal!];
  if (signal) dieBy(signal);
}

/** Becomes the program where Node can, and otherwise waits for it and ends as it did. */
export async function handOver(launch: Launch): Promise<void> {
  const { program, args, env, privateFile } = launch;
  // A failed execve aborts Node, so `env` does the last step. It would take a program with `=` for a variable.
  const canReplace =
    process.platform !== 'win32' && !privateFile && !program.includes('=') && namedDescriptors(args).length === 0;
  if (process.execve && canReplace && stat(ENV)) {
    // Node ignores these two, and a child inherits that unless they have a handler.
    for (const signal of ['SIGPIPE', 'SIGXFSZ']) process.on(signal, () => {});
    process.execve(ENV, ['env', '--', program, ...args], env);
  }
  endAs(await supervise(launch));
  // Nothing of ccp's is left to flush, and Node's orderly shut-down would add to every launch.
  process.exit();
}
