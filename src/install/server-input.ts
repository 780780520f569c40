// Where `add-mcp` gets its servers: the command line, a file or standard input.
import fs from 'node:fs';
import type { Context } from '../system/context.js';
import { failure, usageFailure } from '../system/failure.js';
import { MIB, readAll, stat } from '../system/files.js';
import { absolutePath } from '../system/paths.js';
import { parsePaste, type Paste, translateServers } from './paste.js';

const LIMIT = 32 * MIB;

export async function readServers(context: Context, input: string, name?: string): Promise<Paste> {
  if (input === '-') return parsePaste(await readAll(process.stdin, 'The input', LIMIT), 'The input', name);
  const file = absolutePath(input, context);
  if (stat(file)?.isDirectory() === false)
    return parsePaste(await readAll(fs.createReadStream(file), file, LIMIT), file, name);
  if (input.includes('{')) return parsePaste(input, 'The JSON', name);
  if (name && /^https?:\/\//.test(input)) return translateServers({ [name]: { url: input } });
  // What is not plainly a file's name is not repeated, as it may hold a token.
  const message = /^[^:=]*$/.test(input) ? `There is no file ${file}.` : 'That is neither JSON nor a file.';
  throw failure('not_found', message, 'Give JSON, a file, - for standard input, or NAME -- COMMAND.');
}

export function serverFromCommand(context: Context, name: string, [command, ...args]: string[]): Paste {
  if (!command) throw usageFailure('A command must follow --.');
  // The server will be started from any project, where a relative path means something else.
  const anchored = (word: string): string =>
    /^\.\.?[/\\]/.test(word) && stat(absolutePath(word, context)) ? absolutePath(word, context) : word;
  return translateServers({ [name]: { command: anchored(command), args: args.map(anchored) } });
}
