// Changing what a profile remembers of whose login it has.
import { configDirAt } from '../claude/layout.js';
import { type Identity, sameIdentity } from '../claude/login.js';
import { showAccount } from '../claude/stored-login.js';
import type { Context } from '../system/context.js';
import { changeRecord } from './changes.js';
import { type Profile, profileAt } from './profile.js';
import type { ProfileRecord } from './record.js';
import { identityShownIn, loginBorrowers } from './remembered-account.js';

/** Makes `identity` the owner's account, and has no borrower show another. Undefined holds it to none. */
export async function rememberAccount(
  { store }: Context,
  owner: Profile,
  identity: Identity | undefined,
): Promise<void> {
  for (const borrower of loginBorrowers(store, owner)) {
    const shown = identityShownIn(borrower);
    if (shown && !(identity && sameIdentity(identity, shown))) await showAccount(configDirAt(borrower.dir), undefined);
  }
  if (owner.record)
    await changeRecord(store, owner.record, (current) => ({ ...current, account: identity && { identity } }));
}

/** Before a borrower goes, and with it the only sign that someone else signed in there. */
export async function keepSignOfOtherLogin({ store }: Context, borrower: ProfileRecord): Promise<void> {
  const owner = borrower.shares?.login && profileAt(store, borrower.shares.login)?.record;
  const shown = owner && owner.account && identityShownIn(borrower);
  if (!shown || sameIdentity(owner.account!.identity, shown)) return;
  await changeRecord(store, owner, (current) => ({
    ...current,
    account: { ...owner.account!, changedTo: shown, changedAt: Date.now() },
  }));
}
