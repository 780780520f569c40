// Finding and starting programs, the way each platform does.
import fs from 'node:fs';
import path from 'node:path';
import { batchArgument, batchCommand } from 'cross-spawn/lib/util/escape.js';
import type { Context, Env } from './context.js';
import { usageFailure } from './failure.js';

type Surroundings = Pick<Context, 'env' | 'cwd' | 'platform'>;

export function isExecutable(file: string): boolean {
  try {
    if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
    fs.accessSync(file, fs.constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Windows compares the names of variables without letter case. */
function windowsVariable(env: Env, name: string): string | undefined {
  return env[Object.keys(env).find((key) => key.toUpperCase() === name) ?? name];
}

/** Every file that `command` could mean, in the order that a shell tries them. */
export function programCandidates(command: string, { env, cwd, platform }: Surroundings): string[] {
  const windows = platform === 'win32';
  const searchPath = windows ? (windowsVariable(env, 'PATH') ?? '').replaceAll('"', '') : (env.PATH ?? '/usr/bin:/bin');
  const dirs = (windows ? /[/\\]/ : /\//).test(command) ? [cwd] : searchPath.split(windows ? ';' : ':');
  const known = windows ? (windowsVariable(env, 'PATHEXT') ?? '.COM;.EXE;.BAT;.CMD').toLowerCase().split(';') : [''];
  const endings = known.includes(path.extname(command).toLowerCase()) ? [''] : known;
  return dirs.flatMap((dir) => endings.map((ending) => path.resolve(cwd, dir, command + ending)));
}

export function findProgram(command: string, surroundings: Surroundings): string | undefined {
  return programCandidates(command, surroundings).find(isExecutable);
}

export interface SpawnLine {
  file: string;
  args: string[];
  windowsVerbatimArguments?: boolean;
}

/** Windows starts a batch file only through cmd.exe, which needs its own quoting. */
export function spawnLine(file: string, args: string[], { env, platform }: Omit<Surroundings, 'cwd'>): SpawnLine {
  if (platform !== 'win32' || !/\.(cmd|bat)$/i.test(file)) return { file, args };
  if (args.some((arg) => /[\r\n]/.test(arg))) {
    throw usageFailure(
      `${file} is a batch file, and can't be given a line break.`,
      'Pass that text on standard input.',
    );
  }
  const line = [batchCommand(file), ...args.map(batchArgument)].join(' ');
  const shell = windowsVariable(env, 'COMSPEC') ?? 'cmd.exe';
  return { file: shell, args: ['/d', '/e:on', '/v:off', '/s', '/c', `"${line}"`], windowsVerbatimArguments: true };
}
