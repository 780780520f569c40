// The inner loop of a clone, on node:fs directly: fs-extra takes over twice as long.
import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Rewrite } from '../claude/texts.js';
import { errorCode } from '../system/failure.js';
import { borrowBytes, KIB, MIB, stat } from '../system/files.js';
import { makeLink } from '../system/links.js';
import { syntaxOfFile } from './quoting.js';
import type { Item } from './tree.js';

/** Larger files are data, and are copied unread. */
export const LARGEST_TEXT = 8 * MIB;

function asText(bytes: Buffer): string | undefined {
  return bytes.includes(0) || !isUtf8(bytes) ? undefined : bytes.toString();
}

/** Anything but UTF-8 text comes back as it is. */
export function rewriteBytes(entry: string, bytes: Buffer, rewrite: Rewrite): Buffer {
  const text = asText(bytes);
  const rewritten = text && rewrite(text, syntaxOfFile(entry, text));
  return rewritten === text ? bytes : Buffer.from(rewritten!);
}

export interface Copy {
  /** A change to make to a file's bytes on the way, if it is to be read at all. */
  editorFor?: (entry: string, file: string) => ((bytes: Buffer) => Buffer) | undefined;
  /** Hears of each file. Its new bytes last only for the call. */
  onFile?: (entry: string, original: fs.Stats, bytes: () => Buffer) => void;
  keepsTime?: (entry: string) => boolean;
  signal?: AbortSignal;
}

const UMASK = process.umask();
const writeInPool = promisify(fs.writeFile);
const copyInPool = promisify(fs.copyFile);
/** Enough to keep Node's threads busy while this one reads the next files. */
const BATCH = 128;
/** A smaller file that is in memory already is written sooner than it is copied. */
const WORTH_SHARING = 32 * KIB;

/** Reads here, and leaves the writing to another thread. */
async function copyFile(
  { file, entry }: { file: string; entry: string },
  to: string,
  { editorFor, keepsTime, onFile }: Copy,
): Promise<void> {
  const stats = fs.statSync(file);
  const mode = (stats.mode & 0o777) | 0o600;
  const edit = stats.size <= LARGEST_TEXT ? editorFor?.(entry, file) : undefined;
  const original = edit && borrowBytes(file, stats.size);
  const bytes = original && edit(original);
  onFile?.(entry, stats, () => bytes ?? borrowBytes(file, stats.size));
  // A copy shares blocks where the file system can. Never a hard link: plugins write into their own folders.
  const isWritten = bytes && (bytes !== original || bytes.length < WORTH_SHARING);
  if (isWritten) await writeInPool(to, Buffer.from(bytes), { flag: 'wx', mode });
  else await copyInPool(file, to, fs.constants.COPYFILE_FICLONE);
  if (isWritten ? mode & UMASK : mode !== (stats.mode & 0o7777)) fs.chmodSync(to, mode);
  if (keepsTime?.(entry)) fs.utimesSync(to, stats.atime, stats.mtime);
}

/** Copies into an existing folder. Returns the number of files, the links, and the items that were not copied. */
export async function copyItems(
  items: Iterable<Item>,
  into: string,
  copy: Copy = {},
): Promise<{ files: number; links: string[]; omitted: Item[] }> {
  const result = { files: 0, links: [] as string[], omitted: [] as Item[] };
  const faults: unknown[] = [];
  const start = (item: { file: string; entry: string }, to: string): Promise<unknown> =>
    copyFile(item, to, copy).then(
      () => result.files++,
      // Whatever runs in the source may delete a file at any time.
      (error: unknown) => (errorCode(error) === 'ENOENT' && !stat(item.file) ? undefined : faults.push(error)),
    );

  let [earlier, batch] = [[] as Promise<unknown>[], [] as Promise<unknown>[]];
  try {
    for (const item of items) {
      const to = into + path.sep + item.entry;
      if (item.type === 'directory') fs.mkdirSync(to, { mode: (stat(item.file)?.mode ?? 0) | 0o700 });
      else if (item.type === 'file') batch.push(start(item, to));
      else if (item.type !== 'link') result.omitted.push(item);
      else {
        makeLink(path.relative(path.dirname(to), path.join(into, item.target)), to, item.toDirectory);
        result.links.push(item.entry);
      }
      if (batch.length < BATCH) continue;
      // A signal's handler runs only between turns of the event loop.
      await Promise.all([...earlier, breathe()]);
      [earlier, batch] = [batch, []];
      copy.signal?.throwIfAborted();
      if (faults.length > 0) break;
    }
  } finally {
    // Nothing may still be writing when the caller clears up.
    await Promise.all([...earlier, ...batch]);
  }
  if (faults.length > 0) throw faults[0];
  return result;
}
