// Every name that the pinned Claude lists has a class. When one fails, decide what the new name does, and add it.
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { expect } from 'vitest';
import { classOfFlag, classOfSubcommand, comesOnlyFirst } from '../../src/claude/command-line.ts';
import { isPluginEntry, classOfEntry } from '../../src/claude/entries.ts';
import { AUTHORED, SETTINGS } from '../../src/claude/layout.ts';
import { classOfKey } from '../../src/claude/settings-keys.ts';
import { classOfVariable } from '../../src/claude/variable-classes.ts';
import { callTool, startAnthropic } from '../support/mock-api.js';
import { closing, inTerminal, skipQuestions, stopServiceAtEnd, test, untilAsked } from '../support/test.js';
import { agentSdk, repo } from '../support/tools.js';

const inSdk = (name) => fs.readFileSync(path.join(agentSdk(), '..', name), 'utf8');
const matches = (text, pattern) => [...new Set([...text.matchAll(pattern)].map((match) => match[1]))];

test('variables', () => {
  const unrelated = fs
    .readFileSync(`${repo}/src/claude/unrelated-variables.txt`, 'utf8')
    .replace(/^#.*/gm, '')
    .replaceAll('+', 'CLAUDE_CODE_')
    .match(/\w+/g);
  const pattern = /\b(_?(?:ANTHROPIC|CLAUDE|AWS|GOOGLE|GCLOUD|CLOUD_ML|CLOUDSDK|VERTEX|AZURE)_[A-Z\d_]*[A-Z\d])\b/g;
  const names = matches(inSdk('bridge.mjs') + inSdk('sdk.mjs'), pattern);
  expect(names.length).toBeGreaterThan(1000);
  expect(names.filter((name) => !classOfVariable(name) && !unrelated.includes(name))).toEqual([]);
  expect(unrelated.filter(classOfVariable)).toEqual([]);
});

test('settings keys', () => {
  const { statements } = ts.createSourceFile('sdk.d.ts', inSdk('sdk.d.ts'), ts.ScriptTarget.Latest);
  const keys = statements.find(({ name }) => name?.text === 'Settings').members.flatMap(({ name }) => name?.text ?? []);
  expect(keys.length).toBeGreaterThan(150);
  expect(keys.filter((key) => !classOfKey(key))).toEqual([]);
});

test('flags, with the values that they take', async ({ box }) => {
  const [options] = (await box.claude(undefined, '--help')).stdout.split('\nCommands:');
  const listed = [...options.matchAll(/^ {2}(-[\w-]+(?:, -[\w-]+)?)(?: ([<[]\S+))?/gm)].flatMap(
    ([, names, value = '']) => {
      const takes = value.includes('...') ? '+' : ({ '<': '=', '[': '?' }[value[0]] ?? '');
      return names.split(', ').map((name) => [name, takes]);
    },
  );
  expect(listed.length).toBeGreaterThan(60);
  expect(listed.map(([name]) => [name, classOfFlag(name)?.takes])).toEqual(listed);

  // The SDK also passes some that the help leaves out, and its source has other programs' flags too.
  const unclassed = matches(inSdk('sdk.mjs'), /\.push\(["`](--[a-zA-Z][\w-]+)[="`]/g).filter(
    (flag) => !classOfFlag(flag),
  );
  const isClaudes = async (flag) =>
    !(await box.run('claude', ['-p', flag, '--no-such-flag'])).stderr.includes(`unknown option '${flag}'`);
  for (const flag of unclassed) expect([flag, await isClaudes(flag)]).toEqual([flag, false]);
});

test('subcommands, and which of them a flag turns into a prompt', async ({ box }) => {
  const help = async (...args) => (await box.run('claude', [...args, '--help'])).stdout;
  const root = await help();
  const listed = matches(root.split('\nCommands:')[1], /^ {2}([a-z|-]+)/gm).flatMap((names) => names.split('|'));
  expect(listed.length).toBeGreaterThan(20);
  expect(listed.filter((word) => !classOfSubcommand(word))).toEqual([]);

  const hidden = 'bridge daemon rc remote remote-control self-hosted-runner sync project sandbox'.split(' ');
  for (const word of [...listed, ...hidden]) {
    const becomesPrompt = (await help('--verbose', word)) === root;
    expect([word, (await help(word)) !== root, !becomesPrompt || comesOnlyFirst(word)]).toEqual([word, true, true]);
  }
});

test('the files that Claude writes in a real run', async ({ box, market }) => {
  const api = await closing(startAnthropic(box, { reply: callTool('Bash', { command: 'true' }) }));
  const dir = await box.create('work');
  skipQuestions(box, dir);
  stopServiceAtEnd(box, dir);
  await box.ccp('login work --token', { input: 'made-up' });
  for (const line of [`add-marketplace work ${market.url}`, 'install-plugin work foo@market', 'add-mcp work x -- true'])
    await box.ccp(line);
  await box.ccp('exec work -- claude -p hello --allowedTools Bash --debug');
  await box.ccp('exec work -- claude --bg job-prompt');
  await untilAsked(api, 'job-prompt');
  const terminal = inTerminal(box, 'exec ccp exec work -- claude typed-prompt');
  await untilAsked(api, 'typed-prompt');
  const entries = fs.readdirSync(dir, { withFileTypes: true });
  terminal.kill();
  await terminal.done;

  const isConfiguration = (name) => [SETTINGS, ...AUTHORED].includes(name) || isPluginEntry(name);
  expect(entries.length).toBeGreaterThan(10);
  expect(
    entries
      .filter((entry) => !classOfEntry(entry.name, entry.isDirectory()) && !isConfiguration(entry.name))
      .map(({ name }) => name),
  ).toEqual([]);
});
