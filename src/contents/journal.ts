// What each command changed. A record lies in the folder of its backups, so the two are kept and deleted together.
import path from 'node:path';
import { listBackups } from '../profile/backups.js';
import { readOwnFile } from '../profile/format.js';
import type { Profile } from '../profile/profile.js';
import { groupBy } from '../system/text.js';
import { writeJson } from '../system/write.js';
import type { Change } from './entry.js';
import validate from './journal.schema.json?validator';

export const RECORD_FILE = '.ccp-change.json';

export interface JournalRecord {
  format: number;
  /** Its words, without the profiles and without any value. */
  command: string;
  at: string;
  /** While it is unfinished, `changes` is the plan, and each entry is as it was before or as it is meant to be. */
  state: 'unfinished' | 'done' | 'undone';
  isUndo?: boolean;
  isAutomatic?: boolean;
  /** The ids of a move's two profiles. What has moved is not backed up, as one of them has it. */
  move?: { from: string; to: string };
  changes: Change[];
  /** While it is unfinished: the plugins and marketplaces that were there, since Claude may add more than was planned. */
  installed?: string[];
}

export interface Recorded {
  profile: Profile;
  folder: string;
  record: JournalRecord;
}

export function readRecord(folder: string): JournalRecord | undefined {
  return readOwnFile(path.join(folder, RECORD_FILE), validate, `To do without it, delete ${folder}`, Infinity);
}

export function saveRecord(folder: string, record: JournalRecord): void {
  writeJson(path.join(folder, RECORD_FILE), record);
}

/** The commands that changed some profiles, newest first. Each is one record for each profile that it changed. */
export function* recordedCommands(
  store: string,
  ids: string[],
  profileOf: (id: string) => Profile | undefined,
): Generator<Recorded[]> {
  const backups = ids.flatMap((id) => listBackups(store, id)).sort((a, b) => (a.time < b.time ? 1 : -1));
  for (const group of groupBy(backups, ({ commandId }) => commandId).values()) {
    const records = group.flatMap(({ owner, folder }) => {
      const profile = profileOf(owner);
      const record = profile && readRecord(folder);
      return record && !record.isUndo ? [{ profile, folder, record }] : [];
    });
    if (records.length > 0) yield records;
  }
}
