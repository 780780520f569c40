// Which entries of a config directory are its configuration. Clone, export and diff all go by this.
import path from 'node:path';
import { classOfEntry, CLAUDE_FOLDERS, isPluginVersion } from '../claude/entries.js';
import { SETTINGS, settingsFile, stateFile, type ConfigDir } from '../claude/layout.js';
import { ownEntry, readInstalls } from '../claude/plugins.js';
import { memoryEntry } from '../claude/settings.js';
import { isDirectory, listNames, peekJson } from '../system/files.js';
import { isWithin, realPath } from '../system/paths.js';
import { withImports } from './imports.js';
import { walkTree, type Item, type Walk } from './tree.js';

/** The reason given for entries that the caller deals with itself. */
export const TAKEN_APART = 'taken apart';

export interface Scope extends Pick<Walk, 'keepLinks' | 'only' | 'destination'> {
  home: string;
  history?: boolean;
  /** More entries to leave to the caller. settings.json always is. */
  apart?: (entry: string) => boolean;
}

export function isDeadVersion(dir: string): (entry: string) => boolean {
  const installed = readInstalls(dir).flatMap((install) => ownEntry(dir, install.path) ?? []);
  return (entry) => isPluginVersion(entry) && !installed.some((live) => `${live}/`.startsWith(`${entry}/`));
}

export function* walkConfiguration(config: ConfigDir, { home, history, apart, ...walk }: Scope): Generator<Item> {
  const { dir } = config;
  if (!isDirectory(dir)) return;
  const isDead = isDeadVersion(dir);
  const memory = memoryEntry(peekJson(settingsFile(dir)), dir, home);
  const leftBehind = (entry: string, isFolder: boolean): string | undefined => {
    const kind = entry === memory ? 'history' : classOfEntry(entry, isFolder);
    if (kind) return history && kind === 'history' ? undefined : kind;
    return isDead(entry) ? 'old plugin versions' : undefined;
  };

  // What is left behind may itself be a link, to a place that another entry reaches too.
  const hidden = new Map([
    [realPath(stateFile(config)), 'login'],
    [realPath(settingsFile(dir)), TAKEN_APART],
  ]);
  for (const entry of CLAUDE_FOLDERS.flatMap((folder) =>
    listNames(path.join(dir, folder)).map((name) => path.posix.join(folder, name)),
  )) {
    const why = leftBehind(entry, false);
    const real = why && why !== 'staging leftovers' && realPath(path.join(dir, entry));
    if (why && real && !isWithin(real, realPath(dir))) hidden.set(real, why);
  }

  const leave = (entry: string, isFolder: boolean): string | undefined =>
    leftBehind(entry, isFolder) ?? (entry === SETTINGS || apart?.(entry) ? TAKEN_APART : undefined);
  const items = walkTree(dir, { ...walk, leave, hidden });
  yield* walk.only ? items : withImports(realPath(dir), items);
}
