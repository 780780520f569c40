// The one way in which an existing profile changes: plan, check, record, write.
import { fromRecord, type Profile, requireDirectory } from '../profile/profile.js';
import { liveRecords } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { failure, type Problem, toProblem } from '../system/failure.js';
import { interruptible } from '../system/interrupts.js';
import { asItIsNow, carryOut, type Job } from './carry-out.js';
import { type Command, withLocked } from './command.js';
import { isSame } from './diff.js';
import type { Change } from './entry.js';
import { judgeChanges } from './judge.js';
import { KINDS } from './kinds/index.js';
import { followOwner } from './kinds/sign-in.js';
import { linkGuard } from './linked.js';
import { showChange, type ShownChange } from './shown.js';

export interface Outcome {
  profile: string;
  changes: ShownChange[];
  /** What was already as it should be. */
  unchanged: ShownChange[];
  failed: (ShownChange & Problem)[];
  /** Why nothing was tried. */
  refusal?: Problem;
  backup?: string;
}

export interface ChangeOptions {
  /** A refusal stops only its own profile. */
  isEachAlone?: boolean;
  /** Names new settings in Claude's verdict on them. */
  source?: string;
  /** Also refuse a setting that Claude would drop without a word. */
  isStrict?: boolean;
  /** Called once all checks have passed. */
  beforeWriting?: () => void;
}

/** Runs under the profile's lock, so what it reads is still so when it is written. */
export type Plan = (profile: Profile) => Change[];

export const isNeeded = ({ kind, before, after, task }: Change): boolean =>
  Boolean(task) || !isSame(kind, before, after);

/** For a command that names these profiles. It throws if some changes can't be made in one of them. */
export function changeChecker(context: Context, named: Profile[]): (profile: Profile, changes: Change[]) => void {
  const guard = linkGuard(context, named);
  return (profile, changes) => {
    guard(profile, changes);
    for (const change of changes) KINDS[change.kind].check?.(context, profile, change);
  };
}

function planJobs(command: Command, profiles: Profile[], plan: Plan, { isEachAlone }: ChangeOptions): Job[] {
  const check = changeChecker(command.context, profiles);
  return profiles.map((given) => {
    const outcome: Outcome = { profile: given.name, changes: [], unchanged: [], failed: [] };
    try {
      const profile = requireDirectory(asItIsNow(command, given));
      const planned = plan(profile);
      const changes = planned.filter(isNeeded);
      check(profile, changes);
      const needed = new Set(changes);
      outcome.unchanged = planned.filter((change) => !needed.has(change)).map(showChange);
      return { profile, changes, outcome };
    } catch (error) {
      if (!isEachAlone) throw error;
      return { profile: given, changes: [], outcome: { ...outcome, refusal: toProblem(error) } };
    }
  });
}

/** A sign-in in settings is shared by copy, so the copies follow. One that can't is refused at its next launch. */
async function bringBorrowersAlong(command: Command, named: Profile[], jobs: Job[]): Promise<void> {
  const owners = jobs
    .filter(({ outcome }) => outcome.changes.some(({ kind }) => kind === 'sign-in'))
    .map(({ profile }) => profile.dir);
  const borrowers = (owners.length > 0 && command.isRecorded ? liveRecords(command.context.store).records : [])
    .filter(({ dir, shares }) => owners.includes(shares?.login ?? '') && !named.some((profile) => profile.dir === dir))
    .map(fromRecord);
  if (borrowers.length > 0) await changeProfiles(command, borrowers, followOwner, { isEachAlone: true });
}

export async function changeProfiles(
  command: Command,
  profiles: Profile[],
  plan: Plan,
  options: ChangeOptions = {},
): Promise<Outcome[]> {
  const { context } = command;
  const jobs: Job[] = [];
  const outcomes = await withLocked(command, profiles, async () => {
    const all = planJobs(command, profiles, plan, options);
    jobs.push(...all.filter(({ changes }) => changes.length > 0));
    if (!command.undoes) await judgeChanges(context, jobs, options);
    if (jobs.length > 0) options.beforeWriting?.();
    if (jobs.length > 0) await interruptible((signal) => carryOut(command, jobs, signal));
    return all.map(({ outcome }) => outcome);
  });
  await bringBorrowersAlong(command, profiles, jobs);
  return outcomes;
}

/** For a change that has no use for half a success: the first failure is thrown. */
export async function changeOrFail(command: Command, profiles: Profile[], plan: Plan): Promise<Outcome[]> {
  const outcomes = await changeProfiles(command, profiles, plan);
  const [first] = outcomes.flatMap(({ failed }) => failed);
  if (first) throw failure(first.code, first.message, first.hint);
  return outcomes;
}
