// Writes a path into the middle of a text so that whatever reads the text still sees one path.
import type { Syntax } from '../claude/texts.js';

type Quote = '"' | "'" | undefined;

export const NEEDS_NO_QUOTING = /[\w./:@%+,=\u0080-\uffff-]/;

/** The quote that is open at the end of a line of shell. `$(…)` starts afresh, even inside quotes. */
function openShellQuote(line: string): Quote {
  const open: Quote[] = [undefined];
  for (let at = 0; at < line.length; at++) {
    const [character, quote] = [line[at], open.at(-1)];
    if (quote === "'") open[open.length - 1] = character === "'" ? undefined : quote;
    else if (character === '\\') at++;
    else if (character === '(' && (!quote || line[at - 1] === '$')) open.push(undefined);
    else if (character === ')' && !quote && open.length > 1) open.pop();
    else if (character === '"') open[open.length - 1] = quote ? undefined : '"';
    else if (character === "'" && !quote) open[open.length - 1] = "'";
  }
  return open.at(-1);
}

/** The quotes that take a line of shell from how it is quoted at its end to how another is. */
export function requote(line: string, other: string): string {
  const [open, wanted] = [openShellQuote(line), openShellQuote(other)];
  return open === wanted ? '' : (open ?? '') + (wanted ?? '');
}

function inShell(file: string, quote: Quote): string {
  if (quote === "'") return file.replaceAll("'", "'\\''");
  if (quote === '"') return file.replace(/["$`\\]/g, '\\$&');
  return [...file].map((character) => (NEEDS_NO_QUOTING.test(character) ? character : `\\${character}`)).join('');
}

/** `before` is the line up to where the path goes. */
export function quotePath(file: string, syntax: Syntax, before: string): string {
  const adjacent = /["']$/.exec(before)?.[0] as Quote;
  switch (syntax) {
    case 'shell':
      return inShell(file, openShellQuote(before));
    case 'prose':
      // Apostrophes make it useless to count quotes.
      return inShell(file, adjacent);
    case 'code':
      return file.replace((adjacent ?? openShellQuote(before)) === "'" ? /['\\]/g : /["\\]/g, '\\$&');
    case 'rule':
      return file.replace(/[*?[\]\\]/g, '\\$&');
    case 'plain':
      return file;
  }
}

export function syntaxOfFile(name: string, text: string): Syntax {
  if (/\.(md|mdx|txt)$/i.test(name)) return 'prose';
  if (/\.(sh|bash|zsh|fish|env)$/i.test(name) || /^#!.*\b(ba|z|da|k|fi)?sh\b/.test(text)) return 'shell';
  return /\.(ya?ml|ini|conf|cfg|log|csv)$/i.test(name) ? 'plain' : 'code';
}
