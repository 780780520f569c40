// A file for a `--settings` that may hold a secret.
import { settingsFile } from '../claude/layout.js';
import { type Profile, profileId } from '../profile/profile.js';
import { makeScratch } from '../profile/scratch.js';
import { storePath } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { fingerprint } from '../system/text.js';
import { removeTree, writeFile } from '../system/write.js';
import type { SettingsFlag } from './additions.js';

export function privateSettingsFile({ store }: Context, json: string): SettingsFlag {
  const dir = makeScratch(store);
  writeFile(settingsFile(dir), json);
  return { value: settingsFile(dir), cleanUp: () => removeTree(dir) };
}

/** For a Claude that reads it after the launch has ended. It stays until the profile's sign-in changes. */
export function lastingSettingsFile({ store }: Context, profile: Profile, json: string): SettingsFlag {
  const file = storePath(store, 'jobs', profileId(profile), `${fingerprint(Buffer.from(json))}.json`);
  writeFile(file, json);
  return { value: file };
}
