// Hooks, helpers and servers whose program or script is not there. In doubt, nothing is reported.
import path from 'node:path';
import { parse } from 'shell-quote';
import { settingsFile } from '../claude/layout.js';
import { userServers } from '../claude/servers.js';
import { settingsEnv } from '../claude/settings.js';
import { commandsIn } from '../claude/texts.js';
import { CONFIG_DIR } from '../claude/variables.js';
import type { Context } from '../system/context.js';
import { peekJson, stat } from '../system/files.js';
import { asArray, asString } from '../system/json.js';
import { findProgram } from '../system/programs.js';
import { shellWord } from '../system/text.js';
import { fault, type Check } from './finding.js';

const SHELL_WORDS =
  /^(\[\[?|[{!.:]|echo|printf|test|cd|if|for|while|until|case|source|exec|exit|export|set|unset|read|eval|command|type|true|false|time|trap|umask|kill|pwd)$/;
const INTERPRETERS = /^((ba|z)?sh|node|bun|python[\d.]*|ruby|perl|pwsh)$/;
/** Stands for a variable whose value is not known here. */
export const UNKNOWN = '\0';

const isKnowable = (word: string | undefined): word is string => word !== undefined && !/[\0$`%]/.test(word);

/** Git Bash and PowerShell each have commands and folders of their own, so only a whole path can be missed. */
function missingOnWindows(context: Context, [program = '', script]: string[]): string | undefined {
  const runsScript = INTERPRETERS.test(path.basename(program).replace(/\.exe$/i, ''));
  return [program, runsScript ? script : undefined]
    .filter(isKnowable)
    .map((word) => word.replace(/^\/([a-z])\//i, '$1:/'))
    .find((file) => /^[a-z]:[/\\]/i.test(file) && !stat(file) && !findProgram(file, context));
}

/** On Windows a backslash is far more often part of a path than an escape. */
const forParser = (line: string): string => (path.sep === '/' ? line : line.replace(/\\+(?=[\w.])/g, '/'));

function missingPart(context: Context, [program, script]: string[]): string | undefined {
  // A relative path depends on the project.
  if (!isKnowable(program) || SHELL_WORDS.test(program) || (program.includes('/') && !path.isAbsolute(program)))
    return undefined;
  if (!findProgram(program, context)) return program;
  return INTERPRETERS.test(path.basename(program)) && isKnowable(script) && path.isAbsolute(script) && !stat(script)
    ? script
    : undefined;
}

/** Every word of a line of shell, as far as it can be told. */
export function wordsOf(line: string, variables: Record<string, string>): string[] {
  const simple = line.replace(/\$\{(\w+)[^\w}][^}]*\}/g, '${$1}').replace(/\$\{(?!\w+\})|[`\n]/g, ' ');
  const words = parse(forParser(simple), (name) => variables[name] ?? UNKNOWN).filter(
    (token) => typeof token === 'string',
  );
  return words.map((word) => word.replace(/^~(?=\/)/, () => variables.HOME!));
}

function firstCommand(line: string, variables: Record<string, string>): string[] {
  if (/\$\(|\$\{\w*[^\w}]|\$\{\}|`|\n/.test(line)) return [];
  const tokens = parse(forParser(line), (name) => variables[name] ?? UNKNOWN);
  const end = tokens.findIndex((token) => typeof token !== 'string');
  const words = (end < 0 ? tokens : tokens.slice(0, end)) as string[];
  return words.filter((word) => !/^\w+=/.test(word)).map((word) => word.replace(/^~(?=\/)/, () => variables.HOME!));
}

export const checkCommands: Check = (caller, profile) => {
  const file = settingsFile(profile.dir);
  const settings = peekJson(file);
  const context = { ...caller, env: { ...caller.env, PATH: asString(settingsEnv(settings).PATH) ?? caller.env.PATH } };
  const variables: Record<string, string> = { HOME: context.home, [CONFIG_DIR]: profile.dir };
  const inSettings = commandsIn(settings).flatMap(({ when, command, isShell, isHook }) => {
    const missing = isShell
      ? (context.platform === 'win32' ? missingOnWindows : missingPart)(context, firstCommand(command, variables))
      : undefined;
    return missing
      ? [
          fault(
            'missing_command',
            `The ${when} ${isHook ? 'hook' : 'setting'} runs ${missing}, which is missing or can't be run.`,
            `Install it, or edit ${file}`,
          ),
        ]
      : [];
  });
  const inServers = Object.entries(userServers(profile)).flatMap(([name, { command, args }]) => {
    const words = [command, ...asArray(args)].map((word) =>
      String(word).replace(/\$\{(\w+)\}/g, (_all, variable: string) => variables[variable] ?? UNKNOWN),
    );
    const missing = command ? missingPart(context, words) : undefined;
    return missing
      ? [
          fault(
            'missing_command',
            `The server ${name} runs ${missing}, which is missing or can't be run.`,
            `Install it, or: ccp remove-mcp ${profile.name} ${shellWord(name)}`,
          ),
        ]
      : [];
  });
  return [...inSettings, ...inServers];
};
