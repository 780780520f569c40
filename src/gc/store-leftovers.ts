// What killed processes left in the store, and notes of ccp's own that have expired.
import path from 'node:path';
import { listBackups } from '../profile/backups.js';
import { storePath } from '../profile/store.js';
import { linkStat, listNames } from '../system/files.js';
import { isAbandoned } from '../system/owned.js';
import { ageOf, DAY, HOUR } from '../system/time.js';

function inside(dir: string, pattern = /./): string[] {
  return listNames(dir)
    .filter((name) => pattern.test(name))
    .map((name) => path.join(dir, name));
}

function olderThan(age: number, dir: string, pattern?: RegExp): string[] {
  return inside(dir, pattern).filter((file) => ageOf(linkStat(file)?.mtimeMs ?? Date.now()) > age);
}

export function storeLeftovers(store: string): string[] {
  const halfWritten = /\.tmp\.\d+\.\d+$/;
  return [
    ...inside(storePath(store, 'scratch'), /^\d/).filter((file) => isAbandoned(file, 7 * DAY)),
    ...[store, ...(['profiles', 'trash', 'shims', 'cache'] as const).map((area) => storePath(store, area))].flatMap(
      (dir) => olderThan(HOUR, dir, halfWritten),
    ),
    ...inside(storePath(store, 'jobs')).flatMap((dir) => olderThan(DAY, dir, /^plan-/)),
    ...['breaches', 'sound'].flatMap((name) => olderThan(2 * DAY, storePath(store, 'cache', name))),
    ...olderThan(7 * DAY, storePath(store, 'cache', 'history')),
    ...olderThan(30 * DAY, storePath(store, 'cache', 'verdicts')),
  ];
}

/** The copies of plugins and marketplaces that `undo` keeps. They are large, and can be fetched again. */
export function oldPluginBackups(store: string): string[] {
  return listNames(storePath(store, 'backups'))
    .flatMap((owner) => (owner === 'exports' ? [] : listBackups(store, owner)))
    .flatMap(({ folder }) => olderThan(90 * DAY, path.join(folder, 'plugins'), /^(cache|marketplaces)$/));
}
