import fse from 'fs-extra';
import path from 'node:path';
import { errorCode } from './failure.js';
import { linkStat, listNames, stat } from './files.js';
import { formatJson } from './json.js';
import { ancestors, realPath } from './paths.js';

export function makePrivateDir(dir: string): void {
  try {
    fse.ensureDirSync(dir, 0o700);
  } catch (error) {
    // Node reports a read-only or full disk as ENOENT here. Making just the first missing folder tells the truth.
    const missing = ancestors(dir).findLast((folder) => !stat(folder));
    if (errorCode(error) === 'ENOENT' && missing) fse.mkdirSync(missing, 0o700);
    throw error;
  }
}

/** Where a file is made before it is renamed into place. `gc` knows such names. */
export function stagingPath(file: string): string {
  return `${file}.tmp.${process.pid}.${Date.now()}`;
}

interface WriteOptions {
  /** Wait for the disk. */
  durable?: boolean;
  time?: Date;
}

/**
 * All or nothing. A link stays a link, and a file keeps its mode unless one is given; a new one is private.
 * The libraries for this make a single write call, and so cut a file short without an error as the disk fills.
 */
export function writeFile(file: string, data: string | Buffer, mode?: number, options: WriteOptions = {}): void {
  const { durable = true, time } = options;
  const real = realPath(file);
  const [old, staged] = [stat(real), stagingPath(real)];
  try {
    makePrivateDir(path.dirname(real));
    fse.writeFileSync(staged, data, { mode: 0o600, flush: durable });
    fse.chmodSync(staged, mode ?? old?.mode ?? 0o600);
    if (time) fse.utimesSync(staged, time, time);
    if (old && process.getuid?.() === 0) fse.chownSync(staged, old.uid, old.gid);
    fse.renameSync(staged, real);
  } catch (error) {
    if (stat(staged)) removeTree(staged);
    throw Object.assign(error as Error, { path: file, dest: undefined });
  }
}

export function writeJson(file: string, value: unknown, options?: WriteOptions): void {
  writeFile(file, formatJson(value), undefined, options);
}

/** As it is, links as links. */
export function copyTree(from: string, to: string): void {
  const stats = fse.lstatSync(from);
  if (stats.isSymbolicLink()) fse.symlinkSync(fse.readlinkSync(from), to);
  if (stats.isFile()) {
    fse.copyFileSync(from, to, fse.constants.COPYFILE_FICLONE);
    fse.utimesSync(to, stats.atime, stats.mtime);
  }
  if (!stats.isDirectory()) return;
  fse.mkdirSync(to, stats.mode | 0o700);
  for (const name of listNames(from)) copyTree(path.join(from, name), path.join(to, name));
}

/** Has `make` build a file or folder beside its place, so that half of one is never there. */
export function replaceTree(file: string, make: (staged: string) => void): void {
  const staged = stagingPath(file);
  makePrivateDir(path.dirname(file));
  try {
    make(staged);
    if (linkStat(file)) removeTree(file);
    fse.renameSync(staged, file);
  } catch (error) {
    removeTree(staged);
    throw error;
  }
}

/** Removes a link itself, never what it leads to. */
export function removeTree(file: string): void {
  try {
    fse.removeSync(file);
  } catch (error) {
    if (!['EACCES', 'ENOTEMPTY'].includes(errorCode(error) ?? '')) throw error;
    makeFoldersWritable(file);
    fse.removeSync(file);
  }
}

/** Tools such as Go leave read-only folders, whose contents even their owner can't delete. */
function makeFoldersWritable(dir: string): void {
  if (!linkStat(dir)?.isDirectory()) return;
  fse.chmodSync(dir, 0o700);
  for (const name of listNames(dir)) makeFoldersWritable(path.join(dir, name));
}
