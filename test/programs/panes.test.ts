// Claudes that start in tmux, whose server was started with a stranger's credentials.
import { describe, expect } from 'vitest';
import { cross, expectOnlyOwn, setUp } from '../support/crossing.js';
import { hooksRun, loggingHook } from '../support/fixtures.js';
import { changeSettings, skipQuestions, stopServiceAtEnd, test, untilAsked } from '../support/test.js';
import { inTmux, isTeammates, TEAMS } from '../support/tmux.js';

const LEAD = ['claude', '--teammate-mode=tmux', '--permission-mode=acceptEdits', 'lead-prompt'];

async function withTeammate({ box, env, strangers, apis, expected }, { name = 'work', args = [] } = {}) {
  const tmux = await inTmux(box, ['ccp', 'exec', name, '--', ...LEAD, ...args], {
    serverEnv: strangers,
    env: { ...env, ...TEAMS },
  });
  if (expected.isSignedOut) return expect.poll(tmux.screen).toContain('Not logged in');
  await expect.poll(() => apis.some(({ requests }) => requests.some(isTeammates))).toBe(true);
  expect((await box.ok('tmux', ['list-panes'])).stdout.trim().split('\n')).toHaveLength(2);
}

cross({ 'a teammate': withTeammate });

test('a teammate keeps the gateway without the user source', async ({ box }) => {
  const scene = await setUp(box, 'gateway');
  await withTeammate(scene, { args: ['--setting-sources=project'] });
  expectOnlyOwn(scene);
});

test("default's teammate does not take the profile that tmux was started in", async ({ box }) => {
  const scene = await setUp(box, 'subscription');
  const { set } = await box.ccpJson('env work');
  box.write({ '.claude/settings.json': {} });
  skipQuestions(box, box.home);
  const expected = { ...scene.expected, credential: 'stranger-login' };
  await withTeammate({ ...scene, env: {}, strangers: set }, { name: 'default' });
  expectOnlyOwn({ ...scene, expected });
});

describe.for(['subscription', 'from the environment'])("with %s, a company's launcher still runs", (kind) => {
  const VARIABLE = 'CLAUDE_CODE_PROCESS_WRAPPER';
  const places = {
    'the environment': ({ env }, value) => (env[VARIABLE] = value),
    "the settings' env": ({ box, dir }, value) => changeSettings(box, dir, { env: { [VARIABLE]: value } }),
    'the settings key': ({ box, dir }, value) => changeSettings(box, dir, { processWrapper: value }),
  };

  test.for(Object.keys(places))('when named in %s', async (place, { box }) => {
    const scene = await setUp(box, kind);
    box.write({ 'a company/launcher': '#!/bin/sh\necho "$1" >> ~/hooks.log\nshift\nexec "$@"\n' });
    scene.env = { ...scene.env };
    places[place](scene, `"${box.path('a company/launcher')}" --audit`);
    await withTeammate(scene);
    expectOnlyOwn(scene);
    expect(hooksRun(box)).toEqual(['--audit']);
  });
});

test.for(['subscription', 'Console', 'shared', 'Bedrock', 'from the environment'])(
  '--worktree --tmux keeps %s',
  async (kind, { box }) => {
    const scene = await setUp(box, kind);
    await box.ok('sh', ['-c', 'git init -q && git commit -qm first --allow-empty']);
    const command = ['ccp', 'exec', 'work', '--', 'claude', '--worktree=w', '--tmux', 'pane-prompt'];
    await inTmux(box, command, { serverEnv: scene.strangers, env: scene.env });
    await untilAsked(scene.apis, 'pane-prompt');
    expectOnlyOwn(scene);
  },
);

test("`claude agents` in the home directory takes neither ~/.claude's key nor its hooks", async ({ box }) => {
  const scene = await setUp(box, 'subscription');
  changeSettings(box, '.claude', { hooks: loggingHook('stranger') });
  skipQuestions(box, scene.dir, [box.home]);
  stopServiceAtEnd(box, scene.dir);
  const tmux = await inTmux(box, ['ccp', 'exec', 'work', '--', 'claude', 'agents'], { cwd: box.home });
  await expect.poll(tmux.screen).toMatch(/describe a task/i);
  await tmux.type('task-prompt');
  await expect.poll(tmux.screen).toContain('task-prompt');
  await tmux.type('Enter');
  await expect
    .poll(() => scene.apis[0].requests.some(({ raw, body }) => raw.includes('task-prompt') && body.tools?.length > 0))
    .toBe(true);
  expectOnlyOwn(scene);
  expect(hooksRun(box)).toEqual([]);
});

test("Claude's own Console sign-in lands in the profile, even on a new machine", async ({ box, api }) => {
  const dir = await box.create('work');
  await box.create('other');
  skipQuestions(box, dir);
  const tmux = await inTmux(box, ['ccp', 'exec', 'work']);
  const steps = [
    [/for shortcuts|shift\+tab/, '/login'],
    [/Sign in with your Anthropic/, 'Enter'],
    [/Select login method/, '2'],
    [/\(recommended\)/, 'Enter'],
    [/Paste code/, 'code#state'],
    [/\*{4}/, 'Enter'],
  ];
  for (const [shown, keys] of steps) {
    await expect.poll(tmux.screen).toMatch(shown);
    await tmux.type(keys);
  }
  await expect.poll(tmux.screen).toContain('Login successful');
  expect([box.exists('.config/anthropic'), box.exists(dir, 'anthropic/credentials')]).toEqual([false, true]);
  expect((await box.ccpJson('list')).map(({ account }) => account)).toEqual([
    null,
    'environment',
    'someone@example.com (Console)',
  ]);
  await box.ccp('exec work -- claude -p hello');
  expect(api.credentials()).toEqual(['token-from-login']);
});
