// A file for a `--settings` that may hold a secret.
import { settingsFile } from '../claude/layout.js';
import { profileId, type Profile } from '../profile/profile.js';
import { makeScratch } from '../profile/scratch.js';
import { writable } from '../profile/stand-in.js';
import { storePath } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { fingerprint } from '../system/text.js';
import { writeFile } from '../system/write.js';
import type { SettingsFlag } from './additions.js';

export function privateSettingsFile({ store }: Context, json: string): SettingsFlag {
  const dir = makeScratch(store);
  writeFile(settingsFile(dir), json);
  return { value: settingsFile(dir), privateFile: settingsFile(dir) };
}

/** For a Claude that reads it after the launch has ended. It stays until the profile's sign-in changes, or for a plan until `gc`. */
export function lastingSettingsFile({ store }: Context, profile: Profile, json: string, isPlan = false): SettingsFlag {
  const file = storePath(
    writable(store),
    'jobs',
    profileId(profile),
    `${isPlan ? 'plan-' : ''}${fingerprint(Buffer.from(json))}.json`,
  );
  writeFile(file, json);
  return { value: file };
}
