// Folders that take the network to make, and so are made once and kept: templates from git, and builds of locked ones.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { unlessFailing } from '../system/failure.js';
import { isDirectory, linkStat, listNames, stat } from '../system/files.js';
import { canonical } from '../system/json.js';
import { withLocks } from '../system/lock.js';
import { unique } from '../system/text.js';
import { ageOf } from '../system/time.js';
import { makePrivateDir, removeTree, stagingPath, writeFile } from '../system/write.js';
import { writable } from './stand-in.js';
import { storePath } from './store.js';

export const KEPT_AREAS = ['builds', 'mirrors'] as const;
type KeptArea = (typeof KEPT_AREAS)[number];

/** Beside a folder that is whole. Its time is that of the last use. */
const markOf = (dir: string): string => `${dir}.whole`;

function whileAlone<T>(store: string, dir: string, work: () => T | Promise<T>, patience: number): Promise<T> {
  return withLocks(storePath(writable(store), 'scratch'), [`lock-${path.basename(dir)}`], work, patience);
}

export function keptPath(store: string, area: KeptArea, key: unknown): string {
  const name = createHash('sha256').update(canonical(key)).digest('hex').slice(0, 24);
  return storePath(isWhole(storePath(store, 'cache', area, name)) ? store : writable(store), 'cache', area, name);
}

export const isWhole = (dir: string): boolean => Boolean(stat(markOf(dir))) && isDirectory(dir);

/** Of many that ask at once, one makes it and the rest wait. It is made in place, as Claude writes its path into it. */
export async function makeOnce(store: string, dir: string, make: () => Promise<unknown>): Promise<void> {
  if (isWhole(dir)) return unlessFailing(() => fs.utimesSync(markOf(dir), new Date(), new Date()));
  const makeIfMissing = async (): Promise<void> => {
    if (isWhole(dir)) return;
    [markOf(dir), dir].forEach(removeTree);
    makePrivateDir(dir);
    try {
      await make();
      writeFile(markOf(dir), '');
    } catch (error) {
      removeTree(dir);
      throw error;
    }
  };
  await whileAlone(store, dir, makeIfMissing, Infinity);
}

/** Those that nobody has used for so long, and the notes beside them. */
export function unusedKept(store: string, area: KeptArea, age: number): string[] {
  const lastUse = (dir: string): number => (stat(markOf(dir)) ?? stat(dir))?.mtimeMs ?? Date.now();
  return unique(listNames(storePath(store, 'cache', area)).map((name) => path.basename(name, markOf(''))))
    .map((name) => storePath(store, 'cache', area, name))
    .filter((dir) => Math.abs(ageOf(lastUse(dir))) >= age);
}

/** It goes in one step, so that whoever is reading it can tell. */
export function dropKept(store: string, dir: string): Promise<void> {
  const drop = (): void => {
    const doomed = stagingPath(dir);
    removeTree(markOf(dir));
    if (linkStat(dir)) fs.renameSync(dir, doomed);
    removeTree(doomed);
  };
  return whileAlone(store, dir, drop, 0);
}
