// What ccp adds to a Claude conversation, merged with what the caller gave.
import type { Flags } from '../claude/arguments.js';
import { settingsFile } from '../claude/layout.js';
import { peekSettings, type Settings, settingsEnv, signInSettings, withEnv } from '../claude/settings.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { decode } from '../system/files.js';
import { asObject, isEmpty, mapValues, merge, tryParse } from '../system/json.js';
import { checkSettings } from './checks.js';
import type { Invocation } from './invocation.js';

export interface Additions {
  flags?: Flags;
  settings?: Settings;
  env?: Record<string, string>;
}

/** Without the `user` source Claude would skip the profile's key and endpoint, and send its code elsewhere. */
export function carriedSignIn(profile: Profile, sources: string[]): { env: Record<string, string>; helpers: Settings } {
  const signIn =
    profile.record && !sources.includes('user') ? signInSettings(peekSettings(settingsFile(profile.dir))) : {};
  return { env: mapValues(settingsEnv(signIn), String), helpers: withEnv(signIn, {}) };
}

export interface SettingsFlag {
  value: string;
  cleanUp?: () => void;
}

/** One `--settings` for all, because Claude takes only the last. What may hold a secret goes into a private file. */
export async function mergedSettings(
  context: Context,
  invocation: Invocation,
  helpers: Settings,
  added: Settings,
): Promise<SettingsFlag> {
  const given = invocation.givenSettings();
  // A fault in the caller's part would make Claude drop ccp's part too.
  if (given) await checkSettings(context, given.bytes, given.what, invocation.program);
  const value = JSON.stringify([helpers, asObject(tryParse(given && decode(given.bytes))), added].reduce(merge));
  const mayBeInline = isEmpty(helpers) && (!given || given.what === '--settings') && value.length < 16_000;
  return mayBeInline ? { value } : (await import('./settings-file.js')).privateSettingsFile(context, value);
}
