import type fs from 'node:fs';
import path from 'node:path';
import { linkStat, listEntries } from './files.js';

/** Bytes on disk at and below a path, without following links. */
export function diskUsage(file: string): number {
  const stats = linkStat(file);
  if (!stats) return 0;
  const own = stats.blocks * 512 || stats.size;
  return stats.isDirectory()
    ? listEntries(file).reduce((sum, { name }) => sum + diskUsage(file + path.sep + name), own)
    : own;
}

/** The paths exactly `depth` levels below `dir`, reached through real directories only. */
export function entriesAtDepth(dir: string, depth: number): { file: string; entry: fs.Dirent }[] {
  if (!linkStat(dir)?.isDirectory()) return [];
  const entries = listEntries(dir).map((entry) => ({ file: path.join(dir, entry.name), entry }));
  return depth === 1 ? entries : entries.flatMap(({ file }) => entriesAtDepth(file, depth - 1));
}
