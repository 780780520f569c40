// Where `add-mcp` gets its servers: the command line, a file or standard input.
import fs from 'node:fs';
import type { Context } from '../system/context.js';
import { failure, usageFailure } from '../system/failure.js';
import { MIB, readAll, stat } from '../system/files.js';
import { isEmpty, isObject, pick } from '../system/json.js';
import { absolutePath } from '../system/paths.js';
import { parsePaste, type Paste, translateServers } from './paste.js';

const LIMIT = 32 * MIB;

/** The options of `claude mcp add`. */
export interface ServerFlags {
  transport?: string;
  env?: string[];
  header?: string[];
}

export interface ServerInput extends ServerFlags {
  /** A name if there is one, then JSON, a file, `-`, a URL or a command. */
  words: string[];
  /** What follows `--`. */
  command?: string[];
}

/** No error repeats what was typed, as it may hold a token. */
function pairs(flag: string, form: string, pattern: RegExp, typed: string[] = []): Record<string, string> {
  const found = typed.map((text) => pattern.exec(text)?.slice(1) ?? []);
  if (found.some((pair) => pair.length === 0)) throw usageFailure(`${flag} takes ${form}.`, `Repeat ${flag} for each.`);
  return Object.fromEntries(found) as Record<string, string>;
}

function fromFlags(context: Context, name: string, [target, ...args]: string[], flags: ServerFlags): Paste {
  if (!target) throw usageFailure('A command or a URL must follow the name.');
  const env = pairs('--env', 'NAME=VALUE', /^(\w+)=(.*)$/s, flags.env);
  const headers = pairs('--header', "'Name: value'", /^\s*([\w-]+)\s*:\s*(.*?)\s*$/s, flags.header);
  const isRemote = flags.transport ? flags.transport !== 'stdio' : isUrl(target);
  if (isRemote !== isUrl(target) || (isRemote && args.length > 0))
    throw usageFailure(isRemote ? 'A remote server takes one URL.' : 'A stdio server takes a command, not a URL.');
  if (!isEmpty(isRemote ? env : headers))
    throw usageFailure(
      isRemote ? 'A remote server takes --header, not --env.' : 'A stdio server takes --env, not --header.',
    );
  // The server will be started from any project, where a relative path means something else.
  const anchored = (word: string): string =>
    /^\.\.?[/\\]/.test(word) && stat(absolutePath(word, context)) ? absolutePath(word, context) : word;
  const server = isRemote
    ? { type: flags.transport, url: target, headers }
    : { command: anchored(target), args: args.map(anchored), env };
  return translateServers({
    [name]: pick(
      server,
      (key, value) => value !== undefined && (key === 'args' || !isObject(value) || !isEmpty(value)),
    ),
  });
}

const isUrl = (text: string): boolean => /^(http|ws)s?:\/\//i.test(text);

export async function readServers(context: Context, { words, command, ...flags }: ServerInput): Promise<Paste> {
  // Claude's -e takes every NAME=VALUE that follows it.
  const [variables, rest] = [true, false].map((wanted) =>
    words.filter((word) => Boolean(flags.env && /^\w+=/.test(word)) === wanted),
  ) as [string[], string[]];
  const [first = '', ...others] = rest;
  const hasFlags = Boolean(flags.transport ?? flags.env ?? flags.header);
  const [input, name] = others[0] === undefined ? [first] : [others[0], first];
  if (command && others.length > 0) throw usageFailure('Too many arguments.', 'Only the name comes before --.');
  if (hasFlags && /^-$|^\s*\{/.test(input))
    throw usageFailure('--env, --header and --transport go with a command or a URL.', 'Write them into the JSON.');
  if (command ?? (hasFlags || (name && isUrl(input))))
    return fromFlags(context, first, command ?? others, { ...flags, env: [...(flags.env ?? []), ...variables] });
  if (others.length > 1)
    throw usageFailure('Too many arguments.', 'Put JSON in single quotes, and -- before a command.');

  if (input === '-') return parsePaste(await readAll(process.stdin, 'The input', LIMIT), 'The input', name);
  const file = absolutePath(input, context);
  if (stat(file)?.isDirectory() === false)
    return parsePaste(await readAll(fs.createReadStream(file), file, LIMIT), file, name);
  if (input.includes('{')) return parsePaste(input, 'The JSON', name);
  // What is not plainly a file's name is not repeated, as it may hold a token.
  const message = /^[^:=]*$/.test(input) ? `There is no file ${file}.` : 'That is neither JSON nor a file.';
  throw failure('not_found', message, 'Give JSON, a file, - for standard input, or NAME -- COMMAND.');
}
