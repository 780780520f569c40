// Short marks that change whenever some files do, so that the files need not be read. A launch may load this.
import path from 'node:path';
import { classOfEntry } from '../claude/entries.js';
import { INSTALLED_PLUGINS, KNOWN_MARKETPLACES, SETTINGS } from '../claude/layout.js';
import { SERVERS_KEY } from '../claude/servers.js';
import { glanceAtState } from '../claude/state.js';
import type { Profile } from '../profile/profile.js';
import { unlessFailing } from '../system/failure.js';
import { isSettled, listNames, stat } from '../system/files.js';
import { fingerprint } from '../system/text.js';

/** One for them all, or undefined if any is. */
export function joinStamps(stamps: (string | undefined)[]): string | undefined {
  return stamps.includes(undefined) ? undefined : fingerprint(Buffer.from(stamps.join('\n')));
}

/**
 * As `stampOf`, for thousands of entries of a folder. It keeps numbers alone, since text would take as long as looking.
 * Undefined if one has changed since they were `listedAt`, as the list may then be out of date.
 */
export function stampOfAll(dir: string, entries: string[], listedAt = Date.now()): string | undefined {
  const numbers = new Float64Array(2 * entries.length);
  let newest = 0;
  for (let at = 0; at < entries.length; at++) {
    const stats = stat(path.isAbsolute(entries[at]!) ? entries[at]! : dir + path.sep + entries[at]!);
    if (!stats) continue;
    numbers[2 * at] = stats.ctimeMs;
    numbers[2 * at + 1] = stats.mtimeMs + stats.size + stats.ino;
    newest = Math.max(newest, stats.ctimeMs);
  }
  return isSettled(newest, listedAt) ? fingerprint(new Uint8Array(numbers.buffer)) : undefined;
}

/** Of its settings and plugins. */
export function setUpStamp({ dir }: Profile): string | undefined {
  return stampOfAll(dir, [SETTINGS, INSTALLED_PLUGINS, KNOWN_MARKETPLACES]);
}

/** Claude rewrites the state file all the time, so the servers in it stand for it. */
export function serversStamp(profile: Profile): string | undefined {
  return unlessFailing(() => JSON.stringify(glanceAtState(profile, [SERVERS_KEY], SERVERS_KEY)));
}

/** `watched` are its files and folders. A new file changes its folder, but Claude changes the top one all the time. */
export function profileStamp(profile: Profile, watched: string[], top: string, listedAt?: number): string | undefined {
  return joinStamps([
    profile.dir,
    top,
    stampOfAll(profile.dir, watched, listedAt),
    setUpStamp(profile),
    serversStamp(profile),
  ]);
}

export function topOf({ dir }: Profile): string {
  return listNames(dir)
    .filter((entry) => !classOfEntry(entry))
    .join('/');
}
