// Whether the store is still where it was written. A copy names the original's directories, and must not touch them.
import path from 'node:path';
import { failure, unlessFailing } from '../system/failure.js';
import { stat } from '../system/files.js';
import type { ProfileRecord } from './record.js';

export interface Place {
  store: string;
  home?: string;
}

export const MOVED_STORE = 'moved_store';

/** By the folder itself, as a link or a second mount gives it another path. */
export function isOtherStore(store: string, written: string): boolean {
  if (store === written) return false;
  const [here, there] = [stat(store), unlessFailing(() => stat(written))];
  return here?.ino !== there?.ino || here?.dev !== there?.dev;
}

/** The store in which a record's directory was made. */
export function storeOf({ dir, id, adopted }: ProfileRecord): string | undefined {
  const ending = path.join(path.sep, 'dirs', id);
  return !adopted && dir.endsWith(ending) ? dir.slice(0, -ending.length) : undefined;
}

export function refuseMoved(store: string, written: string | undefined): void {
  if (written === undefined || !isOtherStore(store, written)) return;
  throw failure(
    MOVED_STORE,
    `The store ${store} was moved or copied from ${written}, and still points there.`,
    'Run: ccp doctor --fix',
  );
}
