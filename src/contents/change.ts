// The one way in which an existing profile changes: plan, check, record, write.
import os from 'node:os';
import { setImmediate as breathe } from 'node:timers/promises';
import pMap from 'p-map';
import { withProfileLocks } from '../profile/changes.js';
import { fromRecord, type Profile, profileId, requireDirectory, requireRecordAt } from '../profile/profile.js';
import { liveRecords, readTrashed } from '../profile/store.js';
import { errorCode, failure, type Problem, toProblem, unlessFailing } from '../system/failure.js';
import { interruptible } from '../system/interrupts.js';
import { someOf } from '../system/text.js';
import type { Command, Task } from './command.js';
import { diff, isSame } from './diff.js';
import { type Change, type EntryName, sideOf } from './entry.js';
import { judgeChanges } from './judge.js';
import type { Writing } from './kind.js';
import { KINDS } from './kinds/index.js';
import { followOwner } from './kinds/sign-in.js';
import { linkGuard } from './linked.js';
import { readAffected, Recording } from './recording.js';
import { describeChange, showChange, type ShownChange } from './shown.js';
import { inOrder, type Step, stepsOf } from './steps.js';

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

interface Job {
  profile: Profile;
  changes: Change[];
  outcome: Outcome;
}

/** More than the cores, since a native call also waits on git and the network. */
const CONCURRENCY = Math.max(4, os.availableParallelism());

const isNeeded = ({ kind, before, after, task }: Change): boolean => Boolean(task) || !isSame(kind, before, after);

const nameOf = ({ kind, name }: EntryName): string => `${kind} ${name}`;

/** One that has just gone to the trash keeps its directory, so the change is finished there. */
function asItIsNow({ context: { store }, isRecorded }: Command, profile: Profile): Profile {
  const { record } = profile;
  if (!record || !isRecorded) return profile;
  const now = unlessFailing(() => requireRecordAt(store, record)) ?? readTrashed(store, record.id);
  return fromRecord(now && now.trashed?.reason !== 'deleting' ? now : requireRecordAt(store, record));
}

function planJobs(command: Command, profiles: Profile[], plan: Plan, { isEachAlone }: ChangeOptions): Job[] {
  const guard = linkGuard(command.context, profiles);
  return profiles.map((given) => {
    const outcome: Outcome = { profile: given.name, changes: [], unchanged: [], failed: [] };
    try {
      const profile = requireDirectory(asItIsNow(command, given));
      const planned = plan(profile);
      const changes = planned.filter(isNeeded);
      guard(profile, changes);
      for (const change of changes) KINDS[change.kind].check?.(command.context, profile, change);
      const needed = new Set(changes);
      outcome.unchanged = planned.filter((change) => !needed.has(change)).map(showChange);
      return { profile, changes, outcome };
    } catch (error) {
      if (!isEachAlone) throw error;
      return { profile: given, changes: [], outcome: { ...outcome, refusal: toProblem(error) } };
    }
  });
}

/** A write that fails half-way is taken back, so that its entry is old or new. */
async function putBack(writing: Writing, change: Change): Promise<void> {
  const now = readAffected(writing.context, writing.profile, [change], () => false);
  const [back] = diff(now, sideOf([change], 'before'));
  if (back && !['file', 'setting'].includes(back.kind))
    await KINDS[back.kind].write({ ...writing, from: writing.backup.folder }, [back]);
}

function tasksOf(command: Command, { profile, changes, outcome }: Job, begun: Writing, tried: Set<Change>): Task[] {
  const write = async (batch: Step['writes'][number]): Promise<boolean> => {
    // A signal's handler runs only between turns of the event loop.
    await breathe();
    if (begun.signal.aborted) return false;
    for (const change of batch) tried.add(change);
    const writing = (): Writing =>
      batch[0].kind === 'file' ? begun : { ...begun, profile: asItIsNow(command, profile) };
    try {
      await KINDS[batch[0].kind].write(writing(), batch);
      return true;
    } catch (error) {
      outcome.failed.push(...batch.map((change) => ({ ...showChange(change), ...toProblem(error) })));
      if (errorCode(error) !== 'cannot_undo') await putBack(writing(), batch[0]).catch(toProblem);
      return false;
    }
  };
  return stepsOf(changes).map(({ title, writes }) => ({
    title,
    run: async () => (await pMap(writes, write, { concurrency: 1 })).every(Boolean),
  }));
}

function interruption(signal: AbortSignal, jobs: Job[]): Error {
  const lines = jobs.flatMap(({ outcome, changes }) => {
    const done = new Set(outcome.changes.map(nameOf));
    const rest = changes.filter((change) => !done.has(nameOf(change))).map(showChange);
    const list = (label: string, items: ShownChange[]): string[] =>
      items.length > 0 ? [`${outcome.profile}, ${label}: ${someOf(items.map(describeChange))}`] : [];
    return [...list('done', outcome.changes), ...list('not done', rest)];
  });
  const hint = 'Run the same command to finish, or take it back with: ccp undo';
  return Object.assign(signal.reason as Error, {
    message: ['Interrupted. Each entry is old or new.', ...lines].join('\n'),
    hint,
  });
}

async function carryOut(command: Command, jobs: Job[], signal: AbortSignal): Promise<void> {
  const { context, recordings } = command;
  const tried = new Set<Change>();
  const lists = jobs.map((job) => {
    const { profile, changes } = job;
    const recording = recordings.get(profile.dir) ?? new Recording(command, profile);
    recordings.set(profile.dir, recording);
    const writing = {
      context,
      profile,
      backup: recording.backup,
      from: command.undoes?.get(profile.dir),
      signal,
      failed: job.outcome.failed,
    };
    recording.begin(writing, changes);
    return { title: profile.name, tasks: tasksOf(command, job, writing, tried) };
  });
  await command.runTasks(lists, CONCURRENCY);

  for (const { profile, changes, outcome } of jobs) {
    const recording = recordings.get(profile.dir)!;
    const done = inOrder(recording.finish(asItIsNow(command, profile)));
    const settled = new Set([...done, ...outcome.failed].map(nameOf));
    outcome.changes = done.map(showChange);
    outcome.unchanged.push(
      ...changes.filter((change) => tried.has(change) && !settled.has(nameOf(change))).map(showChange),
    );
    outcome.backup = recording.location;
  }
  if (signal.aborted) throw command.isRecorded ? interruption(signal, jobs) : signal.reason;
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

/** What `changeProfiles` would do. */
export function previewChanges(
  command: Command,
  profiles: Profile[],
  plan: Plan,
  options: ChangeOptions = {},
): Outcome[] {
  return planJobs(command, profiles, plan, options).map(({ changes, outcome }) => ({
    ...outcome,
    changes: inOrder(changes).map(showChange),
  }));
}

export async function changeProfiles(
  command: Command,
  profiles: Profile[],
  plan: Plan,
  options: ChangeOptions = {},
): Promise<Outcome[]> {
  const { context } = command;
  const jobs: Job[] = [];
  const outcomes = await withProfileLocks(
    context.store,
    command.isRecorded ? profiles.map(profileId) : [],
    async () => {
      const all = planJobs(command, profiles, plan, options);
      jobs.push(...all.filter(({ changes }) => changes.length > 0));
      if (!command.undoes) await judgeChanges(context, jobs, options);
      if (jobs.length > 0) options.beforeWriting?.();
      if (jobs.length > 0) await interruptible((signal) => carryOut(command, jobs, signal));
      return all.map(({ outcome }) => outcome);
    },
  );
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
