// Which conflicts the words after `--ours` or `--theirs` stand for.
import { splitId } from '../claude/plugins.js';
import type { EntryName } from '../contents/entry.js';
import { failure } from '../system/failure.js';
import { didYouMean } from '../system/suggest.js';
import { someOf, unique } from '../system/text.js';

export interface Settlement {
  side: 'ours' | 'theirs';
  /** With none, every conflict. */
  entries: string[];
}

/** Its name, a folder or key that it lies in, or either of those after its kind and a colon. */
function means(typed: string, { kind, name }: { kind: string; name: string }): boolean {
  const word = typed.replace(new RegExp(`^${kind}s?:`), '').replace(/^\.\/|\/$/g, '');
  const isShortId = kind === 'plugin' && splitId(name).name === word;
  return name === word || isShortId || name.startsWith(word + (kind === 'file' ? '/' : '.'));
}

export function isNamedBy({ entries }: Settlement, entry: { kind: string; name: string }): boolean {
  return entries.some((typed) => means(typed, entry));
}

/** One that is settled already is no mistake. */
export function checkNames({ entries }: Settlement, profile: string, known: EntryName[], open: EntryName[]): void {
  const unknown = entries.find((typed) => ![...open, ...known].some((entry) => means(typed, entry)));
  if (unknown === undefined) return;
  const names = unique(open.map(({ name }) => name));
  throw failure(
    'unknown_entry',
    `The sources of ${profile} have no entry ${unknown}.${didYouMean(unknown, names)}`,
    names.length > 0 ? `In conflict: ${someOf(names)}` : `See how it stands with: ccp sync ${profile} --dry-run`,
  );
}
