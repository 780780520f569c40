// Pieces of a conversation as they may be printed: one short line, with no secret in it.
import { maskSecrets } from '../contents/secrets/text.js';

const LONGEST_EXCERPT = 200;
const BEFORE_MATCH = 30;
/** Enough around an excerpt to know a secret that its edge would cut. */
const MARGIN = 300;

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

function cutShort(text: string): string {
  return text.length > LONGEST_EXCERPT ? `${text.slice(0, LONGEST_EXCERPT).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

export function matchingLine({ input, index, 0: found }: RegExpExecArray): string {
  const start = Math.max(input.lastIndexOf('\n', index) + 1, index - MARGIN);
  const end = Math.min(
    (input.indexOf('\n', index + found.length) + 1 || Infinity) - 1,
    index + LONGEST_EXCERPT + MARGIN,
  );
  const line = oneLine(maskSecrets(input.slice(start, end), 'document'));
  const skipped = line.indexOf(oneLine(found)) - BEFORE_MATCH;
  return cutShort(skipped > 0 ? `…${line.slice(skipped)}` : line);
}

export function asTitle(text: string): string {
  return cutShort(oneLine(maskSecrets(text.trimStart().slice(0, LONGEST_EXCERPT + MARGIN), 'document')));
}
