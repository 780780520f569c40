// Who a profile is, as `list`, `show`, `diff` and `login` say it.
import { describeAccount, type Account } from '../claude/account.js';
import { sameIdentity } from '../claude/login.js';
import { replacesLogin, withoutModels } from '../claude/sign-in.js';
import { allProfiles, ownerName, type Profile } from '../profile/profile.js';
import { reviewAccount } from '../profile/remembered-account.js';
import { accountOf, quickly, readSignIn, signInAt, type SignInFacts } from '../profile/sign-in.js';
import { accountKey } from '../profile/usage.js';
import type { Context } from '../system/context.js';
import { unlessFailing } from '../system/failure.js';
import { mapValues, sameJson } from '../system/json.js';
import type { ProfileSummary } from './summary.js';

export type AccountSummary = Pick<ProfileSummary, 'account' | 'organization'>;

/** After a sign-in inside a borrower, the owner's own files still show the account before it. */
function actualAccount(context: Context, facts: SignInFacts): Account | undefined {
  const identity = facts.owner?.account && reviewAccount(context, facts)?.changedTo;
  return identity ? describeAccount(facts.signIn, { ...facts.login()!, identity }) : accountOf(facts);
}

export function accountSummary(context: Context, facts: SignInFacts): AccountSummary {
  const account = actualAccount(context, facts);
  const fallback = facts.profile.record?.signIn === 'environment' ? 'environment' : null;
  return { account: account?.label ?? fallback, organization: account?.organization ?? null };
}

export function usageKey(context: Context, facts: SignInFacts): string {
  return accountKey(actualAccount(context, facts), facts.signIn, facts.place.dir);
}

export function accountText({ account, organization }: AccountSummary): string | null {
  return account && (organization ? `${account}, ${organization}` : account);
}

/** The other profiles with the same login or the same sign-in in their settings. */
export function profilesOnSameAccount(context: Context, profile: Profile): string[] {
  const own = readSignIn(context, profile);
  const identity = accountOf(own)?.identity;
  if (!identity && !replacesLogin(own.signIn)) return [];
  const isSame = (other: Profile): boolean => {
    if (!identity) return sameJson(withoutModels(own.signIn), withoutModels(signInAt(other, quickly)));
    const others = accountOf(readSignIn(context, other, quickly))?.identity;
    return Boolean(others?.emailAddress ?? others?.accountUuid) && sameIdentity(identity, others!);
  };
  return allProfiles(context)
    .profiles.filter((other) => other.dir !== profile.dir && unlessFailing(() => isSame(other)))
    .map(({ name }) => name);
}

export function shareOwners(context: Context, { record }: Profile): Record<string, string> {
  return mapValues(record?.shares ?? {}, (dir) => ownerName(context, dir));
}
