// Where a store can't be written, as in many containers, what a launch has to write goes to the temporary folder.
import fs from 'node:fs';
import path from 'node:path';
import { failure } from '../system/failure.js';
import { linkStat } from '../system/files.js';
import { ancestors, realPath } from '../system/paths.js';
import { fingerprint } from '../system/text.js';

const standInName = (store: string): string => `ccp-${process.getuid?.() ?? ''}-${fingerprint(Buffer.from(store))}`;

/** The stand-in that a throwaway's directory lies in, if it does. */
export function standInOf(store: string, dir: string): string | undefined {
  const above = path.dirname(path.dirname(dir));
  return path.basename(above) === standInName(store) ? above : undefined;
}

function canWrite(store: string): boolean {
  try {
    fs.accessSync(
      ancestors(store).find((dir) => fs.existsSync(dir))!,
      fs.constants.W_OK,
    );
    return true;
  } catch {
    return false;
  }
}

/** The store itself, or else its stand-in. */
export function writable(store: string): string {
  if (canWrite(store)) return store;
  const dir = path.join(realPath(process.getBuiltinModule('node:os').tmpdir()), standInName(store));
  fs.mkdirSync(dir, { recursive: true, mode: 0o700 });
  const stats = linkStat(dir)!;
  // Anyone can make a folder of this name there, and would then read its secrets.
  if (process.getuid && (!stats.isDirectory() || stats.uid !== process.getuid() || stats.mode & 0o077))
    throw failure(
      'not_private',
      `${dir} is not a private folder of yours.`,
      'Delete it, or set TMPDIR to another folder.',
    );
  return dir;
}
