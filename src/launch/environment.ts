// The environment of a launch. `exec`, the shim, `env` and the library all get theirs here.
import path from 'node:path';
import { NO_BACKGROUND } from '../claude/launcher.js';
import { homeConfigDir, settingsFile } from '../claude/layout.js';
import { usualConsoleDir } from '../claude/login.js';
import { settingsEnv, type Settings } from '../claude/settings.js';
import { inheritedSignIn, signInVariables } from '../claude/sign-in.js';
import {
  CONFIG_DIR,
  CONSOLE_DIR,
  isInsideClaude,
  isSessionVariable,
  isStorageVariable,
  SECRET_STORE,
} from '../claude/variables.js';
import {
  LAUNCH_VARIABLE,
  PROFILE_VARIABLE,
  readEnclosing,
  withoutLaunch,
  type Enclosing,
} from '../profile/enclosing.js';
import { referenceTo, requireDirectory } from '../profile/profile.js';
import type { Selection } from '../profile/selection.js';
import { quickly, readSignIn, usesEnvironment, type SignInFacts } from '../profile/sign-in.js';
import type { Context, Env } from '../system/context.js';
import { listNames, peekJson } from '../system/files.js';
import { mapValues, merge, pick, type JsonObject } from '../system/json.js';
import { realPath, samePlace } from '../system/paths.js';
import { unique } from '../system/text.js';
import { handDown, type HandedDown } from './hand-down.js';

export interface EnvironmentOptions {
  /** Inherited variables to keep, though they would change the sign-in. */
  keepEnv?: string[];
  trustProject?: boolean;
  /** More variables to set. A launch inside this one takes them back. */
  set?: Env;
  /** The caller's `--settings`. */
  givenSettings?: Settings;
  /** Standard input and output are a terminal. */
  atTerminal?: boolean;
  startsTmux?: boolean;
}

export interface LaunchEnvironment {
  env: Env;
  /** The inherited credential, provider and endpoint variables that were left out. */
  dropped: string[];
  /** Absent where ccp leaves the Claudes that Claude starts to themselves. */
  handed?: HandedDown;
}

/** A settings file can set these, but a child can't do without them. */
const ESSENTIAL = ['PATH', 'HOME'];

const settingsEnvIn = (dir: string): JsonObject => settingsEnv(peekJson(settingsFile(dir)));

/** The variables in `env` that have the value which a settings `env` gives them. */
function matchingSettings(env: Env, given: JsonObject): string[] {
  return Object.entries(given).flatMap(([name, value]) =>
    env[name] === String(value) && !ESSENTIAL.includes(name) ? [name] : [],
  );
}

/** The caller's environment, less all that an enclosing profile put there: Claude passes its settings `env` to every child. */
export function callerEnvironment({ env, cwd, home }: Context, entering: string): Env {
  const caller = withoutLaunch(env);
  const enclosing = readEnclosing(env);
  if (!enclosing && !isInsideClaude(env)) return caller;

  const leaving = enclosing?.dir ?? (env[CONFIG_DIR] ? path.resolve(cwd, env[CONFIG_DIR]) : homeConfigDir(home).dir);
  // A CLAUDE_CONFIG_DIR that was set by hand for this launch says nothing about the Claude around it.
  const dirs = [leaving, ...(enclosing?.dir ? [] : [homeConfigDir(home).dir])].filter(
    (dir) => !samePlace(dir, entering),
  );
  if (dirs.length === 0) return caller;
  const byName = isInsideClaude(env) ? (enclosing?.settingsSet ?? []) : [];
  const contributed = [...byName, ...dirs.flatMap((dir) => matchingSettings(caller, settingsEnvIn(dir)))].filter(
    (name) => !enclosing?.callerHad?.includes(name),
  );
  for (const name of [...contributed, ...Object.keys(caller).filter(isSessionVariable)]) delete caller[name];
  return caller;
}

