// Takes one command back. If that is cut short or fails, the command is still the last one, and this can be run again.
import { profileWithId } from '../profile/profile.js';
import { refuseRunning } from '../profile/running.js';
import type { Context } from '../system/context.js';
import type { Problem } from '../system/failure.js';
import { changeProfiles, type Outcome, type Plan } from './change.js';
import type { Command } from './command.js';
import { keyOf } from './entry.js';
import { readRecord, saveRecord, type Recorded } from './journal.js';
import { planUndo, type Left, type UndoPlan } from './undo-plan.js';

export interface TakenBack extends Pick<Outcome, 'profile' | 'changes' | 'failed'> {
  left: Left[];
  /** Where the earlier state of what is left can be found. */
  backup?: string;
}

function takenBack({ profile, changes, unchanged, failed }: Outcome, plan: UndoPlan, folder: string): TakenBack {
  const isHopeless = ({ code }: Problem): boolean => code === 'cannot_undo';
  const left = [
    ...plan.left,
    ...failed.filter(isHopeless).map(({ action, kind, name, message }) => ({ action, kind, name, why: message })),
    ...unchanged.map((change) => ({
      ...change,
      why: change.kind === 'setting' ? 'it is part of the sign-in now.' : 'it stayed as it was.',
    })),
  ];
  return {
    profile,
    changes,
    left,
    failed: failed.filter((one) => !isHopeless(one)),
    backup: left.length > 0 ? folder : undefined,
  };
}

/** A move is taken back by a move the other way. */
function moveBack(context: Context, { record }: Recorded): Command['move'] {
  const [from, to] = record.move ? [record.move.to, record.move.from].map((id) => profileWithId(context, id)) : [];
  if (!from || !to) return undefined;
  [from, to].forEach(refuseRunning);
  return { from, to };
}

export async function takeBack(command: Command, records: Recorded[]): Promise<TakenBack[]> {
  const move = moveBack(command.context, records[0]!);
  const undoes = new Map(records.map(({ profile, folder }) => [profile.dir, folder]));
  const plans = new Map<string, UndoPlan>();
  const plan: Plan = (profile) => {
    // Another undo may have come first.
    const record = readRecord(undoes.get(profile.dir)!);
    plans.set(
      profile.dir,
      record && record.state !== 'undone' ? planUndo(command.context, profile, record) : { changes: [], left: [] },
    );
    return plans.get(profile.dir)!.changes;
  };

  // Should this be killed, the next undo must take an entry that is half-way back for the command's own.
  let marked: Recorded[] = [];
  const beforeWriting = (): void => {
    marked = records.filter(({ profile }) => plans.get(profile.dir)!.changes.length > 0);
    for (const { profile, folder, record } of marked) {
      const keys = new Set(plans.get(profile.dir)!.changes.map(keyOf));
      saveRecord(folder, {
        ...record,
        state: 'unfinished',
        changes: record.changes.filter((change) => keys.has(keyOf(change))),
      });
    }
  };
  const profiles = records.map(({ profile }) => profile);
  const outcomes = await changeProfiles({ ...command, undoes, move }, profiles, plan, { beforeWriting }).catch(
    (error: unknown) => {
      for (const { folder, record } of marked) saveRecord(folder, record);
      throw error;
    },
  );

  return records.map(({ profile, folder, record }, at) => {
    const result = takenBack(outcomes[at]!, plans.get(profile.dir)!, folder);
    saveRecord(folder, result.failed.length > 0 ? record : { ...record, state: 'undone' });
    return result;
  });
}
