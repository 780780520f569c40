import { distance } from 'fastest-levenshtein';

/** The candidate that `typed` is most likely a slip for. */
export function nearest(typed: string, candidates: readonly string[]): string | undefined {
  const wanted = typed.toLowerCase();
  const allowed = Math.max(2, wanted.length / 3);
  const [best] = candidates
    .map((candidate) => ({ candidate, edits: distance(wanted, candidate.toLowerCase()) }))
    .filter(({ candidate, edits }) => edits <= allowed || (wanted.length > 2 && candidate.includes(wanted)))
    .sort((a, b) => a.edits - b.edits);
  return best?.candidate;
}

/** " Did you mean x?", or nothing. */
export function didYouMean(typed: string, candidates: readonly string[]): string {
  const guess = nearest(typed, candidates);
  return guess ? ` Did you mean ${guess}?` : '';
}
