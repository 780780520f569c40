// What ccp adds to a Claude conversation, merged with what the caller gave.
import type { Flags } from '../claude/arguments.js';
import { settingsFile } from '../claude/layout.js';
import {
  excludesOf,
  peekSettings,
  type Settings,
  settingsEnv,
  signInNames,
  signInSettings,
  withEnv,
} from '../claude/settings.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { mapValues, merge } from '../system/json.js';
import { checkSettings } from './checks.js';
import type { Invocation } from './invocation.js';

export interface Additions {
  flags?: Flags;
  settings?: Settings;
  env?: Record<string, string>;
}

/** What has to hold even without the `user` source: the profile's key and endpoint, and that `~/.claude` stays out. */
export function carriedOver(profile: Profile, sources: string[]): { env: Record<string, string>; settings: Settings } {
  const own = profile.record && !sources.includes('user') ? peekSettings(settingsFile(profile.dir)) : {};
  const signIn = signInSettings(own);
  return { env: mapValues(settingsEnv(signIn), String), settings: { ...withEnv(signIn, {}), ...excludesOf(own) } };
}

export interface SettingsFlag {
  value: string;
  cleanUp?: () => void;
}

/** One `--settings` for all, because Claude takes only the last. What may hold a secret goes into a private file. */
export async function mergedSettings(
  context: Context,
  invocation: Invocation,
  carried: Settings,
  added: Settings,
): Promise<SettingsFlag> {
  const given = invocation.givenSettings();
  // A fault in the caller's part would make Claude drop ccp's part too.
  if (given) await checkSettings(context, given.bytes, given.what, invocation.program);
  const value = JSON.stringify([carried, given?.settings ?? {}, added].reduce(merge));
  const mayBeInline =
    signInNames(carried).length === 0 && (!given || given.what === '--settings') && value.length < 16_000;
  return mayBeInline ? { value } : (await import('./settings-file.js')).privateSettingsFile(context, value);
}
