// Results go to standard output, and all else to standard error. A launch loads this, so it avoids process.stdout.
import fs from 'node:fs';
import type { Note } from '../launch/notes.js';
import { errorCode } from '../system/failure.js';
import { formatJson } from '../system/json.js';
import { isTerminal } from '../system/terminal.js';
import { printable } from '../system/text.js';

type Stream = 1 | 2;

export function write(fd: number, text: string): void {
  // Only Node's stream speaks Unicode to a Windows console.
  if (process.platform === 'win32') return void (fd === 1 ? process.stdout : process.stderr).write(text);
  for (let bytes = Buffer.from(text); bytes.length > 0;) {
    try {
      bytes = bytes.subarray(fs.writeSync(fd, bytes));
    } catch (error) {
      if (errorCode(error) === 'EPIPE') return;
      if (errorCode(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
export type Style = keyof typeof STYLES;

export function isStyled(fd: Stream): boolean {
  return !process.env.NO_COLOR && process.env.TERM !== 'dumb' && isTerminal(fd);
}

/** A piece of a line. Its text is escaped when it is printed, so no file can put codes on the terminal. */
export type Span = string | { text: string; style: Style };
export type Line = Span | Span[];

export const styled = (style: Style, text: string): Span => ({ text, style });

export function render(lines: Line[], inColour: boolean): string {
  const shown = (span: Span): string => {
    if (typeof span === 'string') return printable(span);
    const text = printable(span.text);
    return inColour ? text.replace(/^.*\S/, (words) => `\x1b[${STYLES[span.style]}m${words}\x1b[0m`) : text;
  };
  return lines.map((line) => `${(Array.isArray(line) ? line.map(shown).join('') : shown(line)).trimEnd()}\n`).join('');
}

export const print = (lines: Line[]): void => write(1, render(lines, isStyled(1)));
export const inform = (lines: Line[]): void => write(2, render(lines, isStyled(2)));

export function printJson(value: unknown): void {
  // JSON leaves C1 controls and direction marks as they are.
  write(1, formatJson(value).replace(/[^\n -~]+/g, printable));
}

/** For a launch, whose other lines are the child's. */
export function say({ text, onlyOnTerminal }: Note): void {
  if (!onlyOnTerminal || isTerminal(2)) inform([styled('dim', `ccp: ${text}`)]);
}
