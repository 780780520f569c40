// What a change came to in one profile, as `--json` and the library give it.
import type { Outcome } from '../contents/change.js';
import { describeChange, type ShownChange } from '../contents/shown.js';
import type { Problem } from '../system/failure.js';

export function problemsOf({ refusal, failed }: Pick<Outcome, 'refusal' | 'failed'>): Problem[] {
  const problems = failed.map(({ code, message, hint, ...change }) => ({
    code,
    message: `Could not ${describeChange(change)}: ${message}`,
    hint,
  }));
  return refusal ? [refusal] : problems;
}

export interface ChangeReport {
  profile: string;
  changes: ShownChange[];
  errors: Problem[];
}

export function changeReport({ profile, changes, refusal, failed }: Outcome): ChangeReport {
  const errors = refusal ? [refusal] : failed.map(({ code, message, hint }) => ({ code, message, hint }));
  return { profile, changes, errors };
}
