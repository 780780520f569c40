// Reading files. A launch loads this, so it stays on node:fs; writing is in write.ts.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import fs from 'node:fs';
import path from 'node:path';
import { errorCode, failure } from './failure.js';
import { asObject, parseShallow, type JsonObject } from './json.js';

export const KIB = 1024;
export const MIB = 1024 * KIB;

export function unlessAbsent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG'].includes(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

/** Follows links. */
export function stat(file: string): fs.Stats | undefined {
  return unlessAbsent(() => fs.statSync(file, { throwIfNoEntry: false }));
}

export function linkStat(file: string): fs.Stats | undefined {
  return unlessAbsent(() => fs.lstatSync(file, { throwIfNoEntry: false }));
}

export function isDirectory(file: string): boolean {
  return stat(file)?.isDirectory() ?? false;
}

export function listNames(dir: string): string[] {
  return unlessAbsent(() => fs.readdirSync(dir).sort()) ?? [];
}

export function listEntries(dir: string): fs.Dirent[] {
  return unlessAbsent(() => fs.readdirSync(dir, { withFileTypes: true })) ?? [];
}

export function tooLarge(what: string, limit: number): Error {
  const size = limit < MIB ? `${limit / KIB} KiB` : `${limit / MIB} MiB`;
  return failure('too_large', `${what} is larger than the limit of ${size}.`);
}

export function withOpenFile<T>(file: string, read: (fd: number) => T): T {
  const fd = fs.openSync(file, 'r');
  try {
    return read(fd);
  } finally {
    fs.closeSync(fd);
  }
}

let lent: WeakRef<Buffer> | undefined;

/** Like readFileSync, but into one buffer that the next call overwrites. Fresh memory costs ten times the reading. */
export function borrowBytes(file: string, expectedSize: number): Buffer {
  let buffer = lent?.deref();
  if (!buffer || buffer.length <= expectedSize)
    lent = new WeakRef((buffer = Buffer.allocUnsafeSlow(expectedSize + 64 * KIB)));
  return withOpenFile(file, (fd) => {
    const size = fs.readSync(fd, buffer, 0, buffer.length, 0);
    return size === expectedSize ? buffer.subarray(0, size) : fs.readFileSync(fd);
  });
}

/** A regular file's bytes. A pipe is refused, since reading one could wait for ever. */
export function readBytes(file: string, limit = 16 * MIB, { borrow = false } = {}): Buffer | undefined {
  const stats = stat(file);
  if (!stats) return undefined;
  if (!stats.isFile()) throw failure('not_a_file', `${file} is not a regular file.`);
  if (stats.size > limit) throw tooLarge(file, limit);
  return unlessAbsent(() => (borrow ? borrowBytes(file, stats.size) : fs.readFileSync(file)));
}

/** UTF-8, or what the byte order mark says. */
export function decode(bytes: Uint8Array): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? undefined).decode(bytes);
}

export function readText(file: string, limit?: number): string | undefined {
  const bytes = readBytes(file, limit);
  return bytes && decode(bytes);
}

/** For files that others write: one that is missing, or holds no JSON object, counts as empty. */
export function peekJson(file: string): JsonObject {
  return asObject(parseShallow(readText(file), file));
}

/** The first and the last `size` bytes of a file that is longer than both. */
export function readEnds(file: string, size: number): [head: Buffer, tail: Buffer] | undefined {
  const length = stat(file)?.size ?? 0;
  if (length <= 2 * size) return undefined;
  const readAt = (fd: number, position: number): Buffer => {
    const buffer = Buffer.allocUnsafe(size);
    return buffer.subarray(0, fs.readSync(fd, buffer, 0, size, position));
  };
  return withOpenFile(file, (fd) => [readAt(fd, 0), readAt(fd, length - size)]);
}

export async function readAll(stream: AsyncIterable<Buffer>, what: string, limit: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    if ((size += chunk.length) > limit) throw tooLarge(what, limit);
    chunks.push(chunk);
  }
  return decode(Buffer.concat(chunks));
}

/** Whether a change at `now` would get another time than the last, however coarse the file system's clock. */
export function isSettled(changedAt: number, now = Date.now()): boolean {
  return now - changedAt > (changedAt % 1000 === 0 ? 2000 : 20);
}

/** Changes whenever the file does. Undefined if that can't be promised yet. */
export function stampOf({ ino, size, mtimeMs, ctimeMs }: fs.Stats): string | undefined {
  return isSettled(ctimeMs) ? `${ino} ${size} ${Math.floor(mtimeMs)} ${Math.floor(ctimeMs)}` : undefined;
}

export const listPaths = (folder: string): string[] => listNames(folder).map((name) => path.join(folder, name));
