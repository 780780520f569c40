// Who shares from whom. Records name an owner by its directory, which a rename does not change.
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { isWithin } from '../system/paths.js';
import { isAlive } from '../system/processes.js';
import { ownerName, type Profile, profileAt, requireDirectory } from './profile.js';
import type { Part, ProfileRecord } from './record.js';
import { liveRecords, storePath, trashedRecords } from './store.js';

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

/** For a record as it would be with a part shared. Shares are never chained, and never outlive their owner. */
export function checkMayBorrow(store: string, record: ProfileRecord, part: Part): void {
  const others = activeRecords(store).filter(({ shares }) => shares?.[part] === record.dir);
  if (others.length > 0)
    throw failure(
      'cannot_share',
      `${others.map((other) => other.name).join(', ')} shares ${part} from ${record.name}.`,
      `First run: ccp unshare ${others[0]!.name} ${part}`,
    );
  requireOwners(store, { shares: { [part]: record.shares![part] } });
}

export function checkOwnsLogin(context: Context, profile: Profile): void {
  const { name, record } = requireDirectory(profile);
  if (!record?.shares?.login) return;
  const owner = ownerName(context, record.shares.login);
  throw failure(
    'shared_login',
    `${name} uses the login of ${owner}.`,
    `Sign in there: ccp login ${owner}\nOr give it its own: ccp unshare ${name} login`,
  );
}
