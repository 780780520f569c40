import fs from 'node:fs';
import { expect } from 'vitest';
import { hook, hooksRun, loggingHook, login } from '../support/fixtures.js';
import { changeSettings, expectFailure, requestOf, signedIn, snapshot, test } from '../support/test.js';

const settingsOf = (box, dir) => box.json(dir, 'settings.json');
const config = (box, ...args) => box.ccp(['config', ...args]);

test('sets values of the type that suits each key, and Claude acts on them', async ({ box, api }) => {
  const [a, b] = [await signedIn(box, 'a'), await box.create('b')];
  for (const [key, value] of Object.entries({
    'env.DEBUG': '1',
    'env.a.b': '{"x":1}',
    cleanupPeriodDays: '90',
    language: '42',
    verbose: 'true',
    model: 'haiku',
  }))
    await config(box, 'all', key, value);
  await config(box, 'a', 'env.FLAGS', '--', '--json');
  await config(box, 'a', 'hooks.SessionStart', JSON.stringify(loggingHook('ran').SessionStart[0]), '--add');
  expect(settingsOf(box, b)).toMatchObject({
    env: { DEBUG: '1', 'a.b': '{"x":1}' },
    cleanupPeriodDays: 90,
    language: '42',
    verbose: true,
  });
  expect([(await requestOf(box, api, ['a'])).body.model, hooksRun(box), settingsOf(box, a).env.FLAGS]).toEqual([
    expect.stringContaining('haiku'),
    ['ran'],
    '--json',
  ]);
  expect(box.exists('.claude')).toBe(false);

  await config(box, 'b', 'model', '--unset');
  expect([(await config(box, 'a', 'model')).stdout, (await config(box, 'b', 'model')).stdout]).toEqual(['haiku\n', '']);
  expect((await config(box, 'all', 'model')).stdout).toBe('PROFILE  model\na        haiku\nb        -\n');
  expect(await box.ccpJson('config b,a verbose')).toEqual(
    ['b', 'a'].map((profile) => ({ profile, key: 'verbose', value: true })),
  );
  expect((await config(box, 'a')).stdout).toMatch(/^env\.DEBUG +1$/m);
});

test('adds to a list and takes from it, once however often it is asked', async ({ box }) => {
  const dir = await box.create('a');
  const [x, y] = ['x', 'y'].map((command) => ({ type: 'command', command }));
  changeSettings(box, dir, { hooks: { Stop: [{ matcher: '', hooks: [x, y] }] }, availableModels: ['opus'] });
  for (const rule of ['Read(.env)', 'Bash(rm:*)', 'Read(.env)'])
    await config(box, 'a', 'permissions.deny', rule, '--add');
  for (const model of ['opus', 'haiku']) await config(box, 'a', 'fallbackModel', model, '--add');
  await config(box, 'a', 'permissions.deny', 'Bash(rm:*)', '--unset');
  await config(box, 'a', 'hooks.Stop', JSON.stringify({ matcher: '', hooks: [x] }), '--unset');
  await config(box, 'a', 'availableModels', 'opus', '--unset');
  expect(settingsOf(box, dir)).toMatchObject({
    permissions: { deny: ['Read(.env)'] },
    fallbackModel: ['opus', 'haiku'],
    hooks: { Stop: [{ matcher: '', hooks: [y] }] },
    availableModels: [],
  });
  expect((await config(box, 'a', 'permissions.deny', 'Other', '--unset')).stdout).toBe('a: nothing to change\n');
});

test.for([
  [['cleanupPeriodDays', 'soon'], 'Expected number'],
  [['permissions.defaultMode', 'careful'], 'permissions.defaultMode'],
  [['effortLevel', 'huge'], 'would ignore'],
  [['permissions.deny', 'Bash((', '--add'], 'would ignore'],
  [['hooks', JSON.stringify(hook('x', 'Stpo'))], 'would ignore'],
  [['permissions.deny', 'Read'], '--add'],
  [['statusLine', '{"type": “command”}'], 'curly'],
  [['model.name', 'x'], 'no keys of its own'],
  [['model', 'x', '--add'], 'not a list'],
  [['env.CLAUDE_CONFIG_DIR', '/x'], 'out of the profile'],
  [['mcpServers.a.command', 'x'], 'ccp add-mcp'],
  [['env.A=1'], 'not a key'],
])('refuses %j', async ([args, words], { box }) => {
  changeSettings(box, await box.create('a'), { model: 'opus' });
  const before = snapshot(`${box.store}/dirs`);
  const result = await box.tryCcp(['config', 'a', ...args]);
  expect([result.code > 0, snapshot(`${box.store}/dirs`), await box.ccpJson('undo --list')]).toEqual([
    true,
    before,
    [],
  ]);
  expectFailure(result, result.code, words);
});

