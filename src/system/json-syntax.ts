// JSON that people write: errors give the line and the cause, and never quote the text.
import { getNodeValue, type ParseError, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { failure } from './failure.js';
import { tooDeep } from './json.js';

const MAX_DEPTH = 64;

function causeOf(text: string, { error, offset, length }: ParseError): string {
  const token = text.slice(offset, offset + length);
  const name = printParseErrorCode(error);
  if (name === 'InvalidCommentToken') return 'a comment';
  if (name === 'InvalidEscapeCharacter') return 'a single backslash (write \\\\ or /)';
  if (/^[}\]]/.test(token) && text.slice(0, offset).trimEnd().endsWith(',')) return 'a trailing comma';
  if (/^[“”„‘’«']/.test(token)) return 'curly or single quotes where " is needed';
  if (token.includes('\0')) return 'UTF-16 without a byte order mark (save it as UTF-8)';
  if (/^[\s\u200b\ufeff]/.test(token)) return 'an invisible character, such as a no-break space';
  if (/^(\.\.\.|…)/.test(token)) return 'a "..." left in from an example';
  if (token.startsWith('```')) return 'a Markdown code fence';
  if (name === 'InvalidSymbol') return 'a word without quotes';
  if (offset >= text.trimEnd().length) return 'it ends too early';
  return name.replace(/\B[A-Z]/g, ' $&').toLowerCase();
}

/** Refuses a key that is given twice, since one of its values would be lost without a word. */
function checkStructure(text: string, what: string, repeatedKeys: boolean): void {
  const open: Set<string>[] = [];
  const begin = (): void => {
    if (open.push(new Set()) > MAX_DEPTH) throw tooDeep(what, MAX_DEPTH);
  };
  const end = (): void => void open.pop();
  visit(text, {
    onObjectBegin: begin,
    onArrayBegin: begin,
    onObjectEnd: end,
    onArrayEnd: end,
    onObjectProperty: (key, _offset, _length, line) => {
      const keys = open.at(-1)!;
      if (keys.has(key) && !repeatedKeys)
        throw failure('bad_json', `${what}, line ${line + 1}: "${key}" is given twice.`);
      keys.add(key);
    },
  });
}

/** `strict` is JSON as Claude reads it: no comments or trailing commas, and the last of two keys wins. */
export function parseWritten(text: string, what: string, { strict = false } = {}): unknown {
  checkStructure(text, what, strict);
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { disallowComments: strict, allowTrailingComma: !strict });
  const [first] = errors;
  if (!first) return JSON.parse(JSON.stringify(getNodeValue(tree!)));
  const line = text.slice(0, first.offset).split(/\r\n?|\n/).length;
  throw failure('bad_json', `${what}, line ${line}: not valid JSON: ${causeOf(text, first)}.`);
}
