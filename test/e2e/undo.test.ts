import fs from 'node:fs';
import { describe, expect } from 'vitest';
import { account, components, hooksRun, login } from '../support/fixtures.js';
import {
  backdate,
  changeSettings,
  changeState,
  expectFailure,
  inTerminal,
  listed,
  loginWithClaude,
  requestOf,
  signedIn,
  snapshot,
  test,
  untilPrinted,
} from '../support/test.js';

const settingsOf = (box, dir) => box.json(dir, 'settings.json');
const leftBy = async (box, args = '') =>
  (await box.ccpJson(`undo ${args} --yes`)).profiles.flatMap(({ left }) => left.map(({ name }) => name));

test('goes back a command at a time, in every profile or in one, and follows a rename', async ({ box }) => {
  const [a, b] = [await box.create('a'), await box.create('b')];
  box.write({ 'settings.json': '\ufeff{ "permissions": {"deny": ["A", "B", "C"]},\r\n"model": "haiku" }' }, a);
  const before = snapshot(a);
  await box.ccp('config a permissions.deny A --unset');
  await box.ccp('config all model opus');
  await box.ccp('config all model opus');
  await box.ccp('config all env.X 1');
  await box.ccp('rename b c');

  expectFailure(await box.tryCcp('undo'), 1, 'c: remove setting env.X', '--yes');
  await box.ccp('undo c --yes');
  expect([settingsOf(box, a).env, settingsOf(box, b).env?.X]).toEqual([{ X: '1' }, undefined]);
  expect(await box.ccpJson('undo --yes')).toMatchObject({ command: 'config env.X', profiles: [{ profile: 'a' }] });
  const terminal = inTerminal(box, 'ccp undo');
  await untilPrinted(terminal, 'Undo it?');
  terminal.stdin.write('y');
  expect([(await terminal.done).code, settingsOf(box, a).model, settingsOf(box, b).model]).toEqual([
    0,
    'haiku',
    undefined,
  ]);

  expect((await box.ccpJson('undo --list')).map(({ command, state }) => `${command}: ${state}`)).toEqual([
    'config env.X: undone',
    'config model: undone',
    'config permissions.deny --unset: done',
  ]);
  await box.ccp('undo --yes');
  expect(snapshot(a)).toEqual(before);
  expect((await box.ccp('undo')).stdout).toBe('There is nothing to undo.\n');
});

test('leaves and names what has changed since, and what was added since', async ({ box }) => {
  const dir = await box.create('work');
  box.write({ 'CLAUDE.md': 'mine', 'rules/a.md': 'mine' }, dir);
  const team = { 'CLAUDE.md': 'team', 'rules/a.md': 'team', 'skills/s/SKILL.md': 'team' };
  const settings = { model: 'opus', theme: 'dark', permissions: { deny: ['Team'] } };
  box.write(
    { 'ccp.json': { mcpServers: { s: { command: 'team' } } }, 'settings.json': settings, ...team },
    'project/team',
  );
  await box.ccp('apply work team --yes');
  box.write({ 'CLAUDE.md': 'edited' }, dir);
  changeSettings(box, dir, { model: 'haiku', permissions: { deny: ['Team', 'Mine'] } });
  changeState(box, dir, { mcpServers: { s: { command: 'edited' } } });

  expect((await leftBy(box)).sort()).toEqual(['CLAUDE.md', 'model', 's']);
  expect([box.read(dir, 'CLAUDE.md'), box.read(dir, 'rules/a.md'), box.exists(dir, 'skills/s')]).toEqual([
    'edited',
    'mine',
    false,
  ]);
  expect(settingsOf(box, dir)).toMatchObject({ model: 'haiku', permissions: { deny: ['Mine'] } });
  expect(settingsOf(box, dir).theme).toBeUndefined();
});

