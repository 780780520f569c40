// The inner loop of a clone, on node:fs directly: fs-extra takes over twice as long.
import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import type { Rewrite } from '../claude/texts.js';
import { errorCode } from '../system/failure.js';
import { borrowBytes, MIB, stat } from '../system/files.js';
import { makeLink } from '../system/links.js';
import { syntaxOfFile } from './quoting.js';
import type { Item } from './tree.js';

/** Larger files are data, and are copied unread. */
const LARGEST_TEXT = 8 * MIB;

function asText(bytes: Buffer): string | undefined {
  return bytes.includes(0) || !isUtf8(bytes) ? undefined : bytes.toString();
}

/** Anything but UTF-8 text comes back as it is. */
export function rewriteBytes(entry: string, bytes: Buffer, rewrite: Rewrite): Buffer {
  const text = asText(bytes);
  return text === undefined ? bytes : Buffer.from(rewrite(text, syntaxOfFile(entry, text)));
}

export interface Copy {
  /** A change to make to a file's bytes on the way, if it is to be read at all. */
  editorFor?: (entry: string, file: string) => ((bytes: Buffer) => Buffer) | undefined;
  keepsTime?: (entry: string) => boolean;
  signal?: AbortSignal;
}

function copyFile(from: string, to: string, entry: string, { editorFor, keepsTime }: Copy): void {
  const stats = fs.statSync(from);
  const mode = (stats.mode & 0o777) | 0o600;
  const edit = stats.size <= LARGEST_TEXT ? editorFor?.(entry, from) : undefined;
  if (edit) {
    const fd = fs.openSync(to, 'wx', mode);
    try {
      fs.writeFileSync(fd, edit(borrowBytes(from, stats.size)));
      fs.fchmodSync(fd, mode);
    } finally {
      fs.closeSync(fd);
    }
  } else {
    // Never a hard link: plugins write into their own folders.
    fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
    if (mode !== (stats.mode & 0o7777)) fs.chmodSync(to, mode);
  }
  if (keepsTime?.(entry)) fs.utimesSync(to, stats.atime, stats.mtime);
}

/** Whatever runs in the source may delete a file at any time. */
function copyUnlessGone({ file, entry }: { file: string; entry: string }, to: string, copy: Copy): boolean {
  try {
    copyFile(file, to, entry, copy);
    return true;
  } catch (error) {
    if (errorCode(error) !== 'ENOENT' || stat(file)) throw error;
    fs.rmSync(to, { force: true });
    return false;
  }
}

/** Copies into an existing folder. Returns the number of files, and the items that were not copied. */
export async function copyItems(
  items: Iterable<Item>,
  into: string,
  copy: Copy = {},
): Promise<{ files: number; omitted: Item[] }> {
  const omitted: Item[] = [];
  let files = 0;
  let lastBreath = Date.now();
  for (const item of items) {
    const to = into + path.sep + item.entry;
    if (item.type === 'directory') fs.mkdirSync(to, { mode: (stat(item.file)?.mode ?? 0) | 0o700 });
    else if (item.type === 'link')
      makeLink(path.relative(path.dirname(to), path.join(into, item.target)), to, item.toDirectory);
    else if (item.type === 'file') files += Number(copyUnlessGone(item, to, copy));
    else omitted.push(item);

    if (Date.now() - lastBreath < 50) continue;
    // A signal's handler runs only between turns of the event loop.
    await breathe();
    copy.signal?.throwIfAborted();
    lastBreath = Date.now();
  }
  return { files, omitted };
}
