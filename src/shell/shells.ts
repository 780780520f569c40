// What differs between shells.
import fs from 'node:fs';
import { inOneCase, type Env } from '../system/context.js';
import { usageFailure } from '../system/failure.js';
import { inGitBash, packageFile } from '../system/paths.js';
import { didYouMean } from '../system/suggest.js';
import { shellWord } from '../system/text.js';

export interface Shell {
  /** In templates/shell. */
  initFile: string;
  /** The line for an rc file. */
  setUp: string;
  quote: (text: string) => string;
  set: (name: string, quoted: string) => string;
  unset: (name: string) => string;
  /** A folder as this shell's PATH has it, quoted. */
  pathEntry: (dir: string) => string;
  prependPath: (quoted: string) => string;
  /** Makes the `eval` around it fail. */
  fail: string;
}

const posix = (name: string): Shell => ({
  initFile: `init.${name}`,
  setUp: `eval "$(ccp init ${name})"`,
  quote: shellWord,
  pathEntry: (dir) => shellWord(inGitBash(dir)),
  set: (variable, quoted) => `export ${variable}=${quoted};`,
  unset: (variable) => `unset ${variable};`,
  prependPath: (quoted) => `export PATH=${quoted}"\${PATH:+:$PATH}";`,
  fail: 'false',
});

export const SHELLS = {
  bash: posix('bash'),
  zsh: posix('zsh'),
  fish: {
    initFile: 'init.fish',
    setUp: 'ccp init fish | source',
    quote: (text) => `'${text.replace(/['\\]/g, '\\$&')}'`,
    set: (name, quoted) => `set -gx ${name} ${quoted};`,
    // Only the global one, since a universal variable would go for good. Erasing what is absent counts as a failure.
    unset: (name) => `set -eg ${name}; or true;`,
    pathEntry: (dir): string => SHELLS.fish.quote(inGitBash(dir)),
    prependPath: (quoted) => `set -gx PATH ${quoted} $PATH;`,
    fail: 'false',
  },
  powershell: {
    initFile: 'init.ps1',
    setUp: 'ccp init powershell | Out-String | Invoke-Expression',
    // In ASCII alone: PowerShell decodes a program's output by the console's code page, and takes curly quotes for quotes.
    quote: (text) =>
      `"${text.replace(/["$`]/g, '`$&').replace(/[^ -~]/g, (unit) => `$([char]${unit.charCodeAt(0)})`)}"`,
    // Windows PowerShell deletes a variable that is set to nothing, so there an empty one is lost.
    set: (name, quoted) => `$env:${name} = ${quoted}`,
    unset: (name) => `Remove-Item -ErrorAction Ignore Env:${name}`,
    pathEntry: (dir): string => SHELLS.powershell.quote(dir),
    prependPath: (quoted) => `$env:PATH = ${quoted} + [IO.Path]::PathSeparator + $env:PATH`,
    fail: "throw 'ccp failed'",
  },
} satisfies Record<string, Shell>;

export function requireShell(typed: string): Shell {
  const names = Object.keys(SHELLS);
  const name = typed
    .toLowerCase()
    .replace(/^pwsh$/, 'powershell')
    .replace(/^sh$/, 'bash');
  if (!names.includes(name))
    throw usageFailure(
      `ccp does not know the shell "${typed}".${didYouMean(typed, names)}`,
      `It knows ${names.join(', ')}.`,
    );
  return SHELLS[name as keyof typeof SHELLS];
}

/** The line to put in the rc file of the user's login shell. */
export function setUpLine(env: Env, platform: NodeJS.Platform): string {
  const name =
    /(zsh|fish|pwsh)$/.exec(env.SHELL ?? '')?.[1] ?? (platform === 'win32' && !env.SHELL ? 'powershell' : 'bash');
  return requireShell(name).setUp;
}

/** The values must already be quoted. */
export function fillSnippet(file: string, values: Record<string, string>): string {
  return fs
    .readFileSync(packageFile('templates', 'shell', file), 'utf8')
    .replace(/\{\{(\w+)\}\}/g, (_all, key: string) => values[key]!);
}

export interface EnvChanges {
  set: Record<string, string>;
  unset: string[];
}

/** A name that no shell could hold is passed over, rather than written into a command. */
export function envChanges(given: Env, after: Env): EnvChanges {
  const before = inOneCase(given);
  const names = Object.keys({ ...before, ...after }).filter(
    (name) => before[name] !== after[name] && /^[A-Za-z_]\w*$/.test(name),
  );
  const set = names.flatMap((name) => (after[name] === undefined ? [] : [[name, after[name]] as const]));
  // Git Bash tells apart the spellings that Windows does not.
  const respelled = Object.keys(given).filter((name) => !(name in before) && names.includes(name.toUpperCase()));
  return { set: Object.fromEntries(set), unset: [...respelled, ...names.filter((name) => after[name] === undefined)] };
}

export function envScript(shell: Shell, { set, unset }: EnvChanges, firstOnPath?: string): string {
  const lines = [
    ...unset.map(shell.unset),
    ...Object.entries(set).map(([name, value]) => shell.set(name, shell.quote(value))),
    ...(firstOnPath ? [shell.prependPath(shell.pathEntry(firstOnPath))] : []),
  ];
  return lines.map((line) => `${line}\n`).join('');
}
