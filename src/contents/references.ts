// Finds the places where a text refers to a directory, in any of the ways that people spell one.
import path from 'node:path';
import type { Rewrite, Syntax } from '../claude/texts.js';
import { CONFIG_DIR } from '../claude/variables.js';
import { inGitBash, isWithin, realPath, withSlashes } from '../system/paths.js';
import { escapeRegExp, unique } from '../system/text.js';
import { NEEDS_NO_QUOTING, quotePath, requote } from './quoting.js';

/** There a path may have either slash and any letter case, and its drive as `C:` or as `/c`. */
const ON_WINDOWS = path.sep !== '/';
const FLAGS = ON_WINDOWS ? 'gi' : 'g';
const SEPARATOR = ON_WINDOWS ? String.raw`(?:/|\\{1,2})` : '/';
const HOME_WORDS = [
  ...['HOME', 'USERPROFILE'].flatMap((name) => [`"$${name}"`, `"\${${name}}"`, `$${name}`, `\${${name}}`]),
  ...['~', '%USERPROFILE%', '%HOMEDRIVE%%HOMEPATH%', '$env:USERPROFILE', '${env:USERPROFILE}'],
].map(escapeRegExp);
const WORD = String.raw`\w\u00c0-\u1fff\u3040-\ud7ff`;
/** Not the tail of a longer path, but `${X:-path}`, a rule's `(//path` and `file:///path` count. */
const START = String.raw`(?:(?<![${WORD}.~})/\\-])|(?<=:-|\(/|://))`;
/** `.claude.json` and `.claude-mem` are other things. */
const END = String.raw`(?![${WORD}-]|\.\w)`;
const entryAfter = (quote: string): RegExp =>
  new RegExp(String.raw`^${quote}${SEPARATOR}${quote}(?!\.\.)([^\s"'\x60;:,|&<>)\]}]+)`);

/** In a shell, a quote may open or close at any slash of a path. */
const ANY_QUOTE = `["']{0,2}`;
const ENTRY = { plain: entryAfter(''), quoted: entryAfter(ANY_QUOTE) };

/** A path as it stands in a text, with or without the escapes that a shell needs. */
function spelled(file: string, quote = ''): string {
  const spell = (character: string, at: number): string => {
    if (character === '/') return at > 0 ? quote + SEPARATOR + quote : SEPARATOR;
    if (character === "'") return String.raw`(?:'\\''|\\?')`;
    return (NEEDS_NO_QUOTING.test(character) ? '' : String.raw`\\?`) + escapeRegExp(character);
  };
  return unique([withSlashes(file), inGitBash(file)])
    .map((form) => [...form].map(spell).join(''))
    .join('|');
}

/** A path to put in the place of `old`, or before it, with the same kind of slash and of drive. */
function writtenLike(old: string, file: string, syntax: Syntax, before: string): string {
  const quoted = quotePath(
    syntax === 'rule' || /^\/[a-z]\//i.test(old) ? inGitBash(file) : withSlashes(file),
    syntax,
    before,
  );
  const slash = ON_WINDOWS && syntax !== 'rule' ? /\\{1,2}(?=[\w.])|\//.exec(old)?.[0] : undefined;
  return slash ? quoted.replaceAll('/', slash) : quoted;
}

const spellings = (dirs: string[]): string[] => unique(dirs.flatMap((dir) => [path.resolve(dir), realPath(dir)]));

/** Any reference to a directory has the start of its name, however it is quoted. Most files do not, and need no closer look. */
export function clueFinder(dirs: string[]): (text: string | Buffer) => boolean {
  const clues = unique(spellings(dirs).map((file) => /^[\w.-]*/.exec(path.basename(file))![0]));
  const inAnyCase = ON_WINDOWS && new RegExp(clues.map(escapeRegExp).join('|'), 'i');
  return (text) => (inAnyCase ? inAnyCase.test(text.toString('latin1')) : clues.some((clue) => text.includes(clue)));
}

function belowHome(home: string, dir: string): string | undefined {
  const base = spellings([home]).find((candidate) => isWithin(candidate, dir));
  return base && withSlashes(path.relative(base, dir));
}

function patternFor(home: string, dirs: string[], quote = ''): RegExp {
  const anyOf = (files: string[]): string => files.map((file) => spelled(file, quote)).join('|');
  const homes = [...HOME_WORDS, anyOf(spellings([home]))].join('|');
  const relative = spellings(dirs).flatMap((dir) => belowHome(home, dir) || []);
  const throughHome = relative.length > 0 ? `(${homes})${quote}${SEPARATOR}${quote}(?:${anyOf(relative)})` : '((?!))';
  return new RegExp(`${START}(?:${throughHome}|${anyOf(spellings(dirs))})${END}`, FLAGS);
}

