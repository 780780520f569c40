// What a launch learns about a profile's sign-in. A read-only store is no reason to stop the launch.
import { changeRecord } from '../profile/changes.js';
import type { Profile } from '../profile/profile.js';
import type { ProfileRecord } from '../profile/record.js';
import { type AccountReview, reviewAccount } from '../profile/remembered-account.js';
import { readSignIn } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';
import { toProblem } from '../system/failure.js';
import { sameJson } from '../system/json.js';

/** After a `/login` inside Claude, a later logout must leave the profile with no account rather than the shell's. */
export async function endEnvironmentSignIn(store: string, record: ProfileRecord): Promise<void> {
  await changeRecord(store, record, (current) => ({ ...current, signIn: 'own' })).catch(toProblem);
}

/** A `ccp login` that came in between knows better. */
export async function noteAccount(store: string, { owner, account }: AccountReview): Promise<void> {
  await changeRecord(store, owner, (current) =>
    sameJson(current.account, owner.account) ? { ...current, account } : current,
  ).catch(toProblem);
}

/** As a launch would, so that a later sign-in inside a borrower is seen as a change. */
export async function rememberIfNew(context: Context, owner: Profile): Promise<void> {
  const review = reviewAccount(context, readSignIn(context, owner));
  if (review && !review.owner.account) await noteAccount(context.store, review);
}
