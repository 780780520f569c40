// How a profile signs in, counting a login that it shares.
import { hasStoredLogin } from '../claude/account.js';
import { type ConfigDir, settingsFile } from '../claude/layout.js';
import { peekSettings, signInNames } from '../claude/settings.js';
import type { Context } from '../system/context.js';
import type { Profile } from './profile.js';

/** The directory whose stored login a profile uses. */
export function loginHolder(profile: Profile): ConfigDir {
  const { shares, secretStore } = profile.record ?? {};
  return shares?.login ? { dir: shares.login, variable: secretStore || undefined } : profile;
}

/** Whether it has a login, a key or an endpoint without help from the environment. */
export function hasOwnSignIn({ platform }: Context, profile: Profile): boolean {
  return (
    signInNames(peekSettings(settingsFile(profile.dir))).length > 0 || hasStoredLogin(loginHolder(profile), platform)
  );
}

export function usesEnvironment(context: Context, profile: Profile): boolean {
  return !profile.record || (profile.record.signIn === 'environment' && !hasOwnSignIn(context, profile));
}
