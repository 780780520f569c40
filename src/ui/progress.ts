// Runs a job in several profiles at once.
import os from 'node:os';
import pMap from 'p-map';
import { type Job, type Outcome, runJob } from '../install/job.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { printable } from '../system/text.js';
import { isStyled } from './output.js';

/** More than the cores, since a native call also waits on git and the network. */
const concurrency = Math.max(4, os.availableParallelism());

export interface Task<T> {
  title: string;
  run: (tell: (progress: string) => void) => Promise<T>;
}

/** Spinners appear on a terminal only, and leave nothing behind. */
export async function withProgress<T>(tasks: Task<T>[]): Promise<T[]> {
  if (!isStyled(2)) return pMap(tasks, ({ run }) => run(() => {}), { concurrency });
  const { Listr, ListrLogger, ProcessOutput } = await import('listr2');
  const logger = new ListrLogger({ processOutput: new ProcessOutput(process.stderr, process.stderr) });
  const results: T[] = [];
  const list = new Listr(
    tasks.map(({ title, run }, index) => ({
      title: printable(title),
      task: async (_context, task) => {
        results[index] = await run((progress) => (task.title = printable(`${title}: ${progress}`)));
      },
    })),
    {
      concurrent: concurrency,
      registerSignalListeners: false,
      forceTTY: true,
      rendererOptions: { logger, clearOutput: true },
    },
  );
  await list.run();
  return results;
}

export function runInProfiles(context: Context, profiles: Profile[], job: Job): Promise<Outcome[]> {
  return withProgress(
    profiles.map((profile) => ({ title: profile.name, run: (tell) => runJob(context, profile, job, tell) })),
  );
}
