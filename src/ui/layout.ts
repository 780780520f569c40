// Tables and wrapped lists, fitted to the terminal.
import { isTerminal } from '../system/terminal.js';
import { printable } from '../system/text.js';
import { styled, type Line, type Span } from './output.js';

const GAP = '  ';

// Setting these up takes a fifth of a Node start, and most tables are plain and fit.
/* eslint-disable @typescript-eslint/no-require-imports */
const stringWidth = (text: string): number => (require('string-width') as typeof import('string-width')).default(text);
const wrapAnsi = (text: string, width: number, hard: boolean): string =>
  (require('wrap-ansi') as typeof import('wrap-ansi')).default(text, width, { hard });
/* eslint-enable @typescript-eslint/no-require-imports */

const textOf = (span: Span): string => (typeof span === 'string' ? span : span.text);
const widthOf = (text: string): number => (/^[ -~]*$/.test(text) ? text.length : stringWidth(printable(text)));

/** Without a terminal nothing is cut or wrapped, so that grep finds whole lines. */
function screenWidth(): number {
  return isTerminal(1) ? process.stdout.columns || 80 : Infinity;
}

/** Breaks at spaces. Unless `isHard`, a word that is too long stays whole, so that a path can be copied. */
function wrap(text: string, width: number, isHard = false): string[] {
  return widthOf(text) <= width ? [text] : wrapAnsi(printable(text), Math.max(1, width), isHard).split('\n');
}

function shorten(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  const kept = [...text].slice(0, width);
  while (kept.length > 0 && widthOf(kept.join('')) >= width) kept.pop();
  return `${kept.join('')}…`;
}

type Fit = (text: string, width: number) => string[];

/** Where the rows are too wide for the screen, the widest columns give way. */
function columns(rows: Span[][], heading: string[] | undefined, fit: Fit): Line[] {
  const all = [...(heading ? [heading.map((title) => styled('dim', title))] : []), ...rows];
  const widths = (all[0] ?? []).map((_, column) =>
    all.reduce((most, row) => Math.max(most, widthOf(textOf(row[column] ?? ''))), 0),
  );
  const excess = widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length) - screenWidth();
  for (let left = excess; left > 0; left--) widths[widths.indexOf(Math.max(...widths))]!--;

  const lineOf = (row: Span[], texts?: (string | undefined)[]): Span[] =>
    row.map((cell, column) => {
      const text = texts ? (texts[column] ?? '') : textOf(cell);
      const padded = column < row.length - 1 ? text.padEnd(widths[column]! + text.length - widthOf(text)) + GAP : text;
      return typeof cell === 'string' || text === '' ? padded : styled(cell.style, padded);
    });
  if (excess <= 0) return all.map((row) => lineOf(row));
  return all.flatMap((row) => {
    const cells = row.map((cell, column) => fit(textOf(cell), widths[column]!));
    const height = Math.max(...cells.map((lines) => lines.length));
    return Array.from({ length: height }, (_, line) =>
      lineOf(
        row,
        cells.map((lines) => lines[line]),
      ),
    );
  });
}

/** Cells wrap. Under a heading, a word that still won't fit is cut or broken. */
export function table(rows: Span[][], heading?: string[], longWords: 'cut' | 'break' = 'cut'): Line[] {
  return columns(rows, heading, (text, width) =>
    wrap(text, width, longWords === 'break').map((line) => (heading ? shorten(line, width) : line)),
  );
}

/** A table whose cells are cut to fit. A path keeps its end. */
export function oneLineEach(rows: Span[][], heading?: string[]): Line[] {
  const reversed = (text: string): string => [...text].reverse().join('');
  return columns(rows, heading, (text, width) => [
    widthOf(text) > width && /^[~/]\S*$/.test(text) ? reversed(shorten(reversed(text), width)) : shorten(text, width),
  ]);
}

/** Labelled facts. Those with nothing to say are left out. */
export function facts(rows: [label: string, text: string | undefined][]): Line[] {
  return table(rows.flatMap(([label, text]) => (text ? [[styled('dim', label), text]] : [])));
}
