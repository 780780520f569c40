// Deleting a profile begins with a small write, and is wanted most when the disk is full. So the store holds some room back.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { KIB, stat } from '../system/files.js';
import { removeTree, writeFile } from '../system/write.js';
import { storePath } from './store.js';

const SIZE = 64 * KIB;
const reserveFile = (store: string): string => storePath(store, 'cache', 'reserve');

export function keepReserve(store: string): void {
  // Random, so that a file system can't compress it away.
  if (!stat(reserveFile(store))) writeFile(reserveFile(store), randomBytes(SIZE), 0o600, { durable: false });
}

export function spendReserveIfFull(store: string): void {
  if (!stat(reserveFile(store))) return;
  const { bavail, bsize } = fs.statfsSync(store);
  if (bavail * bsize < SIZE) removeTree(reserveFile(store));
}
