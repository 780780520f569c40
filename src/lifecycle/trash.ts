// Removing and restoring move a record. The directory stays where it is, so size does not matter.
import { activeRecords, borrowersOf } from '../profile/borrowers.js';
import { moveToLive, moveToTrash, refuseTakenName, withStoreLock } from '../profile/changes.js';
import { sameName } from '../profile/name.js';
import { defaultProfile, profileAt, requireManaged } from '../profile/profile.js';
import type { ProfileRecord, TrashedRecord } from '../profile/record.js';
import { spendReserveIfFull } from '../profile/reserve.js';
import { refuseRunning } from '../profile/running.js';
import { removedRecords, trashFile } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { samePlace } from '../system/paths.js';
import { didYouMean } from '../system/suggest.js';

export function checkRemovable(store: string, leaving: ProfileRecord[]): void {
  const staying = activeRecords(store).filter(({ id }) => !leaving.some((record) => record.id === id));
  for (const { name, dir } of leaving) {
    refuseRunning({ name, dir });
    const [first, ...others] = borrowersOf(dir, staying);
    if (!first) continue;
    const parts = Object.entries(first.shares!).flatMap(([part, owner]) => (owner === dir ? [part] : []));
    const names = [first, ...others].map((borrower) => borrower.name).join(', ');
    throw failure(
      'in_use',
      `${name} is shared from by ${names}.`,
      `First run: ccp unshare ${first.name} ${parts.join(' ')}`,
    );
  }
}

export function recordsToRemove(context: Context, names: string[]): ProfileRecord[] {
  const records = names.map((name) => requireManaged(context, name, 'removed').record);
  return [...new Map(records.map((record) => [record.id, record])).values()];
}

/** All of them, or none. `choose` runs under the lock. */
export function remove({ store }: Context, choose: () => ProfileRecord[]): Promise<TrashedRecord[]> {
  spendReserveIfFull(store);
  return withStoreLock(store, () => {
    const records = choose();
    checkRemovable(store, records);
    return records.map((record) => moveToTrash(store, record));
  });
}

export function newestRemoved(store: string, name: string): TrashedRecord | undefined {
  return removedRecords(store).find((record) => sameName(record.name, name));
}

export function restore(context: Context, name: string): Promise<ProfileRecord> {
  const { store } = context;
  return withStoreLock(store, () => {
    const record = newestRemoved(store, name);
    if (!record) {
      const guess = didYouMean(
        name,
        removedRecords(store).map((removed) => removed.name),
      );
      throw failure('unknown_profile', `The trash has no profile named "${name}".${guess}`, 'See: ccp list --trash');
    }
    refuseTakenName(store, name, `First give that one another name: ccp rename ${record.name} NEW`);
    const holder =
      record.adopted &&
      [profileAt(store, record.dir), defaultProfile(context)].find(
        (other) => other && samePlace(other.dir, record.dir),
      );
    if (holder) throw failure('already_managed', `${record.dir} now belongs to the profile ${holder.name}.`);
    const owner = removedRecords(store).find(
      ({ dir }) => borrowersOf(dir, [record]).length > 0 && !profileAt(store, dir),
    );
    if (owner)
      throw failure(
        'removed_profile',
        `${record.name} shares from ${owner.name}, which is in the trash too.`,
        `First run: ccp restore ${owner.name}`,
      );
    const restored = { ...record, trashed: undefined, restoredAt: new Date().toISOString() };
    moveToLive(store, trashFile(store, record.id), restored);
    return restored;
  });
}
