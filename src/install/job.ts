// A series of native commands in one profile, where one failure does not stop the rest.
import type { Claude } from '../claude/native.js';
import { readSettings } from '../claude/settings-file.js';
import { readStateKeys } from '../claude/state.js';
import { claudeIn } from '../launch/claude-in.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { type Problem, toProblem } from '../system/failure.js';

export interface Outcome {
  profile: string;
  results: string[];
  errors: Problem[];
}

export interface Workplace {
  profile: Profile;
  claude: Claude;
}

/** Runs one piece of work and records what it says it did, or its failure. Resolves to whether it worked. */
type Attempt = (work: () => Promise<string>) => Promise<boolean>;

export type Job = (place: Workplace, attempt: Attempt) => Promise<void>;

/** The job that does `work` for each item. */
export function eachOf<T>(items: T[], work: (place: Workplace, item: T) => Promise<string>): Job {
  return async (place, attempt) => {
    for (const item of items) await attempt(() => work(place, item));
  };
}

export async function runJob(
  context: Context,
  profile: Profile,
  job: Job,
  onResult?: (result: string) => void,
): Promise<Outcome> {
  const outcome: Outcome = { profile: profile.name, results: [], errors: [] };
  const record = (error: unknown): false => {
    outcome.errors.push(toProblem(error));
    return false;
  };
  const attempt: Attempt = (work) =>
    work().then((result) => {
      outcome.results.push(result);
      onResult?.(result);
      return true;
    }, record);
  try {
    // Claude is not let near a damaged file, which it might replace.
    readStateKeys(profile, []);
    readSettings(profile.dir);
    await job({ profile, claude: claudeIn(context, profile) }, attempt);
  } catch (error) {
    record(error);
  }
  return outcome;
}
