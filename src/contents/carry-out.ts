// Records and writes changes that have passed their checks.
import os from 'node:os';
import { setImmediate as breathe } from 'node:timers/promises';
import pMap from 'p-map';
import { fromRecord, requireRecordAt, type Profile } from '../profile/profile.js';
import { readTrashed } from '../profile/store.js';
import { errorCode, toProblem, unlessFailing } from '../system/failure.js';
import { toTheEnd } from '../system/interrupts.js';
import { someOf } from '../system/text.js';
import type { Outcome } from './change.js';
import type { Command, Task } from './command.js';
import { diff } from './diff.js';
import { isAtomic, isFile, nameOf, sideOf, type Change } from './entry.js';
import type { Writing } from './kind.js';
import { KINDS } from './kinds/index.js';
import { readAffected, Recording } from './recording.js';
import { describeChange, showChange, type ShownChange } from './shown.js';
import { inOrder, stepsOf, type Step } from './steps.js';

export interface Job {
  profile: Profile;
  changes: Change[];
  outcome: Outcome;
}

/** More than the cores, since a native call also waits on git and the network. */
const CONCURRENCY = Math.max(4, os.availableParallelism());

/** One that has just gone to the trash keeps its directory, so the change is finished there. */
export function asItIsNow({ context: { store }, isRecorded }: Command, profile: Profile): Profile {
  const { record } = profile;
  if (!record || !isRecorded) return profile;
  const now = unlessFailing(() => requireRecordAt(store, record)) ?? readTrashed(store, record.id);
  return fromRecord(now && now.trashed?.reason !== 'deleting' ? now : requireRecordAt(store, record));
}

/** A write that fails half-way is taken back, so that its entry is old or new. */
async function putBack(writing: Writing, change: Change): Promise<void> {
  const now = readAffected(writing.context, writing.profile, [change], () => false);
  const [back] = diff(now, sideOf([change], 'before'));
  if (back && !isAtomic(back)) await KINDS[back.kind].write({ ...writing, from: writing.backup.folder }, [back]);
}

function tasksOf(command: Command, { profile, changes, outcome }: Job, begun: Writing, tried: Set<Change>): Task[] {
  const write = async (batch: Step['writes'][number]): Promise<boolean> => {
    // A signal's handler runs only between turns of the event loop.
    await breathe();
    if (begun.signal.aborted) return false;
    for (const change of batch) tried.add(change);
    const writing = (): Writing => (isFile(batch[0]) ? begun : { ...begun, profile: asItIsNow(command, profile) });
    try {
      await KINDS[batch[0].kind].write(writing(), batch);
      return true;
    } catch (error) {
      outcome.failed.push(...batch.map((change) => ({ ...showChange(change), ...toProblem(error) })));
      if (errorCode(error) !== 'cannot_undo') await toTheEnd(() => putBack(writing(), batch[0])).catch(toProblem);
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

export async function carryOut(command: Command, jobs: Job[], signal: AbortSignal): Promise<void> {
  const { context, recordings, move } = command;
  const tried = new Set<Change>();
  const isTaking = ({ profile }: Job): number => Number(profile.dir === move?.to.dir);
  const lists = jobs
    .toSorted((a, b) => isTaking(b) - isTaking(a))
    .map((job) => {
      const { profile, changes } = job;
      const recording = recordings.get(profile.dir) ?? new Recording(command, profile);
      recordings.set(profile.dir, recording);
      const writing = {
        context,
        profile,
        backup: recording.backup,
        from: command.undoes?.get(profile.dir),
        counterpart: isTaking(job) ? move?.from : move?.to,
        signal,
        failed: job.outcome.failed,
      };
      recording.begin(writing, changes);
      return { title: profile.name, tasks: tasksOf(command, job, writing, tried) };
    });
  await command.runTasks(lists, move ? 1 : CONCURRENCY);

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
