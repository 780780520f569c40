// How a profile signs in, counting a login that it shares. Its files are read once, here.
import path from 'node:path';
import { type Account, describeAccount } from '../claude/account.js';
import { type ConfigDir, CONSOLE_FOLDER, settingsFile } from '../claude/layout.js';
import {
  LOGIN_STATE_KEYS,
  type LoginPlace,
  SHOWN_ACCOUNT,
  type StoredLogin,
  storedLogin,
  usualConsoleDir,
} from '../claude/login.js';
import { type Settings, settingsEnv } from '../claude/settings.js';
import { isSignIn, replacesLogin, type SignIn, signInOf, withStateEnv } from '../claude/sign-in.js';
import { glanceAtState, readStateKeys } from '../claude/state.js';
import { CONSOLE_DIR } from '../claude/variables.js';
import type { Context } from '../system/context.js';
import { unlessFailing } from '../system/failure.js';
import { decode, peekJson, readBytes } from '../system/files.js';
import { asObject, asString, type JsonObject, parseShallow } from '../system/json.js';
import { samePlace } from '../system/paths.js';
import { withoutLaunch } from './enclosing.js';
import { defaultProfile, type Profile, profileAt } from './profile.js';
import type { ProfileRecord } from './record.js';

export const SIGN_IN_STATE_KEYS = ['env', ...LOGIN_STATE_KEYS];

export interface SignInFacts {
  profile: Profile;
  settingsBytes: Buffer | undefined;
  /** All of its settings, over the `env` of its `.claude.json`. Empty if they are not JSON. */
  settings: Settings;
  /** The `SIGN_IN_STATE_KEYS` of its `.claude.json`. */
  state: JsonObject;
  signIn: SignIn;
  /** The profile whose stored login it uses, which may be itself. Absent for `default`. */
  owner?: ProfileRecord;
  place: LoginPlace;
  /** What its Console variable should be, or undefined for Claude's usual folder. */
  consoleVariable?: string;
  login: () => StoredLogin | undefined;
}

type StateReader = typeof glanceAtState;

/** For a launch. A damaged state file is for Claude to report. */
export const quickly: StateReader = (...args) => unlessFailing(() => glanceAtState(...args)) ?? {};

/** The directory whose stored login a profile uses. */
export function loginHolder(profile: Profile): ConfigDir {
  const { shares, secretStore } = profile.record ?? {};
  return shares?.login ? { dir: shares.login, variable: secretStore || undefined } : profile;
}

function loginOwner({ store }: Context, { record }: Profile): ProfileRecord | undefined {
  if (!record?.shares?.login) return record;
  return record.secretStore ? profileAt(store, record.shares.login)?.record : undefined;
}

export function consoleVariableOf(
  context: Context,
  profile: Profile,
  owner = loginOwner(context, profile),
): string | undefined {
  const { dir, variable } = loginHolder(profile);
  const isDefaults = !owner && (!profile.record || !variable || samePlace(dir, defaultProfile(context).dir));
  if (!isDefaults) return path.join(dir, CONSOLE_FOLDER);
  const callers = profile.record ? undefined : withoutLaunch(context.env)[CONSOLE_DIR];
  return asString(settingsEnv(peekJson(settingsFile(dir)))[CONSOLE_DIR] ?? callers);
}

export function callersConsoleDir(context: Context): string {
  return withoutLaunch(context.env)[CONSOLE_DIR] || usualConsoleDir(context);
}

/** The sign-in in a directory's own files. */
export function signInAt(config: ConfigDir, read: StateReader = readStateKeys): SignIn {
  return signInOf(withStateEnv(peekJson(settingsFile(config.dir)), read(config, ['env'])));
}

export function readSignIn(context: Context, profile: Profile, read: StateReader = readStateKeys): SignInFacts {
  const settingsBytes = readBytes(settingsFile(profile.dir));
  const state = read(profile, SIGN_IN_STATE_KEYS);
  const settings = withStateEnv(
    asObject(parseShallow(settingsBytes && decode(settingsBytes), settingsFile(profile.dir))),
    state,
  );
  const [holder, owner] = [loginHolder(profile), loginOwner(context, profile)];
  const consoleVariable = consoleVariableOf(context, profile, owner);
  const place = { dir: holder.dir, variable: holder.variable, consoleDir: consoleVariable ?? usualConsoleDir(context) };

  let found: [StoredLogin | undefined] | undefined;
  const isRead = holder === profile && (state[SHOWN_ACCOUNT] ?? read === readStateKeys);
  const login = (): StoredLogin | undefined =>
    (found ??= [
      storedLogin(place, isRead ? state : read(holder, LOGIN_STATE_KEYS, SHOWN_ACCOUNT), context.platform),
    ])[0];
  return { profile, settingsBytes, settings, state, signIn: signInOf(settings), owner, place, consoleVariable, login };
}

/** Whether it has a login, a key or an endpoint without help from the environment. */
export function hasOwnSignIn({ signIn, login }: SignInFacts): boolean {
  return isSignIn(signIn) || Boolean(login());
}

export function usesEnvironment(facts: SignInFacts): boolean {
  const { record } = facts.profile;
  return !record || (record.signIn === 'environment' && !hasOwnSignIn(facts));
}

export function accountOf({ signIn, login }: SignInFacts): Account | undefined {
  return describeAccount(signIn, replacesLogin(signIn) ? undefined : login());
}
