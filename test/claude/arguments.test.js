import { expect } from 'vitest';
import { parseArguments, withFlags } from '../../src/claude/arguments.ts';
import { test } from '../support/test.js';

const parse = (line) => parseArguments(line.split(' '));

test.for([
  ['-p doctor', true],
  ['--verbose logs', true],
  ['--model mcp hello', true],
  ['-p --system-prompt --version hello', true],
  ['-p hello -- --help', true],
  ['--model x mcp list', false],
  ['logs abc', false],
  ['-p hello -h', false],
])('"%s" is a conversation: %s', ([line, expected]) => {
  expect(parse(line).isConversation).toBe(expected);
});

test("added flags replace the caller's, unless they add up", () => {
  const flags = { '--settings': '{}', '--tools': 'ToolSearch' };
  expect(withFlags(parse('hello --settings a --tools Read Grep --settings=b -p'), flags).join(' ')).toBe(
    '--settings={} --tools=ToolSearch hello --tools Read Grep -p',
  );
});

test("every subcommand and value-taking flag in the real claude's help is known", async ({ box }) => {
  const [options, commands] = (await box.claude(undefined, '--help')).stdout.split('\nCommands:');
  const subcommands = [...commands.matchAll(/^ {2}([a-z|-]+)/gm)].flatMap(([, names]) => names.split('|'));
  const flags = [...options.matchAll(/^ {2}(?:-[\w-]+, )?(--[\w-]+) [<[]/gm)].map(([, flag]) => flag);
  expect(Math.min(subcommands.length, flags.length)).toBeGreaterThan(10);
  expect(subcommands.filter((name) => parse(name).isConversation)).toEqual([]);
  expect(flags.filter((flag) => !parse(`${flag} mcp`).isConversation)).toEqual([]);
});
