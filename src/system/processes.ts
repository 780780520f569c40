import fs from 'node:fs';
import type { Env } from './context.js';
import { errorCode, unlessFailing } from './failure.js';
import { HOUR, MINUTE } from './time.js';

/** A process id is used again, and means nothing in another container, so it comes with what tells those apart. */
export interface ProcessMark {
  pid: number;
  /** Its start in clock ticks, where there is a /proc. Elsewhere, a time. */
  start?: string;
  /** The pid namespace, where there is a /proc. */
  namespace?: string;
}

/** `ps` gives whole seconds. */
const SLACK = 2000;

function status(pid: number): { state?: string; start?: string } | undefined {
  const text = unlessFailing(() => fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  const fields = text?.slice(text.lastIndexOf(')') + 2).split(' ');
  return fields && { state: fields[0], start: fields[19] };
}

export function thisProcess(): ProcessMark {
  const namespace = unlessFailing(() => fs.readlinkSync('/proc/self/ns/pid'))?.replace(/\D/g, '');
  return { pid: process.pid, start: status(process.pid)?.start ?? aliveAt(Date.now()), namespace };
}

/** In place of a start time: a process of that id which began after this moment is another. */
export const aliveAt = (time: number): string => `@${Math.ceil(time)}`;

function ps(...args: string[]): string | undefined {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const env = { PATH: `${process.env.PATH ?? ''}:/bin`, LC_ALL: 'C', TZ: 'UTC' };
  return spawnSync('ps', args, { encoding: 'utf8', env }).stdout?.trim() || undefined;
}

/** Where there is no /proc. `start` is `aliveAt`, or a date as `ps` prints it. In doubt, it is the same process. */
function isSameByPs(pid: number, start: string): boolean {
  const [, state, date] = /^(\S+)\s+(.*)/.exec(ps('-o', 'stat=', '-o', 'lstart=', '-p', String(pid)) ?? '') ?? [];
  if (state?.startsWith('Z')) return false;
  const began = Date.parse(`${date} UTC`);
  if (start.startsWith('@')) return !(began > Number(start.slice(1)) + SLACK);
  // The date may be in any time zone.
  const apart = Math.abs(began - Date.parse(`${start} UTC`));
  return !(apart > 15 * HOUR || (apart + SLACK) % (15 * MINUTE) > 2 * SLACK);
}

/** A process in another container can't be seen from here, so `ifUnseen` decides. */
export function isAlive({ pid, start, namespace }: ProcessMark, ifUnseen: boolean): boolean {
  if (namespace && namespace !== thisProcess().namespace) return ifUnseen;
  if (!Number.isInteger(pid) || pid <= 0) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (errorCode(error) !== 'EPERM') return false;
  }
  if (start && !/^\d+$/.test(start)) return process.platform === 'win32' || isSameByPs(pid, start);
  const found = status(pid);
  return !found || (found.state !== 'Z' && (!start || start === found.start));
}

/** The environment that a process of this user started with, where there is a /proc. */
export function environmentOf(pid: number): Env | undefined {
  const entries = unlessFailing(() => fs.readFileSync(`/proc/${pid}/environ`, 'utf8'))?.split('\0');
  return entries && (Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s, 2))) as Env);
}

/** The same as one text, which is all that macOS gives. */
export function environmentText(pid: number, platform: NodeJS.Platform): string | undefined {
  if (platform !== 'darwin') return unlessFailing(() => fs.readFileSync(`/proc/${pid}/environ`, 'utf8'));
  return ps('-Eww', '-o', 'command=', '-p', String(pid));
}