describe('plugins come back offline', () => {
  async function withPlugins(box, market) {
    const dir = await signedIn(box, 'work');
    await box.ccp(`add-marketplace work ${market.url}`);
    await box.ccp('install-plugin work foo@market bar@market');
    return dir;
  }
  const running = async (box) => {
    fs.rmSync(box.path('hooks.log'), { force: true });
    await box.ccp('exec work -- claude -p hello');
    return hooksRun(box)
      .map((line) => line.split(' ', 2).join(' '))
      .sort();
  };

  test('after an update and a gc, and an install goes again with what it brought', async ({ box, api, market }) => {
    const dir = await withPlugins(box, market);
    await market.publish('2.0.0');
    await box.ccp('update-plugins work');
    await box.ccp('update-plugins work');
    await box.ccp('gc --yes');
    expect(fs.readdirSync(`${dir}/plugins/cache/market/foo`)).toEqual(['2.0.0']);
    market.close();

    await box.ccp('undo --yes');
    expect([await running(box), api.requests.length > 0]).toEqual([['bar 1.0.0', 'dep 1.0.0', 'foo 1.0.0'], true]);
    expect(box.exists(dir, 'plugins/cache/market/foo/1.0.0/.orphaned_at')).toBe(false);
    await market.reopen();
    expect((await box.ccp('update-plugins work')).stdout).toContain('updated foo@market from 1.0.0 to 2.0.0');
    for (let step = 0; step < 3; step++) expect(await leftBy(box)).toEqual([]);
    expect([await running(box), box.json(dir, 'plugins/known_marketplaces.json')]).toEqual([[], {}]);
  });

  test('after a prune, with their marketplace, switches, options and secrets', async ({ box, api, market }) => {
    box.write(
      {
        'plugins/foo/.claude-plugin/plugin.json': {
          name: 'foo',
          version: '1.0.0',
          userConfig: {
            token: { type: 'string', title: 'T', description: 'T', sensitive: true },
            team: { type: 'string', title: 'T', description: 'T' },
          },
        },
      },
      `${box.root}/git/tools`,
    );
    await box.ok('git', ['commit', '-qam', 'options'], { cwd: `${box.root}/git/tools` });
    const dir = await withPlugins(box, market);
    await box.claude(dir, 'plugin configure foo@market --values-stdin', { input: '{"token":"SECRET","team":"web"}' });
    await box.claude(dir, 'plugin disable bar@market');
    const kept = () =>
      ['settings.json', '.credentials.json', 'plugins/installed_plugins.json', 'plugins/known_marketplaces.json'].map(
        (file) => box.json(dir, file),
      );
    const before = kept();
    expect(JSON.stringify(before)).toMatch(/web.*SECRET/);

    box.write({ 'project/team/ccp.json': {} });
    await box.ccp('apply work team --prune --yes');
    await box.ccp('gc --yes');
    expect(JSON.stringify(snapshot(dir))).not.toMatch(/SECRET|foo-skill/);
    market.close();
    expect((await box.ccp('undo --list')).stdout + (await box.ccp('undo --yes')).stdout).not.toContain('SECRET');
    expect(kept()).toEqual(before);
    expect((await requestOf(box, api, ['work'])).raw).toContain('foo-skill');
  });

  test('but a marketplace stays while a plugin that came later needs it', async ({ box, market }) => {
    const dir = await box.create('work');
    await box.ccp(`add-marketplace work ${market.url}`);
    await box.claude(dir, 'plugin install foo@market');
    expect(await leftBy(box)).toEqual(['market']);
    expect((await box.claude(dir, 'plugin list')).stdout).toContain('foo@market');
  });

  test("nor does it go from under a project's own plugin and its data", async ({ box, market }) => {
    const dir = await box.create('work');
    await box.ccp(`add-marketplace work ${market.url}`);
    await box.claude(dir, 'plugin install foo@market --scope project');
    box.write({ 'plugins/data/foo-market/db': 'mine' }, dir);
    await box.ccp('apply work lean --prune');
    await box.ccp('undo --yes');
    expect(await leftBy(box)).toEqual(['market']);
    const refused = await box.tryCcp('remove-marketplace work market');
    expectFailure(refused, 1, 'would go with its data');
    expect(box.read(dir, 'plugins/data/foo-market/db')).toBe('mine');
    await box.ok('sh', ['-c', /in that folder: (.*)/.exec(refused.stderr)[1]]);
    await box.ccp('remove-marketplace work market');
  });

  test('for 90 days, after which gc frees their files and undo says so', async ({ box, market }) => {
    await withPlugins(box, market);
    await box.ccp('uninstall-plugin work foo');
    const [owner] = fs.readdirSync(`${box.store}/backups`);
    const folder = `${box.store}/backups/${owner}/${fs.readdirSync(`${box.store}/backups/${owner}`).at(-1)}`;
    await box.ccp('gc --yes');
    expect(box.exists(folder, 'plugins/cache')).toBe(true);
    backdate(`${folder}/plugins/cache`, 91);
    await box.ccp('gc --yes');
    expect((await box.ccp('undo --yes')).stdout).toContain('left plugin foo@market: its backup is gone');
  });
});

