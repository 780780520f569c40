// Reading files of lines that may be far larger than memory.
import fs from 'node:fs';
import { KIB, MIB } from './files.js';

const NEWLINE = 10;

/** A longer line is passed over. */
export const LONGEST_LINE = 16 * MIB;

/** Small enough for the processor's cache, and for a string that the garbage collector clears cheaply. */
const BLOCK = 112 * KIB;

let shared: Buffer | undefined;

/** A file from `position` on, in blocks of whole lines. Each lasts until the next, of this file or any other. */
export function* blocksOf(fd: number, position = 0, size = BLOCK): Generator<Buffer> {
  // Pages that are never touched cost nothing.
  const buffer = (shared ??= Buffer.allocUnsafeSlow(LONGEST_LINE + BLOCK));
  for (let held = 0, isSkipping = false; ; size = Math.min(size * 4, BLOCK)) {
    const read = fs.readSync(fd, buffer, held, size, position);
    if (read === 0) return void (held > 0 && !isSkipping && (yield buffer.subarray(0, held)));
    position += read;
    const end = held + buffer.subarray(held, held + read).lastIndexOf(NEWLINE) + 1;
    const filled = held + read;
    if (end > held) {
      yield buffer.subarray(isSkipping ? buffer.indexOf(NEWLINE, held) + 1 : 0, end);
      [held, isSkipping] = [buffer.copy(buffer, 0, end, filled), false];
    } else [held, isSkipping] = filled < LONGEST_LINE ? [filled, isSkipping] : [0, true];
  }
}

/** The lines of a block in which a global pattern is found. The pattern sees bytes, as Latin-1. */
export function* linesWith(block: Buffer, pattern: RegExp): Generator<string> {
  const text = block.toString('latin1');
  for (let from = 0; ;) {
    pattern.lastIndex = from;
    const at = pattern.exec(text)?.index;
    if (at === undefined) return;
    from = text.indexOf('\n', at) + 1 || text.length;
    yield block.toString('utf8', text.lastIndexOf('\n', at) + 1, from);
  }
}
