// A quick look at a profile that is a source: enough to tell whether it has changed.
import path from 'node:path';
import { isPluginEntry } from '../claude/entries.js';
import { isWrittenInUse } from '../contents/between-profiles.js';
import { walkConfiguration } from '../contents/configuration.js';
import type { Item } from '../contents/tree.js';
import { type Source, sourceProfile } from '../profile/following.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { isDirectory } from '../system/files.js';
import { realPath } from '../system/paths.js';
import { profileStamp, topOf } from './stamps.js';

export interface ProfileLook {
  profile: Profile;
  files: { entry: string; file: string }[];
  /** What is there, but is not read. */
  others: Extract<Item, { why: string }>[];
  /** The entries that the stamp is of. */
  watched: string[];
  stamp?: string;
}

export function lookAtProfile(context: Context, source: Source): ProfileLook {
  const profile = sourceProfile(context, source);
  if (!profile) throw failure('source_gone', 'That profile has been removed.');
  if (profile.record && !isDirectory(profile.dir)) throw failure('source_gone', `${profile.dir} is gone.`);
  const look: ProfileLook = { profile, files: [], others: [], watched: [] };
  const [listedAt, top] = [Date.now(), topOf(profile)];
  const apart = (entry: string): boolean => isPluginEntry(entry) || isWrittenInUse(entry);
  const root = realPath(profile.dir);
  for (const item of walkConfiguration(profile, { home: context.home, apart })) {
    if (item.type === 'file') look.files.push(item);
    else if ('why' in item) look.others.push(item);
    if (item.type !== 'left') look.watched.push(item.entry);
    // A file that linked instructions import can't be reached by its entry.
    if (item.type === 'file' && !item.file.startsWith(root + path.sep)) look.watched.push(item.file);
  }
  return { ...look, stamp: profileStamp(profile, look.watched, top, listedAt) };
}
