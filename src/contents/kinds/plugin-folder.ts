// The folder of a plugin or a marketplace, which the backups keep so that it can come back offline.
import path from 'node:path';
import { folderOf, type MarketplaceState, type PluginState } from '../../claude/plugin-state.js';
import { copyTree, replaceTree } from '../../system/write.js';
import { keptIn, type Writing } from '../kind.js';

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
