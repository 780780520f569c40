import { expect } from 'vitest';
import { configDirAt } from '../../src/claude/layout.ts';
import { storedLogin } from '../../src/claude/login.ts';
import { glanceAtState, readStateKeys } from '../../src/claude/state.ts';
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
  const state = { oauthAccount: { emailAddress: 'me@example.com' } };
  const on = (platform) => storedLogin({ dir: box.path('dir'), consoleDir: box.path('console') }, state, platform);
  expect([on('darwin'), on('linux')]).toEqual([{ kind: 'subscription', identity: state.oauthAccount }, undefined]);
});

test('a glance finds a key at either end of a large file, and an expected one anywhere', ({ box }) => {
  const [big, oauthAccount] = ['x'.repeat(1_100_000), { emailAddress: 'me@example.com' }];
  const glance = (state, expected) => {
    box.write({ 'dir/.claude.json': state });
    return glanceAtState(configDirAt(box.path('dir')), ['oauthAccount'], expected);
  };
  expect(glance({ oauthAccount, big })).toEqual({ oauthAccount });
  expect(glance({ big, oauthAccount })).toEqual({ oauthAccount });
  expect(glance({ big, oauthAccount, more: big }, 'oauthAccount')).toEqual({ oauthAccount });
  expect(glance(JSON.stringify({ big, oauthAccount, more: big }))).toEqual({ oauthAccount });
});
