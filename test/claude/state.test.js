import { expect } from 'vitest';
import { storedLogin } from '../../src/claude/account.ts';
import { configDirAt } from '../../src/claude/layout.ts';
import { readStateKeys } from '../../src/claude/state.ts';
import { test } from '../support/test.js';

test('keys are read from a large state file however it is laid out, and one that is cut short is an error', async ({
  box,
}) => {
  const config = configDirAt(box.path('dir'));
  const projects = Object.fromEntries(
    Array.from({ length: 3000 }, (_, n) => [`/p${n}`, { mcpServers: { decoy: {} }, note: '\n  "mcpServers": 1' }]),
  );
  const mcpServers = { real: { command: 'x' } };
  for (const indent of [2, 0, 1, 4, '\t']) {
    box.write({ 'dir/.claude.json': JSON.stringify({ projects, mcpServers }, null, indent) });
    expect(readStateKeys(config, ['mcpServers', 'absent'])).toEqual({ mcpServers });
  }
  await box.claude(config.dir, 'mcp add --scope user second -- y');
  expect(Object.keys(readStateKeys(config, ['mcpServers']).mcpServers)).toEqual(['real', 'second']);
  box.write({ 'dir/.claude.json': box.read('dir/.claude.json').slice(0, -50) });
  expect(() => readStateKeys(config, ['mcpServers'])).toThrow('cut short');
});

test('on macOS, where the token is in the Keychain, the account entry stands for the login', ({ box }) => {
  box.write({ 'dir/.claude.json': { oauthAccount: { emailAddress: 'me@example.com' } } });
  const on = (platform) => storedLogin(configDirAt(box.path('dir')), platform)?.label;
  expect([on('darwin'), on('linux')]).toEqual(['me@example.com', undefined]);
});
