import path from 'node:path';
import { isSignIn } from '../claude/sign-in.js';
import { isFilePart } from '../contents/kinds/link.js';
import { fromRecord, type ManagedProfile, type Profile } from '../profile/profile.js';
import type { Part, ProfileRecord } from '../profile/record.js';
import { loginHolder, readSignIn, signInAt } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { linkStat, stat } from '../system/files.js';
import { makeLink } from '../system/links.js';
import { samePlace } from '../system/paths.js';
import { makePrivateDir } from '../system/write.js';

export type Shares = Pick<ProfileRecord, 'shares' | 'secretStore'>;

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
    const own = path.join(record.dir, part);
    const isOwnersTarget = !linkStat(own)?.isSymbolicLink() && samePlace(path.join(owner.dir, part), own);
    if (samePlace(dir, record.dir) || isOwnersTarget)
      throw failure('cannot_share', `The ${part} of ${owner.name} is already that of ${record.name}.`);
    if (isFilePart(part) && !stat(path.join(dir, part)))
      throw failure('cannot_share', `${owner.name} has no ${part} to share.`);
  }
  if (!parts.includes('login')) return { shares };
  const borrowed = { ...borrowedLogin(owner), shares };
  checkLoginShareable(context, { ...record, ...borrowed }, owner);
  return borrowed;
}

/** For a profile that is being made. */
export function linkPart({ platform }: Context, { dir, record }: ManagedProfile, part: Part): void {
  const target = path.join(record.shares![part]!, part);
  if (!isFilePart(part)) makePrivateDir(target);
  makeLink(target, path.join(dir, part), !isFilePart(part), platform);
}
