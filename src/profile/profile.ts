// From names and directories to profiles.
import path from 'node:path';
import { configDirAt, homeConfigDir, type ConfigDir } from '../claude/layout.js';
import { CONFIG_DIR } from '../claude/variables.js';
import type { Context } from '../system/context.js';
import { failure, unlessFailing, usageFailure, type Problem } from '../system/failure.js';
import { isDirectory } from '../system/files.js';
import { realPath, samePlace } from '../system/paths.js';
import { commaList } from '../system/text.js';
import { withoutLaunch } from './enclosing.js';
import { missingProfile } from './missing.js';
import { ALL, DEFAULT, isName, nameKey, sameName } from './name.js';
import type { ProfileRecord } from './record.js';
import { standInOf, writable } from './stand-in.js';
import { liveNames, liveRecords, readConfig, readLive, readTrashed, storePath, type Reference } from './store.js';

export interface Profile extends ConfigDir {
  name: string;
  /** Absent for `default`. */
  record?: ProfileRecord;
}

export type ManagedProfile = Profile & { record: ProfileRecord };

/** What a throwaway's id begins with. */
export const TEMP = 'temp';

/** The name that a profile had when it got this id. */
export const firstNameOf = (id: string): string => id.replace(/-\w+$/, '');

export function fromRecord(record: ProfileRecord): ManagedProfile {
  return { ...configDirAt(record.dir), name: record.name, record };
}

function findRecordAt(store: string, { name, dir = '' }: Reference): ProfileRecord | undefined {
  const named = readLive(store, name);
  if (named && samePlace(named.dir, dir)) return named;
  const trashed = readTrashed(standInOf(store, dir) ?? store, path.basename(dir));
  if (trashed?.trashed.reason === 'temporary') return trashed;
  return liveRecords(store).records.find((record) => samePlace(record.dir, dir));
}

export function requireRecordAt(store: string, reference: Reference, namedBy?: string): ProfileRecord {
  const record = findRecordAt(store, reference);
  if (!record) throw missingProfile(store, reference, namedBy);
  return record;
}

/** The profile whose directory this is, however it is spelled. */
export function profileAt(store: string, dir: string): ManagedProfile | undefined {
  const real = realPath(dir);
  const name =
    readConfig(store).adopted?.[real] ?? (isInStore(store, real) ? firstNameOf(path.basename(real)) : undefined);
  const record = name === undefined ? undefined : findRecordAt(store, { name, dir: real });
  return record && fromRecord(record);
}

export function isInStore(store: string, dir: string): boolean {
  return path.dirname(realPath(dir)) === realPath(storePath(standInOf(store, dir) ?? store, 'dirs'));
}

/** Whose directory a share leads to, or the directory itself if it is nobody's now. */
export function ownerName(context: Context, dir: string): string {
  return profileAt(context.store, dir)?.name ?? (samePlace(dir, defaultProfile(context).dir) ? DEFAULT : dir);
}

/** A directory that someone gave Claude by hand, and that ccp leaves as it is. */
export function unmanaged(name: string, variable: string, cwd: string): Profile {
  return { name, dir: path.resolve(cwd, variable), variable };
}

/** What plain `claude` would use if ccp had never run. */
export function defaultProfile({ store, env, cwd, home }: Context): Profile {
  const exported = withoutLaunch(env)[CONFIG_DIR];
  const isFree = (dir: string): boolean => !isInStore(store, dir) && !profileAt(store, dir);
  const variable =
    readConfig(store).defaultDir ?? (exported && isFree(path.resolve(cwd, exported)) ? exported : undefined);
  return variable ? unmanaged(DEFAULT, variable, cwd) : { ...homeConfigDir(home), name: DEFAULT };
}

export function findProfile(context: Context, name: string): Profile | undefined {
  if (sameName(name, DEFAULT)) return defaultProfile(context);
  const record = readLive(context.store, name) ?? throwawayNamed(context.store, name);
  return record && fromRecord(record);
}

/** The library's throwaways go by their ids. */
function throwawayNamed(store: string, name: string): ProfileRecord | undefined {
  const record = firstNameOf(name) === TEMP && isName(name) ? readTrashed(writable(store), name) : undefined;
  return record?.trashed.reason === 'temporary' ? record : undefined;
}

/** `namedBy` is the file or variable that gave the name, if the command line did not. */
export function requireProfile(context: Context, name: string, namedBy?: string): Profile {
  const profile = findProfile(context, name);
  if (!profile && !namedBy && isList(name))
    throw usageFailure(`This takes one profile, and "${name}" stands for several.`, 'See the profiles with: ccp list');
  if (!profile) throw missingProfile(context.store, { name }, namedBy);
  return profile;
}

export function followReference(context: Context, reference: Reference, namedBy: string): Profile {
  return reference.dir ? fromRecord(requireRecordAt(context.store, reference, namedBy)) : defaultProfile(context);
}

export function referenceTo({ name, record }: Profile): Reference {
  return { name, dir: record?.dir };
}

/** For what can't be done to `default`. `done` completes "default can't be …". */
export function requireManaged(context: Context, name: string, done: string): ManagedProfile {
  const { record } = requireProfile(context, name);
  if (!record)
    throw usageFailure(
      `default is Claude's own directory, and can't be ${done}.`,
      'For a profile like it: ccp create NAME --from default',
    );
  if (record.trashed) throw failure('temporary_profile', `${record.name} is temporary, and can't be ${done}.`);
  return fromRecord(record);
}

/** Claude would quietly start afresh in a directory that has gone. */
export function requireDirectory<P extends Profile>(profile: P): P {
  if (!profile.record || isDirectory(profile.dir)) return profile;
  throw failure(
    'missing_directory',
    `The directory of ${profile.name} is gone: ${profile.dir}`,
    `Run: ccp doctor ${profile.name}`,
  );
}

/** Whether it is written as a list of profiles, however many it stands for. */
export function isList(typed: string): boolean {
  return typed.includes(',') || sameName(typed, ALL);
}

/** A name, names joined by commas, or `all`. */
export function requireProfiles(context: Context, list: string): Profile[] {
  const names = expandNames(context.store, [list]);
  if (names.length === 0)
    throw failure('no_profiles', `"${list}" stands for no profile.`, 'Make one with: ccp create NAME');
  const distinct = new Map(names.map((name) => [nameKey(name), name]));
  return [...distinct.values()].map((name) => requireProfile(context, name));
}

/** The names that some words stand for, whether or not they are there. */
export function expandNames(store: string, words: string[]): string[] {
  return words.flatMap(commaList).flatMap((name) => (sameName(name, ALL) ? liveNames(store) : [name]));
}

/** `default`, then the profiles whose records can be read. */
export function allProfiles(context: Context): { profiles: Profile[]; damaged: Problem[] } {
  const { records, damaged } = liveRecords(context.store);
  return { profiles: [defaultProfile(context), ...records.map(fromRecord)], damaged };
}

/** An id begins with the profile's first name, which spares reading every record unless it has been renamed. */
export function profileWithId(context: Context, id: string): Profile | undefined {
  if (id === DEFAULT) return defaultProfile(context);
  const named = unlessFailing(() => readLive(context.store, firstNameOf(id)));
  const record = named?.id === id ? named : liveRecords(context.store).records.find((other) => other.id === id);
  return record && fromRecord(record);
}

/** What a profile's backups and notes are filed under. */
export function profileId({ record }: Profile): string {
  return record?.id ?? DEFAULT;
}
