// Looking at profiles and their history, and making templates of them.
import { readConfigValues, type ConfigValue } from '../api/config.js';
import { diffProfiles, type Difference } from '../api/diff.js';
import { doctor as examine, type Diagnosis } from '../api/doctor.js';
import { exportProfile as exportTo, type ExportReport } from '../api/export.js';
import { history as conversations, type Conversation, type HistoryOptions } from '../api/history.js';
import { lockTemplate as lock, type Locked } from '../api/lock.js';
import { prepareResume as prepare, type Resumption } from '../api/resume.js';
import { showProfile as show, type Shown } from '../api/show.js';
import { listCommands, type RecordedCommand } from '../api/undo.js';
import type { Suspect } from '../template/suspects.js';
import type { Masks } from '../worker/masks.js';
import {
  ABORTABLE,
  call,
  CALLBACK,
  joined,
  LIST,
  NUMBER,
  SWITCH,
  TEXT,
  text,
  type Abortable,
  type Profiles,
} from './call.js';
import type { SettingSource } from './launching.js';
import { MASKS } from './masks.js';

export interface ShowOptions extends Abortable, Masks {
  settingSources?: SettingSource[];
  /** Start the servers, and count their tools. */
  connect?: boolean;
}

export function showProfile(name: string, options: ShowOptions = {}): Promise<Shown> {
  return call(options, { ...ABORTABLE, ...MASKS, settingSources: LIST, connect: SWITCH }, (context) =>
    show(context, text(name), { ...options, sources: options.settingSources?.join() }),
  );
}

/** Either side may be a template. */
export function diff(
  a: string,
  b: string,
  options: Abortable = {},
): Promise<{ a: string; b: string; differences: Difference[] }> {
  return call(options, ABORTABLE, (context) => diffProfiles(context, text(a), text(b)));
}

/** Every setting, or with `key` one. Secrets are masked. */
export function getConfig(profiles: Profiles, options: Abortable & { key?: string } = {}): Promise<ConfigValue[]> {
  return call(options, { ...ABORTABLE, key: TEXT }, (context) =>
    readConfigValues(context, joined(profiles), options.key),
  );
}

export function doctor(options: Abortable & { profile?: string; fix?: boolean } = {}): Promise<Diagnosis> {
  return call(options, { ...ABORTABLE, profile: TEXT, fix: SWITCH }, (context) =>
    examine(context, options.profile, options),
  );
}

/** What `ccp undo --list` shows. */
export function listChanges(options: Abortable & { profile?: string } = {}): Promise<RecordedCommand[]> {
  return call(options, { ...ABORTABLE, profile: TEXT }, (context) => listCommands(context, options.profile));
}

export function history(options: Abortable & HistoryOptions = {}): Promise<Conversation[]> {
  const shape = { ...ABORTABLE, profiles: TEXT, here: SWITCH, grep: TEXT, running: SWITCH, limit: NUMBER };
  return call(options, shape, (context) => conversations(context, options));
}

/** Gives `profile` a copy of a conversation if it is another's, and says how to carry it on. */
export function prepareResume(
  options: Abortable & { profile?: string; from?: string; id?: string },
): Promise<Resumption> {
  return call(options, { ...ABORTABLE, profile: TEXT, from: TEXT, id: TEXT }, async (context) => {
    const { copy, ...resumption } = await prepare(context, { ...options, name: options.profile });
    copy();
    return resumption;
  });
}

export interface ExportOptions extends Abortable {
  allow?: string[];
  exclude?: string[];
  /** Asked once for each file that may hold a secret. Without it, such a file is an error with `suspects`. */
  onSuspects?: (suspects: Suspect[]) => Promise<'allow' | 'exclude'>;
}

export function exportProfile(name: string, dir: string, options: ExportOptions = {}): Promise<ExportReport> {
  return call(options, { ...ABORTABLE, allow: LIST, exclude: LIST, onSuspects: CALLBACK }, (context) =>
    exportTo(context, text(name), text(dir), { ...options, ask: options.onSuspects }),
  );
}

export function lockTemplate(dir: string, options: Abortable = {}): Promise<Locked> {
  return call(options, ABORTABLE, (context) => lock(context, text(dir)));
}
