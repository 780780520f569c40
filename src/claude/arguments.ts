// Reads a `claude` command line far enough to tell flags from their values, and a conversation from a subcommand.
import path from 'node:path';
import { checkoutRoot, repositoryRoot } from '../system/git.js';
import { unique } from '../system/text.js';
import { classOfFlag, classOfSubcommand, comesOnlyFirst, type FlagClass } from './command-line.js';

interface Option {
  name: string;
  kind?: FlagClass;
  values: string[];
  /** Where it stands in the arguments, and how many it spans. */
  index: number;
  length: number;
}

export interface ClaudeArguments {
  all: string[];
  options: Option[];
  /** False for a subcommand, `--version` and `--help`. */
  isConversation: boolean;
  /** It is a conversation, or a subcommand that leads to some. */
  usesAccount: boolean;
  /** `--version`, `--help` and `update`. */
  needsNoProfile: boolean;
  /** `-p`, the SDK or a background job: Claude asks nobody anything. */
  isHeadless: boolean;
  /** The background service does the work. */
  usesService: boolean;
  /** Where `--settings` and `--setting-sources` can go, if anywhere. */
  flagsAt?: number;
}

/** One option, or several for short ones that are written together, as in `-cp`. */
function readOptions(args: string[], index: number, word = args[index]!): Option[] {
  const [, name = '', attached] = (/^(--[^=]*)(?:=(.*))?$/s.exec(word) ?? /^(-.?)(.+)?$/s.exec(word))!;
  const { kind, takes = '' } = classOfFlag(name) ?? {};
  if (attached !== undefined) {
    const isJoined = !takes && kind && !name.startsWith('--');
    const option = { name, kind, values: isJoined ? [] : [attached], index, length: 1 };
    return [option, ...(isJoined ? readOptions(args, index, `-${attached}`) : [])];
  }
  const isValue = (at: number): boolean => at < args.length && !args[at]!.startsWith('-');
  let end = index + 1;
  if (takes === '?' ? isValue(end) : takes) end++;
  while (takes === '+' && isValue(end)) end++;
  return [{ name, kind, values: args.slice(index + 1, end), index, length: end - index }];
}

export function parseArguments(all: string[]): ClaudeArguments {
  const options: Option[] = [];
  let firstWord = -1;
  for (let index = 0; index < all.length && all[index] !== '--'; index++) {
    if (all[index]!.startsWith('-')) {
      options.push(...readOptions(all, index));
      index += options.at(-1)!.length - 1;
    } else if (firstWord < 0) firstWord = index;
  }
  const named = firstWord < 0 ? undefined : classOfSubcommand(all[firstWord]!, all[firstWord + 1]);
  const prints = options.some(({ name }) => name === '-p' || name === '--print');
  const subcommand = named && (comesOnlyFirst(all[firstWord]!) ? firstWord === 0 : !prints) ? named : undefined;
  const has = (kind: FlagClass): boolean => options.some((option) => option.kind === kind);

  const isConversation = !subcommand && !has('informs');
  const onlyLists = subcommand === 'dispatches' && options.some(({ name }) => name === '--json');
  const usesAccount = !has('informs') && subcommand !== 'manages' && subcommand !== 'updates' && !onlyLists;
  const usesService = usesAccount && (has('background') || subcommand === 'dispatches' || subcommand === 'restarts');
  return {
    all,
    options,
    isConversation,
    usesAccount,
    needsNoProfile: (has('informs') && options.length === all.length) || (subcommand === 'updates' && firstWord === 0),
    isHeadless: has('headless') || usesService || !isConversation,
    usesService,
    flagsAt: isConversation ? 0 : usesAccount && subcommand === 'dispatches' ? firstWord + 1 : undefined,
  };
}

export function hasFlagOfClass(args: ClaudeArguments, kind: FlagClass): boolean {
  return args.options.some((option) => option.kind === kind);
}

export function hasOption(args: ClaudeArguments, ...names: string[]): boolean {
  return args.options.some(({ name }) => names.includes(name));
}

export function optionValues(args: ClaudeArguments, ...names: string[]): string[] {
  return args.options.filter(({ name }) => names.includes(name)).flatMap(({ values }) => values);
}

/** Of a flag that is given twice, Claude takes the last. */
export function optionValue(args: ClaudeArguments, name: string): string | undefined {
  return optionValues(args, name).at(-1);
}

/** Flags that ccp adds: a value, or `true` for a switch. */
export type Flags = Record<string, string | true>;

/** Puts flags in front, as `--flag=value` so that none swallows the prompt. Each replaces the caller's, unless they add up. */
export function withFlags(args: ClaudeArguments, flags: Flags): string[] {
  const replaced = args.options.filter(({ name }) => name in flags && classOfFlag(name)?.takes !== '+');
  const added = Object.entries(flags).map(([name, value]) => (value === true ? name : `${name}=${value}`));
  const kept = args.all.map((arg, at) =>
    replaced.some(({ index, length }) => at >= index && at < index + length) ? [] : [arg],
  );
  return kept.toSpliced(args.flagsAt ?? 0, 0, added).flat();
}

/** The folder that Claude was told to take the project's settings from. */
export function givenProjectRoot(args: ClaudeArguments | undefined): string | undefined {
  return args && optionValue(args, '--project-config-root');
}

/** The folders whose `.claude` a launch in `cwd` may take a project's settings from. */
export function projectRoots(args: ClaudeArguments | undefined, cwd: string): string[] {
  const given = givenProjectRoot(args);
  if (given) return [path.resolve(cwd, given)];
  if (!args || !hasFlagOfClass(args, 'worktree')) return [cwd];
  const root = repositoryRoot(cwd) ?? cwd;
  const existing = optionValues(args, '-w', '--worktree').map((name) => path.join(root, '.claude', 'worktrees', name));
  return unique([cwd, checkoutRoot(cwd) ?? cwd, root, ...existing]);
}
