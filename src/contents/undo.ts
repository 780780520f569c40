// Taking a command back is a three-way merge: what it left is the base, and what it found is the other side.
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { changeProfiles, type Outcome, type Plan } from './change.js';
import type { Command } from './command.js';
import { isSame, mergeContents } from './diff.js';
import { type Change, type EntryName, keyOf, ofKind, sideOf } from './entry.js';
import { type JournalRecord, readRecord, type Recorded, saveRecord } from './journal.js';
import { SIGN_IN, signInToReturnTo, type SignInValue } from './kinds/sign-in.js';
import { isOpenEnded, readAffected } from './recording.js';
import { showChange, type ShownChange } from './shown.js';

export interface Left extends ShownChange {
  why: string;
}

export interface UndoPlan {
  changes: Change[];
  left: Left[];
}

const leave = (change: Change, why: string): Left => ({ ...showChange(change), why });

/** These are written in one step, so even a command that was killed left them old or new. */
const isAtomic = ({ kind }: EntryName): boolean => kind === 'setting' || kind === 'file';

export function planUndo(context: Context, profile: Profile, { changes, state, installed }: JournalRecord): UndoPlan {
  const [named, known] = [new Set(changes.map(keyOf)), new Set(installed)];
  const isStray = (entry: EntryName): boolean => Boolean(installed) && isOpenEnded(entry) && !known.has(keyOf(entry));
  const now = readAffected(context, profile, changes, isStray);
  const wasLeft = sideOf(changes, 'after');
  const base = state === 'done' ? wasLeft : [...wasLeft.filter(isAtomic), ...now.filter((entry) => !isAtomic(entry))];

  const left: Left[] = [];
  const wanted = sideOf(changes, 'before').map((entry) => {
    if (entry.kind !== 'sign-in') return entry;
    const [before, after] = [entry.value as SignInValue, ofKind<SignInValue>('sign-in', base)[0]!.value];
    const value = signInToReturnTo(before, after);
    if (!isSame('sign-in', before, value) && before.stored.length > 0)
      left.push(
        leave(
          { ...SIGN_IN, name: 'stored login', before: value, after: before },
          `a stored login does not come back. Run: ccp login ${profile.name}`,
        ),
      );
    return { ...entry, value };
  });
  const merged = mergeContents(base, now, wanted);
  const conflicts = merged.conflicts.filter((change) => named.has(keyOf(change)));
  left.push(...conflicts.map((change) => leave(change, 'it has changed since.')));
  return { changes: merged.changes, left };
}

/** Takes one command back. If that is cut short or fails, the command is still the last one, and this can be run again. */
export async function takeBack(
  command: Command,
  records: Recorded[],
): Promise<(Pick<Outcome, 'profile' | 'changes' | 'failed'> & { left: Left[] })[]> {
  const { context } = command;
  const byDir = new Map(records.map((recorded) => [recorded.profile.dir, recorded]));
  const plans = new Map<string, UndoPlan>();
  const plan: Plan = (profile) => {
    // Another undo may have come first.
    const record = readRecord(byDir.get(profile.dir)!.folder);
    const found = record && record.state !== 'undone' ? planUndo(context, profile, record) : { changes: [], left: [] };
    plans.set(profile.dir, found);
    return found.changes;
  };
  const beforeWriting = (): void => {
    for (const { profile, folder, record } of records) {
      const keys = new Set(plans.get(profile.dir)!.changes.map(keyOf));
      saveRecord(folder, {
        ...record,
        state: 'unfinished',
        changes: record.changes.filter((change) => keys.has(keyOf(change))),
      });
    }
  };
  const undoes = new Map(records.map(({ profile, folder }) => [profile.dir, folder]));
  const outcomes = await changeProfiles(
    { ...command, undoes },
    records.map(({ profile }) => profile),
    plan,
    { beforeWriting },
  );

  return outcomes.map(({ profile, changes, unchanged, failed: all }, at) => {
    const {
      profile: { dir },
      folder,
      record,
    } = records[at]!;
    const [hopeless, failed] = [
      all.filter(({ code }) => code === 'cannot_undo'),
      all.filter(({ code }) => code !== 'cannot_undo'),
    ];
    if (failed.length === 0) saveRecord(folder, { ...record, state: 'undone' });
    const left = [
      ...plans.get(dir)!.left,
      ...hopeless.map(({ action, kind, name, message }) => ({ action, kind, name, why: message })),
      ...unchanged.map((change) => ({ ...change, why: 'it is part of the sign-in now.' })),
    ];
    return { profile, changes, left, failed };
  });
}
