// Tables and wrapped lists, fitted to the terminal.
import { isTerminal } from '../system/terminal.js';
import { printable } from '../system/text.js';
import { type Line, type Span, styled } from './output.js';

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

/** Where the rows are too wide for the screen, the widest columns wrap. Under a heading, a word that still won't fit is cut or broken. */
export function table(rows: Span[][], heading?: string[], longWords: 'cut' | 'break' = 'cut'): Line[] {
  const all = [...(heading ? [heading.map((title) => styled('dim', title))] : []), ...rows];
  const widest = (measure: (text: string) => number): number[] =>
    (all[0] ?? []).map((_, column) => all.reduce((most, row) => Math.max(most, measure(textOf(row[column] ?? ''))), 0));
  const widths = widest(widthOf);
  const excess = (): number => widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length) - screenWidth();
  for (let left = excess(); left > 0; left--) widths[widths.indexOf(Math.max(...widths))]!--;

  return all.flatMap((row) => {
    const cells = row.map((cell, column) => wrap(textOf(cell), widths[column]!, longWords === 'break'));
    return Array.from({ length: Math.max(...cells.map((lines) => lines.length)) }, (_, line) =>
      row.flatMap((cell, column): Span[] => {
        const whole = cells[column]![line] ?? '';
        const text = heading ? shorten(whole, widths[column]!) : whole;
        const padding = column < row.length - 1 ? ' '.repeat(Math.max(0, widths[column]! - widthOf(text))) + GAP : '';
        return [typeof cell === 'string' || text === '' ? text : styled(cell.style, text), padding];
      }),
    );
  });
}

/** Labelled facts. Those with nothing to say are left out. */
export function facts(rows: [label: string, text: string | undefined][]): Line[] {
  return table(rows.flatMap(([label, text]) => (text ? [[styled('dim', label), text]] : [])));
}
