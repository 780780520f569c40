// A lock that a killed process can't leave in the way. Lock libraries wait for a time-out instead,
// which is slow after a crash and unsafe when the holder is only paused.
//
// The lock is a directory that holds one file, named after its owner. It is taken by renaming such a
// directory into place, which fails while one is there, and freed by deleting that owner's file. So two
// processes that find the same dead owner can't remove each other's lock.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, failure } from './failure.js';
import { listNames } from './files.js';
import { isAbandoned, ownedName } from './owned.js';
import { ageOf, MINUTE } from './time.js';
import { makePrivateDir, removeTree } from './write.js';

const PATIENCE = 2 * MINUTE;

function release(lock: string, owner: string): void {
  fs.rmSync(path.join(lock, owner), { force: true });
  try {
    fs.rmdirSync(lock);
  } catch {
    // The next owner is already in.
  }
}

function tryToTake(lock: string, claim: string): boolean {
  try {
    fs.renameSync(claim, lock);
    return true;
  } catch (error) {
    if (!['ENOTEMPTY', 'EEXIST', 'EPERM'].includes(errorCode(error) ?? '')) throw error;
  }
  const [owner = 'nobody'] = listNames(lock);
  if (isAbandoned(path.join(lock, owner), MINUTE)) release(lock, owner);
  return false;
}

/** Runs `work`, which must be short and synchronous, while no other process holds the lock in `dir`. */
export async function withLock<T>(dir: string, work: () => T): Promise<T> {
  const owner = ownedName();
  const [lock, claim] = [path.join(dir, 'lock'), path.join(dir, owner)];
  const began = Date.now();
  makePrivateDir(claim);
  try {
    for (;;) {
      fs.writeFileSync(path.join(claim, owner), '');
      if (tryToTake(lock, claim)) return work();
      if (ageOf(began) > PATIENCE)
        throw failure('busy', `Another ccp has held ${lock} for two minutes.`, 'End it and try again.');
      await sleep(2 + Math.random() * 20);
    }
  } finally {
    removeTree(claim);
    release(lock, owner);
  }
}
