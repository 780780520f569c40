// Claude's status line: one shell command, which gets JSON on standard input.
import { asObject, asString, pick, tryParse, type JsonObject } from '../system/json.js';
import { shellWord } from '../system/text.js';
import type { Settings } from './settings.js';

/**
 * The user's own command stays as it is, on lines of its own, so it runs whatever becomes of ccp and a clone can still
 * rebase it. Claude shows nothing of a command that fails, hence the last `:`.
 */
const AROUND = [
  'ccp_input=$(cat); printf %s "$ccp_input" | ',
  ` 2>/dev/null; printf '%s\\n' "$ccp_input" | { :\n`,
  '\n\n}; :',
] as const;

function takeApart(settings: Settings): { shim?: string; own?: string } {
  const command = asString(asObject(settings.statusLine).command) ?? '';
  const [start, middle, end] = AROUND;
  const at = command.indexOf(middle);
  if (!command.startsWith(start) || at < 0 || !command.endsWith(end)) return { own: command };
  const shim = command.slice(start.length, at).replace(/'\\''|'/g, (quote) => (quote === "'" ? '' : "'"));
  return { shim, own: command.slice(at + middle.length, -end.length) };
}

/** The program that prints ccp's line, if the settings have one. */
export const statusShimOf = (settings: Settings): string | undefined => takeApart(settings).shim;

/** The same settings with that program before the user's own line, or without one. */
export function withStatusShim(settings: Settings, shim: string | undefined): Settings {
  const { shim: present, own } = takeApart(settings);
  if (present === shim) return settings;
  const command = shim ? AROUND[0] + shellWord(shim) + AROUND[1] + own + AROUND[2] : own;
  const statusLine = { type: 'command', ...asObject(settings.statusLine), command };
  const isNone = !command && Object.keys(statusLine).length === 2;
  return isNone ? pick(settings, (key) => key !== 'statusLine') : { ...settings, statusLine };
}

export interface Allowance {
  usedPercentage: number;
  resetsAt: string;
}

export type Allowances = Partial<Record<'fiveHour' | 'sevenDay', Allowance>>;

/** A subscription's, once it has had a reply. */
export function allowancesIn(input: string): Allowances {
  const limits = asObject(asObject(tryParse(input)).rate_limits);
  const read = ({ used_percentage: used, resets_at: seconds }: JsonObject): Allowance | undefined => {
    const resetsAt = typeof seconds === 'number' ? (new Date(seconds * 1000).toJSON() as string | null) : null;
    return typeof used === 'number' && resetsAt ? { usedPercentage: Math.round(used * 10) / 10, resetsAt } : undefined;
  };
  return { fiveHour: read(asObject(limits.five_hour)), sevenDay: read(asObject(limits.seven_day)) };
}
