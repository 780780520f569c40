import { usageFailure } from './failure.js';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: Record<string, number> = { s: 1000, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };

export function parseAge(text: string): number {
  if (text === '0') return 0;
  const [, amount, unit = ''] = /^(\d+) ?([smhdw])$/.exec(text.trim()) ?? [];
  if (!amount)
    throw usageFailure(`"${text}" is not an age.`, 'Give a number and s, m (minutes), h, d or w, as in 30d.');
  return Number(amount) * UNITS[unit]!;
}

export function ageOf(time: number | string): number {
  return Date.now() - (typeof time === 'string' ? Date.parse(time) : time);
}

export function timeAgo(time: number | string): string {
  const age = ageOf(time);
  const unit = ['d', 'h', 'm'].find((name) => age >= UNITS[name]!);
  return unit ? `${Math.floor(age / UNITS[unit]!)}${unit} ago` : 'just now';
}
