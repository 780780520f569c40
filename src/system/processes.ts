import fs from 'node:fs';
import type { Env } from './context.js';
import { errorCode } from './failure.js';

/** A process id is used again, and means nothing in another container, so it comes with what tells those apart. */
export interface ProcessMark {
  pid: number;
  /** Start time in clock ticks, where there is a /proc. */
  start?: string;
  /** The pid namespace, where there is a /proc. */
  namespace?: string;
}

function fromProc<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function status(pid: number): { state?: string; start?: string } | undefined {
  const text = fromProc(() => fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  const fields = text?.slice(text.lastIndexOf(')') + 2).split(' ');
  return fields && { state: fields[0], start: fields[19] };
}

export function thisProcess(): ProcessMark {
  const namespace = fromProc(() => fs.readlinkSync('/proc/self/ns/pid'))?.replace(/\D/g, '');
  return { pid: process.pid, start: status(process.pid)?.start, namespace };
}

/** A process in another container can't be seen from here, so `ifUnseen` decides. */
export function isAlive({ pid, start, namespace }: ProcessMark, ifUnseen: boolean, inspect = status): boolean {
  if (namespace && namespace !== thisProcess().namespace) return ifUnseen;
  if (!Number.isInteger(pid) || pid <= 0) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (errorCode(error) !== 'EPERM') return false;
  }
  const found = inspect(pid);
  return !found || (found.state !== 'Z' && (!start || start === found.start));
}

/** The environment that a process of this user started with, where there is a /proc. */
export function environmentOf(pid: number): Env | undefined {
  const entries = fromProc(() => fs.readFileSync(`/proc/${pid}/environ`, 'utf8'))?.split('\0');
  return entries && (Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s, 2))) as Env);
}

/** The same as one text, which is all that macOS gives. */
export function environmentText(pid: number, platform: NodeJS.Platform): string | undefined {
  if (platform !== 'darwin') return fromProc(() => fs.readFileSync(`/proc/${pid}/environ`, 'utf8'));
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  return spawnSync('/bin/ps', ['-Eww', '-o', 'command=', '-p', String(pid)], { encoding: 'utf8' }).stdout || undefined;
}
