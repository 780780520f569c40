import fs from 'node:fs';
import path from 'node:path';
import { readAccount, storedLogin } from '../claude/account.js';
import { CREDENTIALS, SETTINGS } from '../claude/layout.js';
import { type Settings, signInSettings, withoutSignIn } from '../claude/settings.js';
import { editSettings, readSettings } from '../claude/settings-file.js';
import { Backup } from '../profile/backups.js';
import { changeRecord } from '../profile/changes.js';
import { fromRecord, type ManagedProfile, type Profile, requireDirectory } from '../profile/profile.js';
import type { Part, ProfileRecord } from '../profile/record.js';
import { loginHolder } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { isDirectory, linkStat, stat } from '../system/files.js';
import { merge } from '../system/json.js';
import { makeLink } from '../system/links.js';
import { samePlace } from '../system/paths.js';
import { makePrivateDir, removeTree, stagingPath } from '../system/write.js';
import { activeRecords, borrowersOf, requireOwners } from './borrowers.js';

type Shares = Pick<ProfileRecord, 'shares' | 'secretStore'>;

const isFilePart = (part: Part): boolean => part.includes('.');

/** What a record needs in order to use `owner`'s login. */
export function borrowedLogin(owner: Profile): Shares {
  const holder = loginHolder(owner);
  return {
    shares: { login: holder.dir },
    secretStore: holder.variable === undefined ? '' : path.isAbsolute(holder.variable) ? holder.variable : holder.dir,
  };
}

function checkLoginShareable({ platform }: Context, owner: Profile): void {
  const account = readAccount(loginHolder(owner), platform);
  if (!account)
    throw failure('signed_out', `${owner.name} has no login to share.`, `First run: ccp login ${owner.name}`);
  if (account.kind === 'console') {
    throw failure(
      'cannot_share',
      `${owner.name} uses a Console key, which Claude keeps outside its secret store.`,
      'Give each profile the key with: ccp login NAME --key-command COMMAND',
    );
  }
}

/** The record's shares with `parts` added. What the owner only borrows is shared from its real owner. */
export function planShares(context: Context, record: ProfileRecord, owner: Profile, parts: Part[]): Shares {
  if (parts.length === 0) return {};
  const shares = { ...record.shares };
  for (const part of parts) {
    const dir = (shares[part] = owner.record?.shares?.[part] ?? owner.dir);
    if (samePlace(dir, record.dir))
      throw failure('cannot_share', `The ${part} of ${owner.name} is already that of ${record.name}.`);
    if (isFilePart(part) && !stat(path.join(dir, part)))
      throw failure('cannot_share', `${owner.name} has no ${part} to share.`);
  }
  if (!parts.includes('login')) return { shares };
  checkLoginShareable(context, owner);
  return { ...borrowedLogin(owner), shares };
}

/** The link is made before anything moves, since making it is what may not be permitted. */
export function linkPart({ platform }: Context, { dir, record }: ManagedProfile, part: Part, backup?: Backup): void {
  const [target, link, staged] = [
    path.join(record.shares![part]!, part),
    path.join(dir, part),
    stagingPath(path.join(dir, part)),
  ];
  if (!isFilePart(part) && !isDirectory(target)) makePrivateDir(target);
  if (samePlace(link, target) && linkStat(link)?.isSymbolicLink()) return;
  makeLink(target, staged, !isFilePart(part), platform);
  try {
    backup?.setAside(dir, part);
    fs.renameSync(staged, link);
  } finally {
    removeTree(staged);
  }
}

/** Gives a profile exactly these sign-in settings. */
export function replaceSignInSettings(dir: string, signIn: Settings, backup: Backup): void {
  editSettings(
    dir,
    (settings) => merge(withoutSignIn(settings), signIn),
    () => backup.copy(dir, SETTINGS),
  );
}

function checkMayBorrow({ store, platform }: Context, profile: ManagedProfile, owner: Profile, parts: Part[]): void {
  const { name, dir } = profile;
  for (const part of parts) {
    const others = borrowersOf(dir, activeRecords(store)).filter(({ shares }) => shares![part] === dir);
    if (others.length > 0)
      throw failure(
        'cannot_share',
        `${others.map((other) => other.name).join(', ')} shares ${part} from ${name}.`,
        `First run: ccp unshare ${others[0]!.name} ${part}`,
      );
    const isOwnersTarget =
      !linkStat(path.join(dir, part))?.isSymbolicLink() && samePlace(path.join(owner.dir, part), path.join(dir, part));
    if (isOwnersTarget) throw failure('cannot_share', `The ${part} of ${owner.name} is already that of ${name}.`);
  }
  if (parts.includes('login') && storedLogin(profile, platform)?.kind === 'console') {
    throw failure(
      'cannot_share',
      `${name} has a Console key, which would be used instead.`,
      `First run: ccp exec ${name} -- claude auth logout`,
    );
  }
}

/** Returns where what was there is now. The record changes first, so that running it again finishes the job. */
export async function share(
  context: Context,
  profile: ManagedProfile,
  owner: Profile,
  parts: Part[],
): Promise<string | undefined> {
  const { store } = context;
  requireDirectory(profile);
  const signIn = parts.includes('login') ? signInSettings(readSettings(owner.dir)) : undefined;
  if (signIn) readSettings(profile.dir);
  let record = profile.record;
  await changeRecord(store, record, (current) => {
    record = { ...current, ...planShares(context, current, owner, parts), ...(signIn && { signIn: 'own' }) };
    checkMayBorrow(context, profile, owner, parts);
    requireOwners(store, record);
    return record;
  });

  const backup = new Backup(store, record.id);
  const linked = parts.filter((part) => part !== 'login');
  if (signIn) {
    replaceSignInSettings(profile.dir, signIn, backup);
    backup.setAside(profile.dir, CREDENTIALS);
  }
  for (const [index, part] of linked.entries()) {
    try {
      linkPart(context, fromRecord(record), part, backup);
    } catch (error) {
      const asBefore = Object.fromEntries(
        linked.slice(index).map((undone) => [undone, profile.record.shares?.[undone]]),
      );
      await changeRecord(store, record, (current) => ({ ...current, shares: { ...current.shares, ...asBefore } }));
      throw error;
    }
  }
  return backup.location;
}
