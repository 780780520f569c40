// A teammate's pane gets the tmux server's environment. ccp's launcher, bin/launcher.sh, gives it the launch's instead.
import { LAUNCHER, launcherIn, policyNamesLauncher } from '../claude/launcher.js';
import { usualConsoleDir } from '../claude/login.js';
import { type Settings, settingsEnv } from '../claude/settings.js';
import { inheritedSignIn, withoutModels } from '../claude/sign-in.js';
import { CONFIG_DIR, CONSOLE_DIR, isStorageVariable, SECRET_STORE } from '../claude/variables.js';
import { referenceTo } from '../profile/profile.js';
import type { SignInFacts } from '../profile/sign-in.js';
import type { Reference } from '../profile/store.js';
import type { Context, Env } from '../system/context.js';
import { canonical, merge, pick } from '../system/json.js';
import { packageFile } from '../system/paths.js';
import { fingerprint } from '../system/text.js';

/** The hidden command that the launcher calls. */
export const TEAMMATE_ENTRY = '__teammate';

/** What a teammate needs to know of its launch. It stands on a command line, so it holds no secret. */
export interface Lead extends Reference {
  store: string;
  /** CLAUDE_CONFIG_DIR. */
  variable?: string;
  /** The inherited variables that the launch signs in with, and a mark of their values. */
  kept: string[];
  mark: string;
  /** Someone else's launcher, which runs after ccp's. */
  next: string[];
}

export function markOf(value: unknown): string {
  return fingerprint(Buffer.from(canonical(value))).slice(0, 8);
}

const OWN_WORDS = 4;

function launcherFor(lead: Omit<Lead, 'next'>, present: string[]): string {
  const script = packageFile('bin', 'launcher.sh');
  const isCcps = present[0] === '/bin/sh' && present[3]?.includes('"mark":');
  const next = present.slice(isCcps ? OWN_WORDS : 0);
  return JSON.stringify(['/bin/sh', script, process.execPath, JSON.stringify({ ...lead, next }), ...next]);
}

export interface HandedDown {
  /** The inherited sign-in and storage variables that the launch keeps. */
  kept: Env;
  /** Equal for two launches with the same sign-in. */
  signInMark: string;
  /** Settings or policy name a launcher that comes before ccp's. */
  isOutranked: boolean;
  variables: Env;
}

/** How the sign-in in `env` reaches the Claudes that this one starts. `setByCcp` are the variables that ccp changed. */
export function handDown(
  context: Context,
  { profile, signIn }: SignInFacts,
  settings: Settings,
  env: Env,
  setByCcp: string[],
  startsTmux = false,
): HandedDown {
  const signingIn = inheritedSignIn(env, merge({ env }, signIn));
  const kept = pick(
    env,
    (name) => signingIn.includes(name) || (isStorageVariable(name) && !setByCcp.includes(name) && name !== CONFIG_DIR),
  );
  const signInMark = markOf([withoutModels(signIn), kept, profile.record?.secretStore]);
  // Claude ignores a launcher on Windows, and starts no panes there.
  if (context.platform === 'win32') return { kept, signInMark, isOutranked: false, variables: {} };

  const isOutranked = Boolean(settingsEnv(settings)[LAUNCHER]) || policyNamesLauncher(profile.dir, context);
  const lead = {
    ...referenceTo(profile),
    store: context.store,
    variable: profile.variable,
    kept: Object.keys(kept),
    mark: markOf(kept),
  };
  const variables = {
    ...(!isOutranked && { [LAUNCHER]: launcherFor(lead, launcherIn(env, settings)) }),
    // Claude itself passes these two on to a pane, but only if they are set.
    ...((isOutranked || startsTmux) && {
      [SECRET_STORE]: env[SECRET_STORE] ?? profile.variable ?? '',
      [CONSOLE_DIR]: env[CONSOLE_DIR] ?? usualConsoleDir(context),
    }),
  };
  return { kept, signInMark, isOutranked, variables };
}
