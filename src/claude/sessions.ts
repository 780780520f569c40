// Whether Claude runs in a directory, and when it last did.
import fs from 'node:fs';
import path from 'node:path';
import { listNames, peekJson, stat } from '../system/files.js';
import { asString } from '../system/json.js';
import { isAlive } from '../system/processes.js';
import { ageOf, DAY } from '../system/time.js';

/** These markers outlive `kill -9`, so each is checked against its process. */
function livePids(markers: string): number[] {
  return listNames(markers).flatMap((name) => {
    if (!/^\d+(\.json)?$/.test(name)) return [];
    const file = path.join(markers, name);
    const { procStart, pidDomain } = peekJson(file);
    const pid = parseInt(name);
    // Outside Linux procStart is a date, which ccp has nothing to compare with.
    const mark = { pid, start: asString(procStart), namespace: /pid:\[(\d+)\]/.exec(asString(pidDomain) ?? '')?.[1] };
    return isAlive(mark, ageOf(stat(file)?.mtimeMs ?? 0) < DAY) ? [pid] : [];
  });
}

export function runningPids(dir: string): number[] {
  return livePids(path.join(dir, 'sessions'));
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
  const inside = (folder: string): string[] => listNames(folder).map((name) => path.join(folder, name));
  return newest(
    inside(path.join(dir, 'projects'))
      .flatMap(inside)
      .filter((file) => file.endsWith('.jsonl')),
  );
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
