// The folder of a plugin or a marketplace, which the backups keep so that it can come back offline.
import fs from 'node:fs';
import path from 'node:path';
import { classOfEntry } from '../../claude/entries.js';
import { folderOf, type MarketplaceState, type PluginState } from '../../claude/plugin-state.js';
import { failure } from '../../system/failure.js';
import { isDirectory, linkStat, stat } from '../../system/files.js';
import { copyTree, makePrivateDir, removeTree, replaceTree, stagingPath } from '../../system/write.js';
import { copyItems } from '../copy.js';
import { keptIn, type Writing } from '../kind.js';
import { walkTree } from '../tree.js';

export function keepFolder(
  { backup, profile: { dir } }: Writing,
  state: PluginState | MarketplaceState | undefined,
): void {
  const entry = folderOf(state);
  if (entry) backup.copy(dir, entry);
}

export function returnFolder(writing: Writing, state: PluginState | MarketplaceState): void {
  const { dir } = writing.profile;
  const entry = folderOf(state);
  if (entry) replaceTree(path.join(dir, entry), (staged) => copyTree(keptIn(writing, entry), staged));
}

export function isKept({ from }: Writing, state: PluginState): boolean {
  return Boolean(from && folderOf(state) && linkStat(path.join(from, folderOf(state)!)));
}

/** From another config directory, as a clone would copy it. */
export async function copyFolder({ profile: { dir } }: Writing, state: PluginState | MarketplaceState): Promise<void> {
  const [entry, from] = [folderOf(state), state.copyOf!];
  if (!entry) return;
  const copy = stagingPath(path.join(dir, entry));
  try {
    makePrivateDir(isDirectory(from) ? copy : path.dirname(copy));
    const leave = (inner: string): string | undefined => classOfEntry(`${entry}/${inner}`);
    if (isDirectory(from)) await copyItems(walkTree(from, { leave, keepLinks: true }), copy);
    else fs.copyFileSync(from, copy);
    if (!stat(from)) throw failure('not_found', `${from} was deleted while it was being copied.`);
    removeTree(path.join(dir, entry));
    fs.renameSync(copy, path.join(dir, entry));
  } finally {
    removeTree(copy);
  }
}
