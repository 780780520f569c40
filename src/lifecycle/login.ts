import { sameIdentity } from '../claude/login.js';
import { LOGIN_ARGS, LOGOUT_ARGS, runOrFail } from '../claude/native.js';
import { replacesLogin } from '../claude/sign-in.js';
import { loginRules, requestedSignIn, type SignInRequest, usesSubscription } from '../claude/sign-in-request.js';
import { editState } from '../claude/state-edit.js';
import { claudeIn } from '../launch/claude-in.js';
import { supervise } from '../launch/hand-over.js';
import { Backup } from '../profile/backups.js';
import { changeRecord } from '../profile/changes.js';
import { fromRecord, ownerName, type Profile, profileId, requireDirectory } from '../profile/profile.js';
import { identityShownIn, reviewAccount } from '../profile/remembered-account.js';
import { hasOwnSignIn, readSignIn, usesEnvironment } from '../profile/sign-in.js';
import { liveRecords } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { failure, usageFailure } from '../system/failure.js';
import { interruptible } from '../system/interrupts.js';
import {
  checkChangeable,
  forgetShownAccount,
  rememberAccount,
  replaceSignIn,
  setLoginAside,
  storedParts,
} from './change-sign-in.js';

export interface LoginOptions extends SignInRequest {
  fromEnv?: boolean;
  /** For Claude's own sign-in, such as `--console`. */
  claudeArgs?: string[];
  /** Throws unless the user agrees. */
  ask: (question: string) => Promise<void>;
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

/** Runs Claude's own sign-in. A login of another kind that it leaves in place could outrank the new one. */
async function signInWithClaude(context: Context, profile: Profile, args: string[], backup: Backup): Promise<void> {
  const before = storedParts(profile);
  const { program, env } = claudeIn(context, profile);
  // Interrupted, Claude may exit 0 all the same.
  const finished = await interruptible(async (signal) => {
    const { code } = await supervise({ program, args: [...LOGIN_ARGS, ...args], env, notes: [] });
    return code === 0 && !signal.aborted && readSignIn(context, profile).login();
  });
  if (!finished) throw failure('login_failed', `Claude's sign-in did not finish, so ${profile.name} is as it was.`);

  const after = Object.entries(storedParts(profile)).filter(([, mark]) => mark);
  const old = after.filter(([part, mark]) => before[part as keyof typeof before] === mark);
  if (old.length < after.length || context.platform === 'darwin')
    await setLoginAside(profile, backup, Object.fromEntries(old));
}

async function endStoredLogin(context: Context, profile: Profile, backup: Backup): Promise<void> {
  await setLoginAside(profile, backup);
  // Only Claude can take its login out of the Keychain.
  if (context.platform === 'darwin' && readSignIn(context, profile).login()?.kind === 'subscription')
    await runOrFail(claudeIn(context, profile), LOGOUT_ARGS);
  await forgetShownAccount(profile);
}

/** Returns where what it replaced is now. */
export async function login(context: Context, present: Profile, options: LoginOptions): Promise<string | undefined> {
  const { store } = context;
  const { fromEnv, claudeArgs, ask, ...request } = options;
  checkOwnsLogin(context, present);
  const { name, record, dir } = present;
  const facts = readSignIn(context, present);
  const isInSettings = Object.values(request).some((value) => value !== undefined);
  if (claudeArgs && (isInSettings || fromEnv))
    throw usageFailure("What follows -- is for Claude's own sign-in, which takes no other option.");
  if (fromEnv && !record) throw usageFailure('default always takes its credentials from the environment.');

  const signIn = isInSettings ? requestedSignIn(facts.signIn, request) : loginRules(facts.signIn);
  if (isInSettings && record && usesEnvironment(facts) && !replacesLogin(signIn) && request.baseUrl === undefined)
    throw usageFailure(`${name} signs in from the environment, so its headers have to come from there too.`);
  const way = fromEnv ? 'environment' : 'own';
  const profile = record ? fromRecord({ ...record, signIn: way }) : present;
  // A sign-in in settings is shared by copy, so the copies follow.
  const borrowers = liveRecords(store)
    .records.filter(({ shares }) => shares?.login === dir)
    .map(fromRecord);
  for (const one of [present, ...borrowers])
    checkChangeable(
      context,
      one,
      signIn,
      Boolean(fromEnv) !== (record?.signIn === 'environment') && !hasOwnSignIn(facts),
    );
  if (request.baseUrl !== undefined && request.token === undefined && usesSubscription(signIn, facts.login()))
    await ask(`With no --key-command, the gateway gets the login token of ${name}. Go on?`);

  const backup = new Backup(store, profileId(profile));
  if (!isInSettings && !fromEnv) await signInWithClaude(context, profile, claudeArgs ?? [], backup);
  await replaceSignIn(context, profile, signIn, backup);
  for (const borrower of borrowers)
    await replaceSignIn(context, borrower, signIn, new Backup(store, borrower.record.id));
  const endsLogin = fromEnv || replacesLogin(signIn);
  if (endsLogin) await endStoredLogin(context, profile, backup);
  if (record) await changeRecord(store, record, (current) => ({ ...current, signIn: way }));
  // A new gateway or header is no reason to take a changed login for the right one.
  if (endsLogin || !isInSettings)
    await rememberAccount(context, profile, endsLogin ? undefined : readSignIn(context, profile).login()?.identity);
  return backup.location;
}

/** Takes whoever is signed in now for the account of the profile's login. */
export async function acceptAccount(context: Context, profile: Profile): Promise<void> {
  const facts = readSignIn(context, requireDirectory(profile));
  if (!hasOwnSignIn(facts) && !usesEnvironment(facts))
    throw failure(
      'signed_out',
      `${profile.name} is signed out, so there is no account to accept.`,
      `Run: ccp login ${profile.name}`,
    );
  const review = reviewAccount(context, facts);
  if (!review) return;
  if (review.isInDoubt) {
    const message = `The login of ${review.owner.name} has been written again since it changed, so ccp can't tell whose it is now.`;
    throw failure('account_changed', message, `Run: ccp login ${review.owner.name}`);
  }
  const owner = fromRecord(review.owner);
  const identity = review.changedTo ?? review.account.identity;
  const shown = identityShownIn(owner);
  if (shown && !sameIdentity(shown, identity))
    await editState(owner, ['oauthAccount'], () => ({ oauthAccount: identity }));
  await rememberAccount(context, owner, identity);
}
