// Files named after the process that made them, so that others can tell when it is gone.
import path from 'node:path';
import { linkStat } from './files.js';
import { isAlive, thisProcess } from './processes.js';
import { ageOf } from './time.js';

export function ownedName(): string {
  const { pid, start = '', namespace = '' } = thisProcess();
  return [pid, start, namespace, Math.random().toString(36).slice(2)].join('-');
}

/** An owner in another container can't be seen, and is given `patience` from the file's last change. */
export function isAbandoned(file: string, patience: number): boolean {
  const [pid, start, namespace] = path.basename(file).split('-');
  const isRecent = ageOf(linkStat(file)?.mtimeMs ?? 0) < patience;
  return !isAlive({ pid: Number(pid), start, namespace }, isRecent);
}
