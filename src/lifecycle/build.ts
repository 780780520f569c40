// A profile is built at its final path while its record waits in the trash, so a crash leaves no half of one.
import fs from 'node:fs';
import { settingsFile, stateFile } from '../claude/layout.js';
import { ONBOARDING_KEYS, readState, readStateKeys } from '../claude/state.js';
import { requireOwners } from '../profile/borrowers.js';
import { moveToLive, refuseTakenName, saveTrashed, withStoreLock } from '../profile/changes.js';
import { withOwnSettings } from '../profile/own-settings.js';
import { defaultProfile, fromRecord, type ManagedProfile, type Profile } from '../profile/profile.js';
import type { ProfileRecord } from '../profile/record.js';
import { keepReserve } from '../profile/reserve.js';
import { noteFile, NOTES, storePath, trashFile } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { unlessFailing } from '../system/failure.js';
import { stat } from '../system/files.js';
import { interruptible } from '../system/interrupts.js';
import { isEmpty } from '../system/json.js';
import { makePrivateDir, removeTree, writeJson } from '../system/write.js';

type Fill<T> = (profile: ManagedProfile, signal: AbortSignal) => Promise<T>;

/** The record goes last, so that `gc` can finish the job. */
export function discard(store: string, record: ProfileRecord): void {
  if (!record.adopted) removeTree(storePath(store, 'dirs', record.id));
  for (const area of ['backups', 'sources', 'jobs'] as const) removeTree(storePath(store, area, record.id));
  removeTree(storePath(store, 'cache', 'in-step', record.id));
  for (const kind of NOTES) removeTree(noteFile(store, kind, record.id));
  removeTree(trashFile(store, record.id));
}

function build<T>(store: string, record: ProfileRecord, reason: 'unfinished' | 'temporary', fill: Fill<T>): Promise<T> {
  return interruptible(async (signal) => {
    await withStoreLock(store, () => {
      requireOwners(store, record);
      saveTrashed(store, record, reason);
    });
    try {
      makePrivateDir(storePath(store, 'dirs'));
      fs.mkdirSync(record.dir, 0o700);
      const result = await fill(fromRecord(record), signal);
      signal.throwIfAborted();
      if (reason === 'unfinished') keepReserve(store);
      if (reason === 'unfinished')
        await withStoreLock(store, () => moveToLive(store, trashFile(store, record.id), record));
      return result;
    } catch (error) {
      // With the record gone from the trash, the profile has landed.
      if (stat(trashFile(store, record.id))) discard(store, record);
      throw error;
    }
  });
}

export function buildProfile<T>(store: string, record: ProfileRecord, fill: Fill<T>): Promise<T> {
  refuseTakenName(store, record.name);
  return build(store, record, 'unfinished', fill);
}

/** Its record stays in the trash. The caller discards it, or `gc` does once the caller is gone. */
export function buildTemporary<T>(store: string, record: ProfileRecord, fill: Fill<T>): Promise<T> {
  return build(store, record, 'temporary', fill);
}

/** Someone who knows Claude is spared its first-run screens, and the second sign-in among them. */
export function skipOnboarding(context: Context, profile: Profile): void {
  const onboarding = unlessFailing(() => readStateKeys(defaultProfile(context), ONBOARDING_KEYS)) ?? {};
  if (!isEmpty(onboarding)) writeJson(stateFile(profile), { ...readState(profile), ...onboarding });
}

export function startEmpty(context: Context, profile: Profile): void {
  skipOnboarding(context, profile);
  writeJson(settingsFile(profile.dir), withOwnSettings(context, profile, {}));
}
