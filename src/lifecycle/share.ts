import fs from 'node:fs';
import path from 'node:path';
import { CREDENTIALS } from '../claude/layout.js';
import { excludesOf, withHomeExcludes } from '../claude/settings.js';
import { editSettings, readSettings } from '../claude/settings-file.js';
import { isSignIn } from '../claude/sign-in.js';
import { Backup } from '../profile/backups.js';
import { changeRecord } from '../profile/changes.js';
import { fromRecord, type ManagedProfile, type Profile, requireDirectory } from '../profile/profile.js';
import type { Part, ProfileRecord } from '../profile/record.js';
import { loginHolder, readSignIn, signInAt } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { isDirectory, linkStat, stat } from '../system/files.js';
import { isEmpty } from '../system/json.js';
import { makeLink } from '../system/links.js';
import { samePlace } from '../system/paths.js';
import { makePrivateDir, removeTree, stagingPath } from '../system/write.js';
import { activeRecords, borrowersOf, requireOwners } from '../profile/borrowers.js';
import {
  checkChangeable,
  forgetShownAccount,
  keepSignOfOtherLogin,
  rememberIfNew,
  replaceSignIn,
  setLoginAside,
  storedParts,
} from './change-sign-in.js';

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

function checkLoginShareable(context: Context, borrower: ProfileRecord, owner: Profile): void {
  const login = readSignIn(context, fromRecord(borrower)).login();
  const signIn = signInAt(loginHolder(owner));
  if (!login && !isSignIn(signIn))
    throw failure('signed_out', `${owner.name} has no login to share.`, `First run: ccp login ${owner.name}`);
  if (login?.kind === 'console key' && !isSignIn(signIn)) {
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
  const borrowed = { ...borrowedLogin(owner), shares };
  checkLoginShareable(context, { ...record, ...borrowed }, owner);
  return borrowed;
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

/** Rules that are shared from `~/.claude` must not be excluded, and those that no longer are must be again. */
export function fitExcludes({ home }: Context, { dir }: Profile): void {
  editSettings(dir, (settings) => (isEmpty(excludesOf(settings)) ? settings : withHomeExcludes(settings, home, dir)));
}

function checkMayBorrow({ store }: Context, profile: ManagedProfile, owner: Profile, parts: Part[]): void {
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
  const signIn = parts.includes('login') ? signInAt(loginHolder(owner)) : undefined;
  const changesOwner = Boolean(signIn) && profile.record.shares?.login !== loginHolder(owner).dir;
  if (signIn) checkChangeable(context, profile, signIn, changesOwner);
  if (parts.includes('rules')) readSettings(profile.dir);
  if (changesOwner) await keepSignOfOtherLogin(context, profile.record);
  let record = profile.record;
  await changeRecord(store, record, (current) => {
    record = {
      ...current,
      ...planShares(context, current, owner, parts),
      ...(signIn && { signIn: 'own', account: undefined }),
    };
    checkMayBorrow(context, profile, owner, parts);
    requireOwners(store, record);
    return record;
  });

  const backup = new Backup(store, record.id);
  const linked = parts.filter((part) => part !== 'login');
  if (signIn) {
    await replaceSignIn(context, fromRecord(record), signIn, backup);
    if (changesOwner || storedParts(profile).subscription) await forgetShownAccount(profile);
    backup.setAside(profile.dir, CREDENTIALS);
    await setLoginAside(profile, backup);
    await rememberIfNew(context, owner);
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
  if (parts.includes('rules')) fitExcludes(context, profile);
  return backup.location;
}
