import { sameIdentity } from '../claude/login.js';
import { LOGIN_ARGS, LOGOUT_ARGS, runOrFail } from '../claude/native.js';
import { replacesLogin } from '../claude/sign-in.js';
import { loginRules, requestedSignIn, type SignInRequest, usesSubscription } from '../claude/sign-in-request.js';
import { type LoginPart, showAccount } from '../claude/stored-login.js';
import { changeChecker, changeOrFail, isNeeded, type Plan } from '../contents/change.js';
import { beginCommand } from '../contents/command.js';
import { loginPartsOf, replaceSignIn, SIGN_IN, signInValue, type SignInValue } from '../contents/kinds/sign-in.js';
import { linkGuard } from '../contents/linked.js';
import { type AccountSummary, accountSummary, profilesOnSameAccount } from '../inspect/accounts.js';
import { claudeIn } from '../launch/claude-in.js';
import { supervise } from '../launch/hand-over.js';
import { rememberAccount } from '../profile/account-changes.js';
import { checkOwnsLogin } from '../profile/borrowers.js';
import { fromRecord, type Profile, requireDirectory, requireProfile } from '../profile/profile.js';
import { identityShownIn, reviewAccount } from '../profile/remembered-account.js';
import { hasOwnSignIn, readSignIn, usesEnvironment } from '../profile/sign-in.js';
import { liveRecords } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { failure, usageFailure } from '../system/failure.js';
import { interruptible } from '../system/interrupts.js';

export interface LoginOptions extends Omit<SignInRequest, 'token'> {
  /** Asked for only once it is known that the profile can take one. */
  token?: () => Promise<string>;
  fromEnv?: boolean;
  /** Keep whoever is signed in now. */
  accept?: boolean;
  /** For Claude's own sign-in, such as `--console`. */
  claudeArgs?: string[];
  /** Throws unless the user agrees. */
  ask: (question: string) => Promise<void>;
}

export interface SignedIn extends AccountSummary {
  name: string;
  /** The other profiles on that account. */
  sameAccount: string[];
  /** Where the earlier sign-in is now. */
  backup?: string;
}

/** Runs Claude's own sign-in. Returns the parts of the stored login that it wrote, as one of another kind could outrank them. */
async function signInWithClaude(context: Context, profile: Profile, args: string[]): Promise<LoginPart[]> {
  const before = loginPartsOf(profile);
  const { program, env } = claudeIn(context, profile);
  // Interrupted, Claude may exit 0 all the same.
  const finished = await interruptible(async (signal) => {
    const { code } = await supervise({ program, args: [...LOGIN_ARGS, ...args], env, notes: [] });
    return code === 0 && !signal.aborted && readSignIn(context, profile).login();
  });
  if (!finished) throw failure('login_failed', `Claude's sign-in did not finish, so ${profile.name} is as it was.`);
  const parts = [...loginPartsOf(profile)];
  const written = parts.filter(([part, mark]) => before.get(part) !== mark);
  return (written.length > 0 || context.platform === 'darwin' ? written : parts).map(([part]) => part);
}

/** Returns where what it replaced is now. */
async function changeSignIn(context: Context, present: Profile, options: LoginOptions): Promise<string | undefined> {
  const { fromEnv, claudeArgs, ask, token, ...rest } = options;
  checkOwnsLogin(context, present);
  const { name, record, dir } = present;
  const request = { ...rest, accept: undefined, token: await token?.() };
  const facts = readSignIn(context, present);
  const isInSettings = Object.values(request).some((value) => value !== undefined);
  if (claudeArgs && (isInSettings || fromEnv))
    throw usageFailure("What follows -- is for Claude's own sign-in, which takes no other option.");
  if (fromEnv && !record) throw usageFailure('default always takes its credentials from the environment.');

  const settings = isInSettings ? requestedSignIn(facts.signIn, request) : loginRules(facts.signIn);
  if (isInSettings && record && usesEnvironment(facts) && !replacesLogin(settings) && request.baseUrl === undefined)
    throw usageFailure(`${name} signs in from the environment, so its headers have to come from there too.`);
  const [endsLogin, isByClaude] = [fromEnv || replacesLogin(settings), !isInSettings && !fromEnv];
  const way = record && (fromEnv ? 'environment' : 'own');
  const profile = record ? fromRecord({ ...record, signIn: way! }) : present;
  // A sign-in in settings is shared by copy, so the copies follow.
  const borrowers = liveRecords(context.store)
    .records.filter(({ shares }) => shares?.login === dir)
    .map(fromRecord);

  const earlier = signInValue(present);
  let login: Partial<SignInValue> = endsLogin ? { stored: [], identity: undefined, account: undefined } : {};
  const plan: Plan = (one) =>
    replaceSignIn(one, signInValue(one), one.dir === dir ? { settings, way, ...login } : { settings });
  const command = beginCommand(context, 'login');
  const check = changeChecker(context, [present, ...borrowers]);
  for (const one of [present, ...borrowers]) check(requireDirectory(one), plan(one).filter(isNeeded));
  if (request.baseUrl !== undefined && request.token === undefined && usesSubscription(settings, facts.login()))
    await ask(`With no --key-command, the gateway gets the login token of ${name}. Go on?`);

  if (isByClaude) {
    linkGuard(context, [present])(present, [{ ...SIGN_IN, before: earlier, after: { ...earlier, identity: {} } }]);
    login = { stored: await signInWithClaude(context, profile, claudeArgs ?? []) };
    command.earlier = new Map([[dir, [{ ...SIGN_IN, value: earlier }]]]);
  }
  const isInKeychain =
    endsLogin && context.platform === 'darwin' && facts.login()?.kind === 'subscription' && earlier.stored.length === 0;
  const [outcome] = await changeOrFail(command, [present, ...borrowers], plan);
  // Only Claude can take its login out of the Keychain.
  if (isInKeychain) await runOrFail(claudeIn(context, profile), LOGOUT_ARGS);
  // A new gateway or header is no reason to take a changed login for the right one.
  if (endsLogin || isByClaude)
    await rememberAccount(context, profile, endsLogin ? undefined : readSignIn(context, profile).login()?.identity);
  return outcome!.backup;
}

/** Takes whoever is signed in now for the account of the profile's login. */
async function acceptAccount(context: Context, profile: Profile): Promise<void> {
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
  if (shown && !sameIdentity(shown, identity)) await showAccount(owner, identity);
  await rememberAccount(context, owner, identity);
}

export async function login(context: Context, name: string, options: LoginOptions): Promise<SignedIn> {
  const profile = requireProfile(context, name);
  const backup = options.accept
    ? void (await acceptAccount(context, profile))
    : await changeSignIn(context, profile, options);
  const signedIn = requireProfile(context, name);
  const summary = accountSummary(context, readSignIn(context, signedIn));
  return { name: profile.name, ...summary, sameAccount: profilesOnSameAccount(context, signedIn), backup };
}
