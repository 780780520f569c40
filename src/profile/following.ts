// The sources that a profile follows. They are filed beside the records, since `default` has none.
import path from 'node:path';
import { homeConfigDir } from '../claude/layout.js';
import type { Context } from '../system/context.js';
import { unlessFailing } from '../system/failure.js';
import { stat } from '../system/files.js';
import { samePlace, withTilde } from '../system/paths.js';
import { fingerprint } from '../system/text.js';
import { withoutGitSecrets } from '../system/urls.js';
import validate from './following.schema.json?validator';
import { readOwnFile } from './format.js';
import { DEFAULT } from './name.js';
import { defaultProfile, firstNameOf, profileWithId, unmanaged, type Profile } from './profile.js';
import { liveFile, readTrashed, storePath } from './store.js';

export interface Source {
  type: 'profile' | 'template' | 'git';
  /** A profile's id, a template's folder or built-in name, or `URL#ref:folder`. */
  id: string;
  /** The kinds of entry that are followed, if not all. */
  only?: string[];
}

export interface Following {
  /** Later ones win. */
  sources: Source[];
  /** Each launch at a terminal syncs first. */
  auto?: boolean;
}

/** `default` is whatever CLAUDE_CONFIG_DIR says, so another directory must not pass for it. */
export function asSource({ record, variable, dir }: Profile): Source {
  return { type: 'profile', id: record?.id ?? (variable ? dir : DEFAULT) };
}

export function filedAs(profile: Profile): string {
  const { id } = asSource(profile);
  return path.isAbsolute(id) ? `${DEFAULT}-${fingerprint(Buffer.from(id))}` : id;
}

export const followingFile = (store: string, profile: Profile): string =>
  storePath(store, 'sources', filedAs(profile), 'following.json');
export const seenFile = (store: string, profile: Profile): string =>
  storePath(store, 'sources', filedAs(profile), 'seen.json');

export function readFollowing(store: string, profile: Profile): Following {
  const mend = 'Mend it, or delete it and apply its sources again.';
  const { sources = [], auto } = readOwnFile<Following>(followingFile(store, profile), validate, mend) ?? {};
  return { sources, auto };
}

/** Undefined if it has been removed. */
export function sourceProfile(context: Context, { id }: Source): Profile | undefined {
  if (id === DEFAULT) return { ...homeConfigDir(context.home), name: DEFAULT };
  return path.isAbsolute(id) ? unmanaged(DEFAULT, id, id) : profileWithId(context, id);
}

/** Of a profile that has been removed. Once it is deleted, only its id tells what it was first called. */
export function lastNameOf({ store }: Context, id: string): string {
  return unlessFailing(() => readTrashed(store, id))?.name ?? firstNameOf(id);
}

export function sourceName(context: Context, source: Source): string {
  const { type, id } = source;
  if (type === 'git') return withoutGitSecrets(id);
  if (type === 'template') return path.isAbsolute(id) ? withTilde(id, context.home) : id;
  const profile = sourceProfile(context, source);
  if (profile?.record) return profile.name;
  if (!profile) {
    const name = lastNameOf(context, id);
    // Another profile may have the name by now.
    return stat(liveFile(context.store, name)) ? id : name;
  }
  return samePlace(profile.dir, defaultProfile(context).dir) ? DEFAULT : withTilde(profile.dir, context.home);
}

export function sourceNames(context: Context, profile: Profile): string[] {
  return readFollowing(context.store, profile).sources.map((source) => sourceName(context, source));
}