/** A profile that signs in from the environment keeps the caller's. If the caller has none, a `/login` must not start one. */
function consoleVariable(context: Context, facts: SignInFacts, env: Env, atTerminal = false): string | undefined {
  if (!usesEnvironment(facts)) return facts.consoleVariable;
  const keepsCallers =
    !atTerminal || env[CONSOLE_DIR] || listNames(path.join(usualConsoleDir(context), 'configs')).length > 0;
  return keepsCallers ? env[CONSOLE_DIR] : facts.consoleVariable;
}

/** What ccp sets for a profile other than `default`, and with undefined what it unsets. */
function profileVariables(context: Context, facts: SignInFacts, env: Env, atTerminal?: boolean): Env {
  const { home, store, platform } = context;
  return {
    ...mapValues(pick(env, isStorageVariable), () => undefined),
    // A background job would outlive a throwaway.
    ...(facts.profile.record?.trashed && NO_BACKGROUND),
    [SECRET_STORE]: facts.profile.record?.secretStore,
    [CONSOLE_DIR]: consoleVariable(context, facts, env, atTerminal),
    // Through a linked home, Claude would take ~/.claude for a project's.
    ...(env.HOME && platform !== 'win32' && realPath(home) !== home && { HOME: realPath(home) }),
    ...(env.CCP_HOME && !path.isAbsolute(env.CCP_HOME) && { CCP_HOME: store }),
  };
}

export function launchEnvironment(
  context: Context,
  selection: Selection,
  options: EnvironmentOptions = {},
  facts = readSignIn(context, requireDirectory(selection.profile), quickly),
): LaunchEnvironment {
  const { profile, origin, inherited, file } = selection;
  const env = callerEnvironment(context, profile.dir);
  const keepEnv = unique(
    [inherited?.keepEnv, profile.record?.keepEnv, options.keepEnv].flatMap((names) => names ?? []),
  ).map((name) => (context.platform === 'win32' ? name.toUpperCase() : name));
  const isKept = (name: string): boolean => keepEnv.includes(name) && name in env && name !== CONFIG_DIR;

  const dropped = usesEnvironment(facts) ? [] : inheritedSignIn(env, facts.signIn).filter((name) => !isKept(name));
  for (const name of dropped) delete env[name];

  const changed: Enclosing['changed'] = {};
  const change = (values: Env): void => {
    for (const [name, value] of Object.entries(values)) {
      if (env[name] === value) continue;
      changed[name] = [changed[name] ? changed[name][0] : (env[name] ?? null), value ?? null];
      if (value === undefined) delete env[name];
      else env[name] = value;
    }
  };
  const named = Boolean(profile.record) || (origin !== 'default' && origin !== 'CLAUDE_CONFIG_DIR');
  const own = profile.record ? profileVariables(context, facts, env, options.atTerminal) : {};
  change({
    ...pick(own, (name) => !isKept(name)),
    [CONFIG_DIR]: profile.variable,
    ...(named && { [PROFILE_VARIABLE]: profile.name }),
    ...options.set,
  });
  if (!named && !options.set) return { env, dropped };

  const settings = merge(facts.settings, options.givenSettings ?? {});
  // For `default`, only where there can be panes.
  const handed =
    profile.record || options.atTerminal
      ? handDown(context, facts, settings, env, Object.keys(changed), options.startsTmux)
      : undefined;
  change(handed?.variables ?? {});

  // Inside a Claude of the same profile, its settings have already reached the environment.
  const outer = readEnclosing(context.env);
  const isReentry = isInsideClaude(env) && outer?.dir === profile.record?.dir;
  const callerHad = matchingSettings(env, settingsEnv(facts.settings)).filter((name) => !(name in changed));
  const enclosing: Enclosing = {
    ...referenceTo(profile),
    file,
    changed,
    callerHad: isReentry ? outer?.callerHad : orAbsent(callerHad),
    settingsSet: orAbsent(signInVariables(settingsEnv(settings))),
    signIn: handed?.signInMark,
    keepEnv: orAbsent(keepEnv),
    trusted: options.trustProject ? context.cwd : inherited?.trusted,
  };
  return { env: { ...env, [LAUNCH_VARIABLE]: JSON.stringify(enclosing) }, dropped, handed };
}

const orAbsent = (names: string[]): string[] | undefined => (names.length > 0 ? names : undefined);
