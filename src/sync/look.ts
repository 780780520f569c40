// A quick look at a profile that is a source: enough to tell whether it has changed. A launch may load this.
import path from 'node:path';
import { isPluginEntry } from '../claude/entries.js';
import { SETTINGS } from '../claude/layout.js';
import { REGISTRIES } from '../claude/plugins.js';
import { SERVERS_KEY } from '../claude/servers.js';
import { glanceAtState } from '../claude/state.js';
import { isWrittenInUse } from '../contents/between-profiles.js';
import { walkConfiguration } from '../contents/configuration.js';
import type { Item } from '../contents/tree.js';
import { type Source, sourceProfile } from '../profile/following.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { failure, unlessFailing } from '../system/failure.js';
import { isDirectory, isSettledSince, stat } from '../system/files.js';
import { fingerprint } from '../system/text.js';

export interface ProfileLook {
  profile: Profile;
  files: { entry: string; file: string }[];
  /** What is there, but is not read. */
  others: Extract<Item, { why: string }>[];
  stamp?: string;
}

/** One for them all, or undefined if any is. */
export function joinStamps(stamps: (string | undefined)[]): string | undefined {
  return stamps.includes(undefined) ? undefined : fingerprint(Buffer.from(stamps.join('\n')));
}

/** As `stampOf`, for thousands of files. It keeps numbers alone, since text and objects would take as long as looking. */
export function stampOfAll(files: string[]): string | undefined {
  const numbers = new Float64Array(2 * files.length);
  let newest = 0;
  for (let at = 0; at < files.length; at++) {
    const stats = stat(files[at]!);
    if (!stats) continue;
    numbers[2 * at] = stats.ctimeMs;
    numbers[2 * at + 1] = stats.mtimeMs + stats.size + stats.ino;
    newest = Math.max(newest, stats.ctimeMs);
  }
  return isSettledSince(newest) ? fingerprint(new Uint8Array(numbers.buffer)) : undefined;
}

/** Of its settings and plugins. */
export function setUpStamp({ dir }: Profile): string | undefined {
  return stampOfAll([SETTINGS, ...REGISTRIES].map((entry) => path.join(dir, entry)));
}

/** Claude rewrites the state file all the time, so the servers in it stand for it. */
export function serversStamp(profile: Profile): string | undefined {
  return unlessFailing(() => JSON.stringify(glanceAtState(profile, [SERVERS_KEY], SERVERS_KEY)));
}

export function lookAtProfile(context: Context, source: Source): ProfileLook {
  const profile = sourceProfile(context, source);
  if (!profile) throw failure('source_gone', 'That profile has been removed.');
  if (profile.record && !isDirectory(profile.dir)) throw failure('source_gone', `${profile.dir} is gone.`);
  const look: ProfileLook = { profile, files: [], others: [] };
  const apart = (entry: string): boolean => isPluginEntry(entry) || isWrittenInUse(entry);
  for (const item of walkConfiguration(profile, { home: context.home, apart })) {
    if (item.type === 'file') look.files.push(item);
    else if ('why' in item) look.others.push(item);
  }
  const names = [...look.files, ...look.others.filter(({ type }) => type === 'odd')].map(({ entry }) => entry);
  const files = stampOfAll(look.files.map(({ file }) => file));
  return { ...look, stamp: joinStamps([profile.dir, names.join(), files, setUpStamp(profile), serversStamp(profile)]) };
}
