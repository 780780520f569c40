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

test.for([
  ['agents --model opus', 'agents --settings={} --model opus'],
  ['--verbose agents --settings a', '--verbose agents --settings={}'],
])('in "%s" they follow the subcommand', ([line, expected]) => {
  expect(withFlags(parse(line), { '--settings': '{}' }).join(' ')).toBe(expected);
});

test.for([
  ['-cp hello', { isHeadless: true }],
  ['-pw name', { isHeadless: true, options: [{ name: '-p' }, { name: '-w', values: ['name'] }] }],
  ['-wname', { isHeadless: false, options: [{ name: '-w', values: ['name'] }] }],
  ['--bg hello', { isHeadless: true, usesService: true }],
  ['agents --json', { usesAccount: false, flagsAt: undefined }],
  ['remote', { usesAccount: true, flagsAt: undefined }],
  ['plugin eval x', { usesAccount: true, flagsAt: undefined }],
  ['daemon stop --any', { usesAccount: false }],
])('"%s" is read as %j', ([line, expected]) => {
  expect(parse(line)).toMatchObject(expected);
});