describe('a sign-in', () => {
  test('comes back whole or not at all, with the variables that it took', async ({ box }) => {
    const dir = await box.create('work');
    changeSettings(box, dir, { env: { ...settingsOf(box, dir).env, AWS_REGION: 'mine' } });
    await box.ccp('login work --key-command true --base-url https://a.example');
    const gateway = box.read(dir, 'settings.json');
    await box.ccp('login work --bedrock acme --region eu-west-1');
    await box.ccp('undo --yes');
    expect(box.read(dir, 'settings.json')).toBe(gateway);

    await box.ccp('login work --bedrock acme --region eu-west-1');
    changeSettings(box, dir, { env: { ...settingsOf(box, dir).env, AWS_PROFILE: 'other' } });
    const edited = settingsOf(box, dir);
    expect((await leftBy(box)).sort()).toEqual(['account', 'env.AWS_REGION']);
    expect(settingsOf(box, dir)).toEqual(edited);
  });

  test('that a key put aside is in use again, and is still held to its account', async ({ box, api }) => {
    const dir = await signedIn(box, 'work');
    changeState(box, dir, { oauthAccount: account('me') });
    await box.ccp('exec work -- true');
    await box.ccp('login work --token', { input: 'sk-ant-oat01-made-up' });
    await box.ccp('undo --yes');
    expect((await requestOf(box, api, ['work'])).credentials).toEqual(['token-work']);
    expect(Object.values(snapshot(box.store)).filter((text) => text.includes('token-work-refresh'))).toHaveLength(1);
    changeState(box, dir, { oauthAccount: account('stranger') });
    expectFailure(await box.tryCcp('exec work -- true'), 125, 'belongs to me@example.com');
  });

  test("does not bring a gateway back for another account's login", async ({ box, api }) => {
    box.write(login('token-me'), '.claude');
    changeState(box, '.', { oauthAccount: account('me') });
    await box.ccp(`login default --base-url ${api.url} --yes`);
    await loginWithClaude(box, 'login default');
    const signedInAnew = settingsOf(box, '.claude');
    expect([await leftBy(box), settingsOf(box, '.claude')]).toEqual([['account'], signedInAnew]);
  });

  test('comes back although a model was chosen since, and its borrowers follow each change', async ({ box }) => {
    const dir = await box.create('owner');
    await box.ccp('login owner --key-command first');
    await box.ccp('login owner --key-command second --base-url https://a.example');
    const borrower = await box.create('borrower', '--from', 'owner', '--share', 'login');
    await box.ccp('config owner apiKeyHelper third');
    expect(settingsOf(box, borrower).apiKeyHelper).toBe('third');
    await box.ccp('undo --yes');
    changeSettings(box, dir, { model: 'gpt-x' });
    expect(await leftBy(box)).toEqual([]);
    expect([dir, borrower].map((one) => settingsOf(box, one).apiKeyHelper)).toEqual(['first', 'first']);
    await box.ccp('exec borrower -- true');
  });

  test('that another login replaced does not come back', async ({ box }) => {
    const [dir] = [await signedIn(box, 'work'), await signedIn(box, 'owner')];
    await box.ccp('share work login --from owner');
    expect(await leftBy(box)).toEqual(['stored login']);
    expect([await listed(box, 'work'), box.exists(dir, '.credentials.json')]).toMatchObject([
      { account: 'environment', shares: {} },
      false,
    ]);
  });

  test('does not overwrite a damaged secret store', async ({ box }) => {
    const dir = await signedIn(box, 'work');
    await box.ccp('login work --key-command true');
    box.write({ '.credentials.json': '{"mcpOAuth": {' }, dir);
    expectFailure(await box.tryCcp('undo --yes'), 1, '.credentials.json is damaged');
    expect(box.read(dir, '.credentials.json')).toBe('{"mcpOAuth": {');
  });

  test('does not come back over a login that was made since', async ({ box }) => {
    const dir = await signedIn(box, 'work');
    await box.ccp('login work --key-command true');
    box.write(login('newer'), dir);
    expect(await leftBy(box)).toEqual(['account']);
    expect(box.read(dir, '.credentials.json')).toContain('newer');
  });
});

