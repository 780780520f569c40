// Who shares from whom. Records name an owner by its directory, which a rename does not change.
import { profileAt } from './profile.js';
import type { ProfileRecord } from './record.js';
import { liveRecords, storePath, trashedRecords } from './store.js';
import { failure } from '../system/failure.js';
import { isWithin } from '../system/paths.js';
import { isAlive } from '../system/processes.js';

/** The profiles that exist, with the temporary ones and those being built. */
export function activeRecords(store: string): ProfileRecord[] {
  const underWay = trashedRecords(store).records.filter(
    ({ trashed }) => (trashed.reason === 'unfinished' || trashed.reason === 'temporary') && isAlive(trashed.by, true),
  );
  return [...liveRecords(store).records, ...underWay];
}

export function borrowersOf(dir: string, records: ProfileRecord[]): ProfileRecord[] {
  return records.filter(({ shares }) => Object.values(shares ?? {}).includes(dir));
}

/** Under the lock, this keeps a share from beginning just as its owner is removed. */
export function requireOwners(store: string, { shares = {} }: Pick<ProfileRecord, 'shares'>): void {
  const gone = Object.values(shares).find((dir) => isWithin(storePath(store, 'dirs'), dir) && !profileAt(store, dir));
  if (gone) throw failure('removed_profile', `The profile to share from was removed: ${gone}`, 'See: ccp list --trash');
}
