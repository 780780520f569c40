// The environment of a launch. `exec`, the shim, `env` and the library all get theirs here.
import path from 'node:path';
import { homeConfigDir, settingsFile } from '../claude/layout.js';
import { peekSettings, type Settings, settingsEnv } from '../claude/settings.js';
import {
  CONFIG_DIR,
  isInsideClaude,
  isSessionVariable,
  SECRET_STORE,
  signInVariables,
  STORAGE_REDIRECTS,
} from '../claude/variables.js';
import {
  type Enclosing,
  LAUNCH_VARIABLE,
  PROFILE_VARIABLE,
  readEnclosing,
  withoutLaunch,
} from '../profile/enclosing.js';
import { type Profile, referenceTo, requireDirectory } from '../profile/profile.js';
import type { Selection } from '../profile/selection.js';
import { usesEnvironment } from '../profile/sign-in.js';
import type { Context, Env } from '../system/context.js';
import type { JsonObject } from '../system/json.js';
import { realPath, samePlace } from '../system/paths.js';

export interface EnvironmentOptions {
  /** Inherited variables to keep, though they would change the sign-in. */
  keepEnv?: string[];
  trustProject?: boolean;
  /** More variables to set. A launch inside this one takes them back. */
  set?: Record<string, string>;
  /** The caller's `--settings`. */
  givenSettings?: Settings;
}

export interface LaunchEnvironment {
  env: Env;
  /** The inherited credential, provider and endpoint variables that were left out. */
  dropped: string[];
}

/** A settings file can set these, but a child can't do without them. */
const ESSENTIAL = ['PATH', 'HOME'];

const settingsEnvIn = (dir: string): JsonObject => settingsEnv(peekSettings(settingsFile(dir)));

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

/** What ccp sets, and with undefined what it unsets. */
function profileVariables(context: Context, profile: Profile, named: boolean): Env {
  const chosen = { [CONFIG_DIR]: profile.variable, ...(named && { [PROFILE_VARIABLE]: profile.name }) };
  if (!profile.record) return chosen;
  const { env, home, store, platform } = context;
  return {
    ...Object.fromEntries(STORAGE_REDIRECTS.map((name) => [name, undefined])),
    ...chosen,
    [SECRET_STORE]: profile.record.secretStore,
    // Through a linked home, Claude would take ~/.claude for a project's.
    ...(env.HOME && platform !== 'win32' && realPath(home) !== home && { HOME: realPath(home) }),
    ...(env.CCP_HOME && !path.isAbsolute(env.CCP_HOME) && { CCP_HOME: store }),
  };
}

export function launchEnvironment(
  context: Context,
  selection: Selection,
  options: EnvironmentOptions = {},
): LaunchEnvironment {
  const { profile, origin, inherited, file } = selection;
  requireDirectory(profile);
  const env = callerEnvironment(context, profile.dir);
  const keepEnv = [...(inherited?.keepEnv ?? []), ...(options.keepEnv ?? [])];

  const foreign = signInVariables(env).filter((name) => !keepEnv.includes(name));
  const dropped = foreign.length > 0 && !usesEnvironment(context, profile) ? foreign : [];
  for (const name of dropped) delete env[name];

  const named = Boolean(profile.record) || (origin !== 'default' && origin !== 'CLAUDE_CONFIG_DIR');
  const changed: Enclosing['changed'] = {};
  for (const [name, value] of Object.entries({ ...profileVariables(context, profile, named), ...options.set })) {
    if (env[name] === value || (keepEnv.includes(name) && value === undefined && name !== CONFIG_DIR)) continue;
    changed[name] = [env[name] ?? null, value ?? null];
    if (value === undefined) delete env[name];
    else env[name] = value;
  }
  if (!named && !options.set) return { env, dropped };

  // Inside a Claude of the same profile, its settings have already reached the environment.
  const outer = readEnclosing(context.env);
  const own = settingsEnvIn(profile.dir);
  const isReentry = isInsideClaude(env) && outer?.dir === profile.record?.dir;
  const enclosing: Enclosing = {
    ...referenceTo(profile),
    file,
    changed,
    callerHad: isReentry ? outer?.callerHad : orAbsent(matchingSettings(env, own)),
    settingsSet: orAbsent(signInVariables({ ...own, ...settingsEnv(options.givenSettings ?? {}) })),
    keepEnv: orAbsent(keepEnv),
    trusted: options.trustProject ? context.cwd : inherited?.trusted,
  };
  return { env: { ...env, [LAUNCH_VARIABLE]: JSON.stringify(enclosing) }, dropped };
}

const orAbsent = (names: string[]): string[] | undefined => (names.length > 0 ? names : undefined);
