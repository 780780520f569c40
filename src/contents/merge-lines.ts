// Joins two edits of one text.
import { diff3Merge } from 'node-diff3';
import { decode } from '../system/files.js';

/** Past this, comparing would take seconds. */
const MOST_LINES = 5000;

const linesOf = (text: string): string[] => text.replace(/\r?\n$/, '').split(/\r?\n/);

/** Undefined where the edits overlap. The result is UTF-8, with our line endings. */
export function mergeLines(base: string, ours: Buffer, theirs: Buffer): Buffer | undefined {
  const texts = [decode(ours), base, decode(theirs)] as const;
  const [a, original, b] = texts.map(linesOf) as [string[], string[], string[]];
  if (texts.some((text) => /[\0\ufffd]/.test(text)) || Math.max(a.length, original.length, b.length) > MOST_LINES)
    return undefined;
  const regions = diff3Merge(a, original, b);
  const ending = /\r?\n/.exec(texts[0])?.[0] ?? '\n';
  return regions.every(({ ok }) => ok)
    ? Buffer.from(regions.flatMap(({ ok }) => ok!).join(ending) + ending)
    : undefined;
}
