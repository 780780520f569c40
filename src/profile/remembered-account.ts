// A profile remembers whose login it has, since `/login` takes whichever account is open in the browser.
import path from 'node:path';
import { describeIdentity } from '../claude/account.js';
import { configDirAt, CREDENTIALS, stateFile } from '../claude/layout.js';
import { sameIdentity, SHOWN_ACCOUNT, shownIdentity, type Identity } from '../claude/login.js';
import { replacesLogin } from '../claude/sign-in.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { stat } from '../system/files.js';
import { sameJson } from '../system/json.js';
import { ageOf, MINUTE } from '../system/time.js';
import type { ProfileRecord, RememberedAccount } from './record.js';
import { quickly, type SignInFacts } from './sign-in.js';
import { liveRecords, trashedRecords } from './store.js';

export interface AccountReview {
  /** The profile that owns the login. */
  owner: ProfileRecord;
  /** What its record should say now. */
  account: RememberedAccount;
  /** Whose the login has become, if that is someone else. */
  changedTo?: Identity;
  /** Only a borrower says so, and the token is newer than that: it was refreshed, or someone signed in again. */
  isInDoubt?: boolean;
}

export const everyRecord = (store: string): ProfileRecord[] => [
  ...liveRecords(store).records,
  ...trashedRecords(store).records,
];

/** A sign-in inside one of these replaces the owner's token, while only their own `.claude.json` shows it. */
export function loginBorrowers(store: string, owner: { dir: string }, records = everyRecord(store)): ProfileRecord[] {
  return records.filter(({ shares }) => shares?.login === owner.dir);
}

export function identityShownIn({ dir }: { dir: string }): Identity | undefined {
  return shownIdentity(quickly(configDirAt(dir), [SHOWN_ACCOUNT], SHOWN_ACCOUNT));
}

/** Undefined where a profile is not held to an account: `default`, tokens, keys and providers. */
export function reviewAccount(
  { store }: Context,
  facts: SignInFacts,
  records?: ProfileRecord[],
): AccountReview | undefined {
  const { owner, profile } = facts;
  const login = owner && !owner.trashed && !replacesLogin(facts.signIn) ? facts.login() : undefined;
  const identity = owner?.account?.identity ?? login?.identity;
  if (!owner || !login || !identity) return undefined;

  // The borrowers are looked at again only once the token has changed. On macOS there is no file to tell that by.
  const written = stat(path.join(owner.dir, CREDENTIALS))?.mtimeMs;
  const isShared = login.kind === 'subscription';
  const borrowers =
    isShared && (!written || written !== owner.account?.checked) ? loginBorrowers(store, owner, records) : [];
  const shown = [
    login.identity,
    isShared && owner !== profile.record ? shownIdentity(facts.state) : undefined,
    ...borrowers.map(identityShownIn),
    owner.account?.changedTo,
  ];
  const changedTo = shown.findLast((other) => other && !sameIdentity(identity, other));
  if (changedTo) {
    const witness = borrowers.findLast((one) => sameJson(identityShownIn(one), changedTo));
    const seen = witness ? stat(stateFile(configDirAt(witness.dir)))?.mtimeMs : owner.account?.changedAt;
    const isInDoubt = !sameJson(changedTo, login.identity) && (written ?? 0) > (seen ?? Infinity) + 250;
    return { owner, account: owner.account ?? { identity }, changedTo, isInDoubt };
  }

  // Claude writes the token first, so a borrower may be about to show another account.
  const isSettled = isShared && (borrowers.length === 0 || ageOf(written ?? 0) > MINUTE / 2);
  return { owner, account: { identity: { ...identity, ...login.identity }, checked: isSettled ? written : undefined } };
}

export function changedAccount({ owner, account, isInDoubt }: AccountReview, changedTo: Identity): Error {
  const [was, now] = [describeIdentity(account.identity), describeIdentity(changedTo)];
  return failure(
    'account_changed',
    `${owner.name} belongs to ${was}, but ${isInDoubt ? 'has since been' : 'is now'} signed in as ${now === was ? 'another account of that name' : now}.`,
    `To sign in again: ccp login ${owner.name}${isInDoubt ? '' : `\nIf the change is meant: ccp login ${owner.name} --accept`}`,
  );
}
