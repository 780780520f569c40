// Changes, in words.
import type { Outcome } from '../contents/change.js';
import { describeChange, type ShownChange } from '../contents/shown.js';
import type { Problem } from '../system/failure.js';
import { unique } from '../system/text.js';

export const valueText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** As in "replace setting model: haiku → opus". */
export function changeLine(change: ShownChange): string {
  const values =
    change.kind === 'file'
      ? []
      : unique([change.before, change.after].filter((value) => value !== undefined).map(valueText));
  return describeChange(change) + (values.length > 0 ? `: ${values.join(' → ')}` : '');
}

export function problemsOf({ refusal, failed }: Pick<Outcome, 'refusal' | 'failed'>): Problem[] {
  const problems = failed.map(({ code, message, hint, ...change }) => ({
    code,
    message: `Could not ${describeChange(change)}: ${message}`,
    hint,
  }));
  return refusal ? [refusal] : problems;
}
