// What ccp adds to a Claude conversation, merged with what the caller gave.
import { hasFlagOfClass, type Flags } from '../claude/arguments.js';
import { excludesOf, settingsEnv, withEnv, type Settings } from '../claude/settings.js';
import { signInOf } from '../claude/sign-in.js';
import type { Profile } from '../profile/profile.js';
import type { SignInFacts } from '../profile/sign-in.js';
import type { Context, Env } from '../system/context.js';
import { isEmpty, mapValues, merge } from '../system/json.js';
import { checkSettings } from './checks.js';
import type { Invocation } from './invocation.js';

export interface Additions {
  flags?: Flags;
  settings?: Settings;
  /** With undefined for one to unset. */
  env?: Env;
}

/** What has to hold even without the `user` source: the profile's key and endpoint, and that `~/.claude` stays out. */
export function carriedOver(
  { profile, settings, signIn }: SignInFacts,
  sources: string[],
): { env: Record<string, string>; settings: Settings } {
  if (!profile.record || sources.includes('user')) return { env: {}, settings: {} };
  return { env: mapValues(settingsEnv(signIn), String), settings: { ...withEnv(signIn, {}), ...excludesOf(settings) } };
}

export interface SettingsFlag {
  value: string;
  privateFile?: string;
}

/** One `--settings` for all, because Claude takes only the last. What may hold a secret goes into a private file. */
export async function mergedSettings(
  context: Context,
  profile: Profile,
  invocation: Invocation,
  held: Settings,
  added: Settings,
  isPlan = false,
): Promise<SettingsFlag> {
  const given = invocation.givenSettings();
  // A fault in the caller's part would make Claude drop ccp's part too.
  if (given) await checkSettings(context, given.bytes, given.what, invocation.program);
  const value = JSON.stringify([held, given?.settings ?? {}, added].reduce(merge));
  if (isEmpty(signInOf(held)) && (!given || given.what === '--settings') && value.length < 16_000) return { value };
  const { lastingSettingsFile, privateSettingsFile } = await import('./private-settings.js');
  const claude = invocation.claude!;
  return isPlan || claude.usesService || hasFlagOfClass(claude, 'tmux')
    ? lastingSettingsFile(context, profile, value, isPlan)
    : privateSettingsFile(context, value);
}
