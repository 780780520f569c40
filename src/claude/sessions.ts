// Whether Claude runs in a directory, and when it last did.
import fs from 'node:fs';
import path from 'node:path';
import { listNames, peekJson, readText, stat } from '../system/files.js';
import { asString } from '../system/json.js';
import { aliveAt, isAlive, thisProcess } from '../system/processes.js';
import { ageOf, DAY } from '../system/time.js';
import { listTranscripts } from './transcripts.js';

interface Marker {
  file: string;
  pid: number;
  conversation?: string;
  /** It is another container's or another host's, so there is no telling whether its process is there. */
  isUnseen: boolean;
  isAlive: boolean;
}

function isOtherDomain(pidDomain: string): boolean {
  const [, machine, namespace] = /^linux:(.*):pid:\[(\d+)\]$/.exec(pidDomain) ?? [];
  if (namespace === undefined) return process.platform === 'linux' && /^(darwin|win32)/.test(pidDomain);
  return namespace !== thisProcess().namespace || machine !== (readText('/etc/machine-id')?.trim() ?? '');
}

/** These markers outlive `kill -9`, so each is checked against its process. */
function markersIn(folder: string): Marker[] {
  return listNames(folder).flatMap((name) => {
    if (!/^\d+(\.json)?$/.test(name)) return [];
    const [file, pid] = [path.join(folder, name), parseInt(name)];
    const { procStart, pidDomain, sessionId } = peekJson(file);
    const isUnseen = isOtherDomain(asString(pidDomain) ?? '');
    const written = stat(file)?.mtimeMs ?? 0;
    const start = asString(procStart) ?? (process.platform === 'linux' ? undefined : aliveAt(written));
    const isThere = isUnseen ? ageOf(written) < DAY : isAlive({ pid, start }, false);
    return [{ file, pid, conversation: asString(sessionId), isUnseen, isAlive: isThere }];
  });
}

const livePids = (folder: string): number[] =>
  markersIn(folder).flatMap((marker) => (marker.isAlive ? [marker.pid] : []));

export function runningPids(dir: string): number[] {
  return livePids(path.join(dir, 'sessions'));
}

/** Those that can be signalled: the id of a Claude elsewhere is another process's here. */
export function ownPids(dir: string): number[] {
  return markersIn(path.join(dir, 'sessions')).flatMap(({ pid, isAlive, isUnseen }) =>
    isAlive && !isUnseen ? [pid] : [],
  );
}

/** The ids of the conversations that are open. */
export function runningConversations(dir: string): string[] {
  return markersIn(path.join(dir, 'sessions')).flatMap((marker) => (marker.isAlive && marker.conversation) || []);
}

/** The marker of a Claude elsewhere. One that is idle does not touch it, so for a deletion its age says nothing. */
export function unseenSession(dir: string): string | undefined {
  return markersIn(path.join(dir, 'sessions')).find(({ isUnseen }) => isUnseen)?.file;
}

export function isVersionInUse(versionDir: string): boolean {
  return livePids(path.join(versionDir, '.in_use')).length > 0;
}

/** Claude marks a plugin version once another has replaced it. */
export const RETIRED_MARK = '.orphaned_at';

export function isVersionRetired(versionDir: string): boolean {
  return stat(path.join(versionDir, RETIRED_MARK)) !== undefined;
}

function newest(files: string[]): number | undefined {
  return files.reduce((latest, file) => Math.max(latest, stat(file)?.mtimeMs ?? 0), 0) || undefined;
}

/** Every conversation adds and removes a file in `sessions`, whoever launched it. */
export function lastUse(dir: string): number | undefined {
  return newest(['sessions', 'history.jsonl'].map((entry) => path.join(dir, entry)));
}

/** Slower than `lastUse`, for when much rests on the answer. */
export function lastTranscriptWrite(dir: string): number | undefined {
  return listTranscripts(dir)[0]?.written;
}

/** Runs a Claude that only answers questions, without that counting as use. */
export async function withoutCountingAsUse<T>(dir: string, look: () => Promise<T>): Promise<T> {
  const sessions = path.join(dir, 'sessions');
  const before = stat(sessions);
  try {
    return await look();
  } finally {
    if (stat(sessions)) fs.utimesSync(sessions, before?.atime ?? 0, before?.mtime ?? 0);
  }
}