test('a share and its end are taken back, unless the copy has been edited', async ({ box }) => {
  box.write({ ...components('default'), 'rules/a.md': '' }, '.claude');
  const dir = await box.create('work');
  box.write(components('own'), dir);
  const own = snapshot(dir);
  await box.ccp('share work skills,rules --from default');
  const shared = snapshot(dir);
  await box.ccp('unshare work skills rules');
  await box.ccp('undo --yes');
  expect([snapshot(dir), (await listed(box, 'work')).shares]).toEqual([
    shared,
    { skills: 'default', rules: 'default' },
  ]);
  await box.ccp('undo --yes');
  expect([snapshot(dir), (await listed(box, 'work')).shares]).toEqual([own, {}]);

  await box.ccp('share work skills --from default');
  await box.ccp('unshare work skills');
  box.write({ 'skills/default-skill/SKILL.md': 'edited' }, dir);
  expect([await leftBy(box), await leftBy(box)]).toEqual([['skills'], ['skills']]);
  expect(box.read(dir, 'skills/default-skill/SKILL.md')).toBe('edited');
});

test('one that fails can be run again, and a damaged record is named', async ({ box }) => {
  const dir = await box.create('work');
  await box.ccp('add-mcp work notes -- x');
  expectFailure(
    await box.tryCcp('undo --yes', { env: { CCP_CLAUDE: '/nowhere' } }),
    1,
    'Could not remove server notes',
  );
  changeState(box, dir, { mcpServers: { notes: { command: 'mine' } } });
  expectFailure(await box.tryCcp('undo'), 1, 'it has changed since', 'Pass over it?');
  changeState(box, dir, { mcpServers: { notes: { command: 'x' } } });
  await box.ccp('undo --yes');
  expect(box.json(dir, '.claude.json').mcpServers).toEqual({});

  await box.ccp('config work model opus');
  const record = `${box.store}/backups/${Object.keys(snapshot(`${box.store}/backups`))
    .filter((name) => name.endsWith('change.json'))
    .at(-1)}`;
  box.write({ [record]: { format: 2 } });
  expectFailure(await box.tryCcp('undo --yes'), 1, 'Upgrade ccp');
  box.write({ [record]: '{' });
  expectFailure(await box.tryCcp('undo --yes'), 1, record, 'delete');
});

test('a server comes back exactly, with its secrets, even one that Claude would not add', async ({ box }) => {
  const dir = await box.create('work');
  const add = 'mcp add -s user -t http --client-id id --client-secret oauth http://127.0.0.1:9/mcp';
  await box.claude(dir, add, { env: { MCP_CLIENT_SECRET: 'SECRET' } });
  const mcpServers = { ...box.json(dir, '.claude.json').mcpServers, 'my.server': { command: 'x', cwd: '/srv' } };
  changeState(box, dir, { mcpServers });
  const secrets = box.json(dir, '.credentials.json');
  await box.ccp('remove-mcp work oauth my.server');
  expect(JSON.stringify(snapshot(dir)).includes('SECRET')).toBe(false);
  await box.ccp('undo --yes');
  expect([box.json(dir, '.claude.json').mcpServers, box.json(dir, '.credentials.json')]).toMatchObject([
    mcpServers,
    secrets,
  ]);
});

test('what can never come back does not block what came before it', async ({ box }) => {
  const [dir] = [await box.create('work'), await box.create('owner')];
  box.write({ 'gone/settings.json': {} });
  const lines = [
    'config work model opus',
    'share work skills --from owner',
    'unshare work skills',
    'remove owner --purge -y',
    'adopt gone ~/gone',
    'config gone model opus',
  ];
  for (const line of lines) await box.ccp(line);
  fs.rmSync(box.path('gone'), { recursive: true });
  for (let step = 0; step < 3; step++) await box.ccp('undo --yes');
  expect(settingsOf(box, dir).model).toBeUndefined();
});
