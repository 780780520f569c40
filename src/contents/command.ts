// One run of a command that changes profiles. `undo` takes back all that it did together.
import { randomBytes } from 'node:crypto';
import pMap from 'p-map';
import { withProfileLocks } from '../profile/changes.js';
import { profileId, type Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import type { Contents } from './entry.js';
import { Recording } from './recording.js';

export interface Task {
  title: string;
  /** Resolves to whether it went well. */
  run: () => Promise<boolean>;
}

/** Runs each list's tasks in order, and several lists at once. A caller brings its own in order to show progress. */
export type RunTasks = (lists: { title: string; tasks: Task[] }[], concurrency: number) => Promise<void>;

const runQuietly: RunTasks = async (lists, concurrency) => {
  await pMap(lists, ({ tasks }) => pMap(tasks, ({ run }) => run(), { concurrency: 1 }), { concurrency });
};

/** The same, telling of each step. */
export function runTelling(
  tell: (profile: string, step: string, state: 'started' | 'done' | 'failed') => void,
): RunTasks {
  const told = (profile: string, { title, run }: Task): Task => ({
    title,
    async run() {
      tell(profile, title, 'started');
      const isDone = await run();
      tell(profile, title, isDone ? 'done' : 'failed');
      return isDone;
    },
  });
  return (lists, concurrency) =>
    runQuietly(
      lists.map(({ title, tasks }) => ({ title, tasks: tasks.map((task) => told(title, task)) })),
      concurrency,
    );
}

export interface CommandOptions {
  runTasks?: RunTasks;
}

export interface Command {
  context: Context;
  id: string;
  /** As `undo` names it: without the profiles, and without any value. */
  words: string;
  runTasks: RunTasks;
  /** False for a profile that is still being made, which is whole or absent as it is. */
  isRecorded: boolean;
  /** A launch runs it unasked, and must not be kept waiting. */
  isAutomatic?: boolean;
  /** For `undo`: the backup to take each profile's old values from, by its directory. */
  undoes?: Map<string, string>;
  /** How entries were before Claude's own sign-in changed them, by the profile's directory. */
  earlier?: Map<string, Contents>;
  /** It moves history, which is given to one profile before it is taken from the other. */
  move?: { from: Profile; to: Profile };
  recordings: Map<string, Recording>;
}

export function beginCommand(context: Context, words: string, { runTasks = runQuietly }: CommandOptions = {}): Command {
  return { context, id: randomBytes(4).toString('hex'), words, runTasks, isRecorded: true, recordings: new Map() };
}

/** Runs `work` while no other command changes these profiles. */
export function withLocked<T>(command: Command, profiles: Profile[], work: () => T | Promise<T>): Promise<T> {
  const ids = command.isRecorded ? profiles.map(profileId) : [];
  return withProfileLocks(command.context.store, ids, work, command.isAutomatic ? 1000 : undefined);
}
