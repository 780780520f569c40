// A lock that a killed process can't leave in the way. Lock libraries wait for a time-out instead,
// which is slow after a crash and unsafe when the holder is only paused.
//
// The lock is a directory that holds one file, named after its owner. It is taken by renaming such a
// directory into place, which fails while one is there, and freed by deleting that owner's file. So two
// processes that find the same dead owner can't remove each other's lock.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, failure, unlessFailing } from './failure.js';
import { listNames } from './files.js';
import { callersSignal } from './interrupts.js';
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

async function take(lock: string, owner: string, patience: number): Promise<void> {
  const claim = path.join(path.dirname(lock), owner);
  const began = Date.now();
  makePrivateDir(claim);
  try {
    for (;;) {
      fs.writeFileSync(path.join(claim, owner), '');
      if (tryToTake(lock, claim)) return;
      if (ageOf(began) > patience + 50)
        throw failure('busy', `Another ccp still holds ${lock}.`, 'Wait for it or end it, and try again.');
      callersSignal();
      // Many that wait for long work must leave it the cores.
      await sleep(2 + Math.random() * 20 + Math.min(200, ageOf(began) / 10));
    }
  } finally {
    removeTree(claim);
  }
}

/** Runs `work` while no other process holds any of the named locks in `dir`. */
export async function withLocks<T>(
  dir: string,
  names: string[],
  work: () => T | Promise<T>,
  patience = PATIENCE,
): Promise<T> {
  const owner = ownedName();
  const held: string[] = [];
  // A process in another container can tell only by its age that a lock is still held.
  const renew = (lock: string): void =>
    unlessFailing(() => fs.utimesSync(path.join(lock, owner), new Date(), new Date()));
  const renewal = setInterval(() => held.forEach(renew), MINUTE / 4);
  try {
    // Always in one order, so that no two processes wait for each other.
    for (const lock of names.toSorted().map((name) => path.join(dir, name))) {
      await take(lock, owner, patience);
      held.push(lock);
    }
    return await work();
  } finally {
    clearInterval(renewal);
    for (const lock of held) release(lock, owner);
  }
}
