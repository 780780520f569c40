// Changes, in words.
import { programText } from '../claude/texts.js';
import { isFile } from '../contents/entry.js';
import { describeChange, type ShownChange } from '../contents/shown.js';
import { count, unique } from '../system/text.js';
import { styled, type Span, type Style } from './output.js';

export const valueText = (value: unknown): string =>
  typeof value === 'string' ? value : (programText(value) ?? JSON.stringify(value));

/** As in "replace setting model: haiku → opus". */
export function changeLine(change: ShownChange): string {
  const values = isFile(change)
    ? []
    : unique([change.before, change.after].filter((value) => value !== undefined).map(valueText));
  return describeChange(change) + (values.length > 0 ? `: ${values.join(' → ')}` : '');
}

/** So that a template of thousands of files does not hide the rest. */
const MOST_FILES = 20;

export function changeLines(changes: ShownChange[]): string[] {
  const hidden = new Set(changes.filter(isFile).slice(MOST_FILES));
  const lines = changes.filter((change) => !hidden.has(change)).map(changeLine);
  return hidden.size > 0 ? [...lines, `and ${count(hidden.size, 'more file')}`] : lines;
}

const SIGNS: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' };

/** The lines of a unified diff, in colour. */
export function diffLines(lines: string[]): Span[] {
  return lines
    .map((line) => line.replaceAll('\t', '    '))
    .map((line) => (SIGNS[line[0]!] ? styled(SIGNS[line[0]!]!, line) : line));
}
