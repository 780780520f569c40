// How much of each account's plan is used, as Claude last told a status line.
import fs from 'node:fs';
import path from 'node:path';
import type { Account } from '../claude/account.js';
import { withoutModels, type SignIn } from '../claude/sign-in.js';
import type { Allowance, Allowances } from '../claude/status-line.js';
import { unlessFailing } from '../system/failure.js';
import { listNames } from '../system/files.js';
import { canonical, formatJson } from '../system/json.js';
import { fingerprint, groupBy } from '../system/text.js';
import { ageOf } from '../system/time.js';
import { FORMAT, readOwnFile } from './format.js';
import { noteFile, storePath } from './store.js';
import validate from './usage.schema.json?validator';

export type Usage = Allowances & { seenAt: string };
type Noted = Usage & { account: string };

/** The same in every profile on one account, and another once a profile has changed its sign-in. */
export function accountKey(account: Account | undefined, signIn: SignIn, holder: string): string {
  const { accountUuid, emailAddress, organizationUuid } = account?.identity ?? {};
  const who = accountUuid ?? emailAddress;
  return fingerprint(Buffer.from(canonical(who ? [who, organizationUuid] : [withoutModels(signIn), holder])));
}

const readNoted = (file: string): Noted | undefined => unlessFailing(() => readOwnFile<Noted>(file, validate, ''));

/** An idle conversation goes on reporting old figures. But use only grows until it resets, so the highest is the newest. */
function latest(all: (Allowance | undefined)[]): Allowance | undefined {
  const minuteOf = ({ resetsAt }: Allowance): number => Math.round(Date.parse(resetsAt) / 60_000);
  return all
    .flatMap((one) => (one && ageOf(one.resetsAt) < 0 ? [one] : []))
    .sort((a, b) => minuteOf(b) - minuteOf(a) || b.usedPercentage - a.usedPercentage)[0];
}

function combined(notes: Usage[]): Usage | undefined {
  const [fiveHour, sevenDay] = [latest(notes.map((one) => one.fiveHour)), latest(notes.map((one) => one.sevenDay))];
  const sources = notes.filter(
    (one) => (fiveHour && one.fiveHour === fiveHour) || (sevenDay && one.sevenDay === sevenDay),
  );
  const seenAt = sources
    .map((one) => one.seenAt)
    .sort()
    .at(-1);
  return seenAt ? { fiveHour, sevenDay, seenAt } : undefined;
}

/** Written plainly, since a status line has no time for more. A note that is cut short is only not shown. */
export function noteUsage(store: string, id: string, account: string, allowances: Allowances): void {
  const file = noteFile(store, 'usage', id);
  const old = readNoted(file);
  const usage = combined([
    { ...allowances, seenAt: new Date().toISOString() },
    ...(old?.account === account ? [old] : []),
  ]);
  if (!usage) return;
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  fs.writeFileSync(file, formatJson({ format: FORMAT, account, ...usage }), { mode: 0o600 });
}

/** By account key. What has reset since is left out. */
export function usageByAccount(store: string): Map<string, Usage | undefined> {
  const folder = storePath(store, 'cache', 'usage');
  const notes = listNames(folder).flatMap((name) => readNoted(path.join(folder, name)) ?? []);
  return new Map([...groupBy(notes, ({ account }) => account)].map(([account, same]) => [account, combined(same)]));
}
