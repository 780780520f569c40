// What is in a transcript: one JSON object a line, of many types. A line that is damaged is passed over.
import { KIB, withOpenFile } from '../system/files.js';
import { asArray, asObject, asString, tryParse, type JsonObject } from '../system/json.js';
import { blocksOf, linesWith, LONGEST_LINE } from '../system/lines.js';
import { escapeRegExp, unique } from '../system/text.js';
import type { Transcript } from './transcripts.js';

export interface Heading {
  /** The folder that it belongs to: where it began, unless it was moved with `/cd`. */
  cwd?: string;
  title?: string;
}

const ABOUT = /"(?:cwd|customTitle|aiTitle|summary|relocatedCwd|lastPrompt)":/g;
const ABOUT_THE_WHOLE = /"type": ?"(?:custom-title|ai-title|summary|relocated|last-prompt)"/g;

/** Claude repeats what it knows of a whole conversation so that this much of the end has it. It is mostly much nearer. */
const TAILS = [4 * KIB, 64 * KIB];

/** What Claude itself puts into the user's turn. */
const NOT_TYPED = /^<(local-command-|bash-std|system-reminder|task-notification|ide_)/;

/** What the user or Claude said in a line. Tool calls and their results are not that. */
function saidIn({ type, isMeta, message }: JsonObject): string[] {
  if ((type !== 'user' && type !== 'assistant') || isMeta) return [];
  const { content } = asObject(message);
  return [content, ...asArray(content).map((block) => asObject(block).text)].flatMap((text) =>
    typeof text === 'string' && !NOT_TYPED.test(text)
      ? text.replace(
          /<command-message>.*?<\/command-message>|<\/?(command-\w+|bash-input|pasted_content)\b[^>]*>/g,
          ' ',
        )
      : [],
  );
}

function readStart(fd: number, found: JsonObject): void {
  let read = 0;
  for (const block of blocksOf(fd, 0, 2 * KIB)) {
    for (const line of linesWith(block, ABOUT)) {
      const record = asObject(tryParse(line));
      found.cwd ??= asString(record.cwd);
      if (record.cwd === undefined) Object.assign(found, record);
      if (record.type === 'user') found.prompt = saidIn(record).find((text) => text.trim());
      if (found.prompt && found.cwd) return;
    }
    if ((read += block.length) > (found.cwd ? 256 * KIB : LONGEST_LINE)) return;
  }
}

function readEnd(fd: number, size: number, found: JsonObject): void {
  for (const tail of TAILS) {
    for (const block of blocksOf(fd, Math.max(0, size - tail)))
      for (const line of linesWith(block, ABOUT_THE_WHOLE)) Object.assign(found, asObject(tryParse(line)));
    if (found.lastPrompt !== undefined || size <= tail) return;
  }
}

/** Reads only the two ends. */
export function readHeading({ file, size }: Transcript): Heading {
  const [start, end]: [JsonObject, JsonObject] = [{}, {}];
  withOpenFile(file, (fd) => {
    readStart(fd, start);
    readEnd(fd, size, end);
  });
  const first = (...keys: string[]): string | undefined =>
    keys.map((key) => asString(end[key] ?? start[key])).find(Boolean);
  return {
    cwd: first('relocatedCwd', 'cwd'),
    title: first('customTitle', 'aiTitle', 'summary', 'prompt', 'lastPrompt'),
  };
}

/** A text as its bytes stand inside a JSON string, read as Latin-1. */
export const asStored = (text: string): string => Buffer.from(JSON.stringify(text).slice(1, -1)).toString('latin1');

/** Finds a text in JSON before that is parsed, in either letter case and however it is escaped. */
function storedPattern(text: string): RegExp {
  const escaped = (character: string): string =>
    character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const anyForm = (character: string): string => {
    if (character < '\x7f') return escapeRegExp(asStored(character));
    const cases = [character, character.toLowerCase(), character.toUpperCase(), ...(/[σΣ]/.test(character) ? 'ς' : '')];
    return `(?:${unique(cases.flatMap((one) => [asStored(one), escaped(one)]))
      .map(escapeRegExp)
      .join('|')})`;
  };
  return new RegExp([...text].map(anyForm).join(''), 'gi');
}

/** Gives a search for the first thing said that has `text` in it, in any letter case. */
export function saidFinder(text: string): (transcript: Transcript) => RegExpExecArray | undefined {
  const [stored, said] = [storedPattern(text), new RegExp(escapeRegExp(text), 'iu')];
  const search = (fd: number): RegExpExecArray | undefined => {
    for (const block of blocksOf(fd))
      for (const line of linesWith(block, stored)) {
        const isWorthParsing = /"type": ?"(user|assistant)"/.test(line);
        const match = isWorthParsing && saidIn(asObject(tryParse(line))).find((words) => said.test(words));
        if (match) return said.exec(match)!;
      }
    return undefined;
  };
  return ({ file }) => withOpenFile(file, search);
}

const THINKING = String.raw`"thinking":"[^"\\]*(?:\\.[^"\\]*)*"`;

/**
 * Replaces paths and ids, each only as a whole, and leaves every other byte as it is.
 * Claude's thinking stays too, as the API refuses any that no longer fits its signature.
 */
export function replacerInTranscripts(pairs: [from: string, to: string][]): (bytes: Buffer) => Buffer {
  const table = new Map(pairs.map(([from, to]) => [asStored(from), asStored(to)]));
  const olds = [...table.keys()].sort((a, b) => b.length - a.length);
  const anyOld = olds.map((old) => `${/^\w/.test(old) ? '' : String.raw`(?<![\w.~-](?<!\\[nt]))`}${escapeRegExp(old)}`);
  const pattern = new RegExp(`${THINKING}|(?:${anyOld.join('|')})(?![\\w-]|\\.(?!jsonl)\\w)`, 'g');
  return (bytes) => {
    const pieces: Buffer[] = [];
    for (let start = 0, end; start < bytes.length; start = end) {
      end = bytes.indexOf('\n', start) + 1 || bytes.length;
      const line = bytes.subarray(start, end);
      const changes = olds.some((old) => line.includes(old, 0, 'latin1'));
      pieces.push(
        changes
          ? Buffer.from(
              line.toString('latin1').replace(pattern, (old) => table.get(old) ?? old),
              'latin1',
            )
          : line,
      );
    }
    return Buffer.concat(pieces);
  };
}

/** What the files of a conversation's plans begin with. */
export function planName(file: string): string | undefined {
  return withOpenFile(file, (fd) => {
    for (const block of blocksOf(fd))
      for (const line of linesWith(block, /"slug":/g)) {
        const slug = asString(asObject(tryParse(line)).slug);
        if (slug) return slug;
      }
    return undefined;
  });
}
