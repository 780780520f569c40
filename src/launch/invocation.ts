// What a command line asks for.
import fs from 'node:fs';
import path from 'node:path';
import { hasOption, optionValue, parseArguments, projectRoots, type ClaudeArguments } from '../claude/arguments.js';
import { isNamedClaude, isShim, requireClaude } from '../claude/binary.js';
import { homeConfigDir } from '../claude/layout.js';
import { SOURCES, type Settings } from '../claude/settings.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { failure, usageFailure } from '../system/failure.js';
import { decode, stat } from '../system/files.js';
import { asObject, parseShallow } from '../system/json.js';
import { samePlace } from '../system/paths.js';
import { findProgram, programCandidates } from '../system/programs.js';
import { commaList } from '../system/text.js';

export interface GivenSettings {
  /** The file, or `--settings` for JSON on the command line. */
  what: string;
  bytes: Buffer;
  /** Empty if they are not JSON. */
  settings: Settings;
  /** It came through a pipe, which ccp has now emptied. */
  consumed: boolean;
}

export interface Invocation {
  /** As it was typed, unless it is Claude. */
  program: string;
  args: string[];
  /** Present if the program is Claude. */
  claude?: ClaudeArguments;
  /** The caller's `--settings`, read at most once. */
  givenSettings: () => GivenSettings | undefined;
}

function readGivenSettings(value: string | undefined, cwd: string): GivenSettings | undefined {
  if (value === undefined) return undefined;
  const file = value.trim().startsWith('{') ? undefined : path.resolve(cwd, value);
  const bytes = file ? fs.readFileSync(file) : Buffer.from(value);
  return {
    what: file ?? '--settings',
    bytes,
    settings: asObject(parseShallow(decode(bytes), file ?? '--settings')),
    consumed: file !== undefined && !stat(file)?.isFile(),
  };
}

function requireProgram(context: Context, command: string): string {
  const found = findProgram(command, context);
  // Windows opens the other kinds in PATHEXT with some program, which only its shells do.
  if (found && (context.platform !== 'win32' || /\.(exe|com|cmd|bat)$/i.test(found))) return found;
  throw command !== '' &&
    [
      ...programCandidates(command, context),
      ...(/[/\\]/.test(command) ? [path.resolve(context.cwd, command)] : []),
    ].some(stat)
    ? failure('not_executable', `${command} can't be run: it is not an executable file.`)
    : failure('command_not_found', `${command}: command not found.`);
}

export function claudeInvocation(program: string, args: string[], cwd: string): Invocation {
  const claude = parseArguments(args);
  let given: GivenSettings | undefined;
  return {
    program,
    args,
    claude,
    givenSettings: () => (given ??= readGivenSettings(optionValue(claude, '--settings'), cwd)),
  };
}

export function otherInvocation(program: string, args: string[]): Invocation {
  return { program, args, givenSettings: () => undefined };
}

export function readInvocation(context: Context, [command = 'claude', ...args]: string[]): Invocation {
  const found = command === 'claude' ? requireClaude(context) : requireProgram(context, command);
  if (isNamedClaude(command) || command === context.env.CCP_CLAUDE) {
    return claudeInvocation(isShim(found) ? requireClaude(context) : found, args, context.cwd);
  }
  return otherInvocation(context.platform === 'win32' ? found : command, args);
}

/** In the home directory the project's configuration is `~/.claude`, which belongs to another profile. */
export function isAtHome({ cwd, home }: Context, profile: Profile, claude?: ClaudeArguments): boolean {
  const isHome = (root: string): boolean => samePlace(root, home);
  return (
    Boolean(profile.record) &&
    projectRoots(claude, cwd).some(isHome) &&
    !samePlace(profile.dir, homeConfigDir(home).dir)
  );
}

export function allowedSources(
  context: Context,
  profile: Profile,
  wanted: string[],
  claude?: ClaudeArguments,
): string[] {
  return isAtHome(context, profile, claude)
    ? wanted.filter((source) => source !== 'project' && source !== 'local')
    : wanted;
}

/** The setting sources that a launch ends up with. */
export function settingSources(context: Context, profile: Profile, claude?: ClaudeArguments): string[] {
  const typed = claude && (hasOption(claude, '--restricted') ? '' : optionValue(claude, '--setting-sources'));
  return allowedSources(context, profile, typed === undefined ? [...SOURCES] : commaList(typed), claude);
}

export function parseSources(typed: string): string[] {
  const sources = commaList(typed).filter((source) => source !== 'none');
  const unknown = sources.find((source) => !SOURCES.some((known) => known === source));
  if (unknown)
    throw usageFailure(`"${unknown}" is not a setting source.`, `Give some of ${SOURCES.join(',')}, or none.`);
  return sources;
}
