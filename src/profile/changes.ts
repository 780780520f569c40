// Changing the store. Each step is one rename under the lock, so a crash leaves every record whole and in one place.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { linkStat } from '../system/files.js';
import { withLocks } from '../system/lock.js';
import { ownedName } from '../system/owned.js';
import { thisProcess } from '../system/processes.js';
import { makePrivateDir, writeJson } from '../system/write.js';
import { FORMAT } from './format.js';
import { nameKey } from './name.js';
import { requireRecordAt } from './profile.js';
import type { ProfileRecord, TrashedRecord, TrashMark } from './record.js';
import { signpostStore } from './signpost.js';
import { configFile, liveFile, readConfig, requireUnmoved, storePath, trashFile, type StoreConfig } from './store.js';

/** The synchronous functions here that write are called inside this. */
export function withStoreLock<T>(store: string, work: () => T): Promise<T> {
  return withLocks(storePath(store, 'scratch'), ['lock'], work);
}

/** For the commands that can be the first to put something into a store. */
export async function settleStore(context: Context): Promise<void> {
  const { store, home } = context;
  requireUnmoved(store);
  if (!readConfig(store).place)
    await withStoreLock(store, () => changeConfig(store, (config) => ({ ...config, place: { store, home } })));
  signpostStore(context);
}

/** Held for as long as a profile's contents are being changed or deleted. */
export function withProfileLocks<T>(
  store: string,
  ids: string[],
  work: () => T | Promise<T>,
  patience?: number,
): Promise<T> {
  return withLocks(
    storePath(store, 'scratch'),
    ids.map((id) => `lock-${id}`),
    work,
    patience,
  );
}

export function newRecord(store: string, name: string): ProfileRecord {
  const id = `${[...nameKey(name)].slice(0, 32).join('')}-${randomBytes(3).toString('hex')}`;
  const dir = storePath(store, 'dirs', id);
  if (linkStat(dir) ?? linkStat(trashFile(store, id))) return newRecord(store, name);
  return { format: FORMAT, id, name, dir, createdAt: new Date().toISOString(), signIn: 'own' };
}

export function refuseTakenName(
  store: string,
  name: string,
  hint = 'Choose another name, or see it with: ccp list',
): void {
  if (linkStat(liveFile(store, name))) throw failure('name_taken', `There is already a profile named ${name}.`, hint);
}

export function saveLive(store: string, record: ProfileRecord): void {
  writeJson(liveFile(store, record.name), { ...record, trashed: undefined });
}

function marked(record: ProfileRecord, reason: TrashMark['reason']): TrashedRecord {
  return { ...record, trashed: { reason, at: new Date().toISOString(), by: thisProcess() } };
}

export function saveTrashed(store: string, record: ProfileRecord, reason: TrashMark['reason']): TrashedRecord {
  const trashed = marked(record, reason);
  writeJson(trashFile(store, record.id), trashed);
  return trashed;
}

function move(from: string, to: string): void {
  makePrivateDir(path.dirname(to));
  fs.renameSync(from, to);
}

/** Gives a record its name, from the trash or from another name. Node's rename would overwrite, hence the check. */
export function moveToLive(store: string, from: string, record: ProfileRecord): void {
  const to = liveFile(store, record.name);
  if (from !== to) refuseTakenName(store, record.name);
  // The new bytes are written first, so that a full disk fails before anything has moved.
  const staged = storePath(store, 'scratch', ownedName());
  writeJson(staged, { ...record, trashed: undefined });
  move(from, to);
  move(staged, to);
}

export function moveToTrash(store: string, record: ProfileRecord): TrashedRecord {
  const trashed = marked(record, 'removed');
  writeJson(liveFile(store, record.name), trashed);
  move(liveFile(store, record.name), trashFile(store, record.id));
  return trashed;
}

export function changeConfig(store: string, change: (config: StoreConfig) => StoreConfig): void {
  writeJson(configFile(store), change(readConfig(store)));
}

/** Reads the record afresh under the lock, so that no other change is lost. */
export function changeRecord(
  store: string,
  known: ProfileRecord,
  change: (record: ProfileRecord) => ProfileRecord,
): Promise<void> {
  return withStoreLock(store, () => {
    const record = requireRecordAt(store, known);
    if (record.trashed)
      throw failure('temporary_profile', `This copy of ${record.name} is temporary, and can't be changed.`);
    saveLive(store, change(record));
  });
}