test('notes an unknown key, and mends one wrong value while there is another', async ({ box }) => {
  const dir = await box.create('a');
  changeSettings(box, dir, { model: 5, verbose: 5 });
  await config(box, 'a', 'model', 'opus');
  expect((await config(box, 'a', 'permissions.defaltMode', 'plan')).stderr).toContain(
    'Did you mean permissions.defaultMode?',
  );
  expectFailure(await box.tryCcp('config model opus'), 2, 'ccp config default model');
  for (const word of ['set', 'get', 'edit'])
    expectFailure(await box.tryCcp(`${word} a model`), 2, 'Did you mean config?');
});

test("changes a sign-in only where that is plainly meant, and keeps ccp's own settings", async ({ box }) => {
  const dir = await signedIn(box, 'a');
  await box.create('b', '--from', 'a', '--share', 'login');
  expectFailure(await box.tryCcp('config all env.ANTHROPIC_API_KEY key'), 2, 'one profile at a time');
  expectFailure(await box.tryCcp('config b apiKeyHelper true'), 1, 'uses the login of a');
  expectFailure(await box.tryCcp('config a env.ANTHROPIC_BASE_URL https://a.example'), 1, 'gets the login token');
  await box.ccp('login a --bedrock acme');
  const before = settingsOf(box, dir);
  await config(box, 'a', 'env', '{"X":"1"}');
  await config(box, 'a', 'claudeMdExcludes', '--unset');
  expect(settingsOf(box, dir)).toEqual({ ...before, env: { ...before.env, X: '1' } });
});

test('makes settings private when it writes a secret into them', async ({ box }) => {
  box.write({ '.claude/settings.json': {} });
  fs.chmodSync(box.path('.claude/settings.json'), 0o644);
  const mode = () => fs.statSync(box.path('.claude/settings.json')).mode & 0o777;
  await config(box, 'default', 'env.DEBUG', '1');
  expect(mode()).toBe(0o644);
  await config(box, 'default', 'env.GITHUB_TOKEN', 'made-up');
  expect(mode()).toBe(0o600);
});

test('--edit checks the result, keeps a refused draft, and loses nothing that was written meanwhile', async ({
  box,
}) => {
  const dir = await box.create('a');
  changeSettings(box, dir, { model: 'opus', verbose: true });
  const edit = (EDITOR) => box.tryCcp('config a --edit', { env: { EDITOR } });
  expect(await edit('ccp config a theme dark && sed -i.old s/opus/haiku/')).toMatchObject({ code: 0 });
  expect(settingsOf(box, dir)).toMatchObject({ model: 'haiku', theme: 'dark' });

  const before = snapshot(dir);
  for (const [editor, words] of [
    ['sed -i.old s/true/7/', 'verbose'],
    ['sed -i.old s/true/tru/', 'line'],
  ]) {
    const result = await edit(editor);
    expectFailure(result, 1, words);
    expect(box.read(/Your version is in (.*)/.exec(result.stderr)[1])).toContain('haiku');
  }
  expectFailure(await edit('false'), 1, 'nothing was changed');
  expectFailure(await edit(': >'), 1, 'came back empty');
  expectFailure(await edit(''), 2, 'EDITOR');
  expect(snapshot(dir)).toEqual(before);

  box.write({ 'settings.json': '{"env": {"CLAUDE_CONFIG_DIR": "/x"},}' }, dir);
  expectFailure(await edit('sed -i.old s/,//'), 1, 'out of the profile');
  box.write({ ...login('token'), 'settings.json': '{"env": {"ANTHROPIC_BASE_URL": "http://127.0.0.1:1"},}' }, dir);
  expectFailure(await edit('sed -i.old s/,//'), 1, 'login token');

  box.write({ 'settings.json': '{"model": "opus",}' }, dir);
  expect([(await edit('sed -i.old s/,//')).code, settingsOf(box, dir)]).toEqual([0, { model: 'opus' }]);
});