export interface Mention {
  text: string;
  /** How the home directory is spelled, if the reference begins with it. */
  home?: string;
  /** What follows the directory; absent for the bare directory. */
  entry?: string;
  /** The line so far. */
  before: string;
}

/** Quotes that open further back than this are not looked for, which keeps one huge line from taking quadratic time. */
const LOOK_BACK = 4000;

function lineBefore(text: string, offset: number): string {
  const window = text.slice(Math.max(0, offset - LOOK_BACK), offset);
  return window.slice(window.lastIndexOf('\n') + 1);
}

export function referenceReplacer(
  home: string,
  dirs: string[],
  replace: (found: Mention, syntax: Syntax) => string,
): Rewrite {
  const patterns = { plain: patternFor(home, dirs), quoted: patternFor(home, dirs, ANY_QUOTE) };
  const rewriteLine: Rewrite = (text, syntax) => {
    const style = syntax === 'shell' || syntax === 'prose' ? 'quoted' : 'plain';
    return text.replace(patterns[style], (match: string, homeText: string | undefined, offset: number) => {
      const typed = ENTRY[style].exec(text.slice(offset + match.length, offset + match.length + 1000))?.[1];
      const entry = typed && ON_WINDOWS ? typed.replace(/\\+/g, '/') : typed;
      const before = lineBefore(text, offset);
      const replaced = replace({ text: match, home: homeText, entry, before }, syntax);
      return style === 'quoted' && /["']\/|\/["']/.test(match)
        ? replaced + requote(before + replaced, before + match)
        : replaced;
    });
  };
  const hasClue = clueFinder(dirs);
  // The patterns are slow, and most lines have nothing for them.
  return (text, syntax) =>
    hasClue(text)
      ? text
          .split('\n')
          .map((line) => (hasClue(line) ? rewriteLine(line, syntax) : line))
          .join('\n')
      : text;
}

export interface Move {
  home: string;
  from: string;
  to: string;
  /** Which references go on pointing at `from`. By default, none. */
  stays?: (entry: string | undefined) => boolean;
}

/** Points references at another directory. The spelling of the home directory, and so its quoting, is kept where it can be. */
export function rebaser({ home, from, to, stays }: Move): Rewrite {
  const relative = belowHome(home, to);
  return referenceReplacer(home, [from], (found, syntax) => {
    if (stays?.(found.entry) || found.before.endsWith(`${CONFIG_DIR}:-`)) return found.text;
    const [kept, added] = found.home && relative ? [found.home, `/${relative}`] : ['', path.resolve(to)];
    return kept + writtenLike(found.text.slice(kept.length), added, syntax, found.before);
  });
}

/** Replaces the home directory's absolute path with a placeholder, and back. */
export function homePlaceholder(home: string, placeholder: string): { hide: Rewrite; fill: Rewrite } {
  const absolute = new RegExp(
    `${START}(?:${spellings([home])
      .map((file) => spelled(file))
      .join('|')})${END}`,
    FLAGS,
  );
  return {
    hide: (text) => (path.dirname(home) === home ? text : text.replace(absolute, () => placeholder)),
    fill: (text, syntax) =>
      text.replaceAll(placeholder, (_match, offset: number) =>
        writtenLike(
          /^\\+[\w.]/.exec(text.slice(offset + placeholder.length, offset + placeholder.length + 3))?.[0] ?? '',
          realPath(home),
          syntax,
          lineBefore(text, offset),
        ),
      ),
  };
}

/** Whether a text leads to `dir`, by a path or by code that puts one together. */
export function mentionFinder(home: string, dir: string): (text: string) => boolean {
  const name = path.basename(dir);
  const direct = patternFor(home, [dir], ANY_QUOTE);
  const built = new RegExp(
    String.raw`(home|userprofile|expanduser).{0,30}(["'\x60]/?|\}/)${escapeRegExp(name)}["'\x60/]`,
    'i',
  );
  // A fall-back for CLAUDE_CONFIG_DIR is never used in a profile.
  const leadsThere = (line: string): boolean =>
    !line.includes(CONFIG_DIR) && (line.search(direct) >= 0 || built.test(line));
  const hasClue = clueFinder([dir]);
  return (text) => hasClue(text) && text.split('\n').some((line) => hasClue(line) && leadsThere(line));
}
