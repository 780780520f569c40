import { type Part, PARTS } from '../profile/record.js';
import { usageFailure } from '../system/failure.js';
import { didYouMean } from '../system/suggest.js';
import { commaList, unique } from '../system/text.js';

const INSTEAD: [asked: RegExp, instead: string][] = [
  [/^(plugins?|marketplaces?)$/, 'Install into each: ccp install-plugin all ID'],
  [/^(mcp|servers|\.claude\.json)$/, 'Add to each: ccp add-mcp all FILE'],
  [/^(settings|hooks)/, 'Keep them in a template: ccp apply NAME TEMPLATE'],
  [/^(history|projects|memory|sessions)/, 'Carry a conversation over: ccp resume NAME --from PROFILE'],
];

/** Each word may hold several parts, joined by commas. */
export function parseParts(words: string[]): Part[] {
  const asked = words.flatMap(commaList).map((word) => word.replace(/\/$/, '').toLowerCase());
  return unique(asked).map((word) => {
    const part = PARTS.find((known) => known.toLowerCase() === word);
    if (part) return part;
    const instead = INSTEAD.find(([pattern]) => pattern.test(word))?.[1];
    throw instead
      ? usageFailure(`${word} can't be shared, because Claude writes and deletes through the link.`, instead)
      : usageFailure(`"${word}" is not a part.${didYouMean(word, PARTS)}`, `The parts are ${PARTS.join(', ')}.`);
  });
}
