// Finding and starting programs, the way each platform does.
import { batchArgument, batchCommand } from 'cross-spawn/lib/util/escape.js';
import fs from 'node:fs';
import path from 'node:path';
import type { Context } from './context.js';
import { usageFailure } from './failure.js';
import { KIB, readText, stat } from './files.js';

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

/** Every file that `command` could mean, in the order that a shell tries them. */
export function programCandidates(command: string, { env, cwd, platform }: Surroundings): string[] {
  const windows = platform === 'win32';
  const searchPath = windows ? (env.PATH ?? '').replaceAll('"', '') : (env.PATH ?? '/usr/bin:/bin');
  const dirs = (windows ? /[/\\]/ : /\//).test(command) ? [cwd] : searchPath.split(windows ? ';' : ':');
  const known = windows ? (env.PATHEXT ?? '.COM;.EXE;.BAT;.CMD').toLowerCase().split(';') : [''];
  const endings = known.includes(path.extname(command).toLowerCase()) ? [''] : known;
  return dirs.flatMap((dir) => endings.map((ending) => path.resolve(cwd, dir, command + ending)));
}

export function findProgram(command: string, surroundings: Surroundings): string | undefined {
  const found = programCandidates(command, surroundings).find(isExecutable);
  return found && behindBatchFile(found);
}

/** npm's batch file for a program only calls that. Started directly, it takes any argument. */
export function behindBatchFile(file: string): string {
  const text = /\.cmd$/i.test(file) && (stat(file)?.size ?? 0) < 4 * KIB ? readText(file) : undefined;
  const [, relative] =
    /^@ECHO off\r?\nGOTO start[^]*CALL :find_dp0\s+"%dp0%\\([^"%]+\.exe)"\s+%\*\s*$/i.exec(text ?? '') ?? [];
  const program = relative && path.resolve(file, '..', ...relative.split('\\'));
  return program && isExecutable(program) ? program : file;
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
  const shell = env.COMSPEC ?? 'cmd.exe';
  return { file: shell, args: ['/d', '/e:on', '/v:off', '/s', '/c', `"${line}"`], windowsVerbatimArguments: true };
}
