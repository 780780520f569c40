// Short-lived folders. They are in the store rather than /tmp, because they may hold secrets and `gc` looks there.
import { ownedName } from '../system/owned.js';
import { makePrivateDir, removeTree } from '../system/write.js';
import { writable } from './stand-in.js';
import { storePath } from './store.js';

export function makeScratch(store: string): string {
  const dir = storePath(writable(store), 'scratch', ownedName());
  makePrivateDir(dir);
  return dir;
}

export async function withScratch<T>(store: string, work: (dir: string) => Promise<T>): Promise<T> {
  const dir = makeScratch(store);
  try {
    return await work(dir);
  } finally {
    removeTree(dir);
  }
}
