// Who a running Claude is, asked from inside it. Its environment says, so that the answer holds however it was started.
import path from 'node:path';
import { describeIdentity } from '../claude/account.js';
import { homeConfigDir } from '../claude/layout.js';
import { withEnv } from '../claude/settings.js';
import { replacesLogin, signInOf } from '../claude/sign-in.js';
import { allowancesIn } from '../claude/status-line.js';
import { CONFIG_DIR } from '../claude/variables.js';
import { DEFAULT } from '../profile/name.js';
import { profileAt, profileId, unmanaged, type Profile } from '../profile/profile.js';
import { reviewAccount } from '../profile/remembered-account.js';
import { quickly, readSignIn } from '../profile/sign-in.js';
import { readConfig } from '../profile/store.js';
import { noteUsage } from '../profile/usage.js';
import type { Context } from '../system/context.js';
import { unlessFailing } from '../system/failure.js';
import { merge } from '../system/json.js';
import { samePlace, withTilde } from '../system/paths.js';
import { accountSummary, accountText, usageKey } from './accounts.js';

export interface Status {
  name: string;
  account: string | null;
  /** Whose the profile is, if someone else has signed in since. */
  belongsTo?: string;
}

function runningProfile(context: Context): Profile {
  const { env, home, cwd, store } = context;
  const variable = env[CONFIG_DIR];
  if (!variable) return { ...homeConfigDir(home), name: DEFAULT };
  const dir = path.resolve(cwd, variable);
  const isDefault = (): boolean => samePlace(dir, readConfig(store).defaultDir ?? homeConfigDir(home).dir);
  return profileAt(store, dir) ?? unmanaged(isDefault() ? DEFAULT : withTilde(dir, home), variable, cwd);
}

/** `input` is what Claude gave the status line. Its figures are noted for `list`. */
export function currentStatus(context: Context, input: string): Status {
  const profile = runningProfile(context);
  const stored = readSignIn(context, profile, quickly);
  const facts = { ...stored, signIn: signInOf(merge(stored.settings, withEnv({}, context.env))) };
  unlessFailing(() => noteUsage(context.store, profileId(profile), usageKey(context, facts), allowancesIn(input)));
  const account = accountText(accountSummary(context, facts));
  const isExported = replacesLogin(facts.signIn) && !replacesLogin(stored.signIn);
  const review = reviewAccount(context, facts);
  return {
    name: profile.name,
    account: isExported ? account!.replace('key in settings', 'key in the environment') : account,
    belongsTo: review?.changedTo && describeIdentity(review.account.identity),
  };
}
