// Reading the store. It needs no lock, since every change is one rename; changes are in changes.ts.
import path from 'node:path';
import { toProblem, unlessFailing, type Problem } from '../system/failure.js';
import { listNames } from '../system/files.js';
import validateConfig from './config.schema.json?validator';
import { FORMAT, readOwnFile } from './format.js';
import { isName, nameKey } from './name.js';
import { refuseMoved, storeOf, type Place } from './place.js';
import type { ProfileRecord, TrashedRecord } from './record.js';
import validateRecord from './record.schema.json?validator';

type Area = 'profiles' | 'trash' | 'dirs' | 'shims' | 'backups' | 'sources' | 'jobs' | 'cache' | 'scratch';

export function storePath(store: string, area: Area, ...parts: string[]): string {
  return path.join(store, area, ...parts);
}

export const liveFile = (store: string, name: string): string => storePath(store, 'profiles', `${nameKey(name)}.json`);
export const trashFile = (store: string, id: string): string => storePath(store, 'trash', `${id}.json`);
/** What ccp has noted of one profile, and can do without. */
export const NOTES = ['usage', 'history'] as const;
export const noteFile = (store: string, kind: (typeof NOTES)[number], id: string): string =>
  storePath(store, 'cache', kind, `${id}.json`);
export const configFile = (store: string): string => path.join(store, 'config.json');

/** Without asking whether the store has moved. */
export function storedRecord(file: string): ProfileRecord | undefined {
  return readOwnFile(
    file,
    validateRecord,
    'Mend it, or delete it and take its directory back with: ccp adopt NAME DIR',
  );
}

/** Every path by which ccp could reach another store's directories comes through here, or through `readConfig`. */
function readRecord(store: string, file: string): ProfileRecord | undefined {
  const record = storedRecord(file);
  if (record) refuseMoved(store, storeOf(record) ?? writtenPlace(store)?.store);
  return record;
}

export function recordFiles(store: string): string[] {
  return (['profiles', 'trash'] as const).flatMap((area) =>
    stems(store, area).map((stem) => storePath(store, area, `${stem}.json`)),
  );
}

/** Where the store was when it was written. One that has not noted that is known by its profiles' directories. */
export function writtenPlace(store: string): Place | undefined {
  const noted = unlessFailing(() => storedConfig(store))?.place;
  if (noted) return noted;
  for (const file of recordFiles(store)) {
    const record = unlessFailing(() => storedRecord(file));
    if (record && storeOf(record)) return { store: storeOf(record)! };
  }
  return undefined;
}

export const requireUnmoved = (store: string): void => refuseMoved(store, writtenPlace(store)?.store);

export function readLive(store: string, name: string): ProfileRecord | undefined {
  const record = isName(name) ? readRecord(store, liveFile(store, name)) : undefined;
  // The file's name decides. A rename that was cut short has not yet written the new one inside.
  return (
    record && {
      ...record,
      name: nameKey(record.name) === nameKey(name) ? record.name : nameKey(name),
      trashed: undefined,
    }
  );
}

export function readTrashed(store: string, id: string): TrashedRecord | undefined {
  const record = readRecord(store, trashFile(store, id));
  return record?.trashed && record.id === id ? (record as TrashedRecord) : undefined;
}

function stems(store: string, area: Area): string[] {
  return listNames(storePath(store, area)).flatMap((name) => (name.endsWith('.json') ? [name.slice(0, -5)] : []));
}

/** Lower-case, and without opening any record. */
export function liveNames(store: string): string[] {
  return stems(store, 'profiles');
}

export interface Records<T> {
  records: T[];
  damaged: Problem[];
}

function readAll<T>(keys: string[], read: (key: string) => T | undefined): Records<T> {
  const found: Records<T> = { records: [], damaged: [] };
  for (const key of keys) {
    try {
      const record = read(key);
      if (record) found.records.push(record);
    } catch (error) {
      found.damaged.push(toProblem(error));
    }
  }
  return found;
}

export function liveRecords(store: string): Records<ProfileRecord> {
  return readAll(liveNames(store), (name) => readLive(store, name));
}

/** Newest first. */
export function trashedRecords(store: string): Records<TrashedRecord> {
  const found = readAll(stems(store, 'trash'), (id) => readTrashed(store, id));
  found.records.sort((a, b) => Date.parse(b.trashed.at) - Date.parse(a.trashed.at));
  return found;
}

/** Those that can be restored, newest first. */
export function removedRecords(store: string): TrashedRecord[] {
  return trashedRecords(store).records.filter(({ trashed }) => trashed.reason === 'removed');
}

/** Follows a profile through renames. The name is only a short cut, and is absent for `default`. */
export interface Reference {
  name: string;
  dir?: string;
}

export interface StoreConfig {
  format: number;
  /** Where the store and the home are, so that a copy can tell that it is one. */
  place?: Place;
  defaultDir?: string;
  global?: Reference;
  /** By real path, the name of each directory ever adopted. It spares a launch from reading every record. */
  adopted?: Record<string, string>;
}

export function storedConfig(store: string): StoreConfig {
  const mend = 'Mend it, or delete it and repeat any ccp use --global and ccp adopt default.';
  return readOwnFile<StoreConfig>(configFile(store), validateConfig, mend) ?? { format: FORMAT };
}

export function readConfig(store: string): StoreConfig {
  const config = storedConfig(store);
  refuseMoved(store, config.place?.store);
  return config;
}
