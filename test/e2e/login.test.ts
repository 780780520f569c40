import { describe, expect } from 'vitest';
import { login, writeMarketplace } from '../support/fixtures.js';
import {
  changeSettings,
  expectFailure,
  gateway,
  loginWithClaude,
  requestOf,
  signedIn,
  snapshot,
  test,
  untilPrinted,
} from '../support/test.js';

const accounts = async (box) =>
  Object.fromEntries((await box.ccpJson('list')).map(({ name, account }) => [name, account]));

test("`login` runs Claude's own sign-in in that profile, and ends the earlier one", async ({ box, api }) => {
  const old = await gateway();
  await box.create('work');
  await box.ccp(['login', 'work', '--key-command', 'echo old-key', '--base-url', old.url]);
  await loginWithClaude(box, 'login work');
  expect(await accounts(box)).toEqual({ default: null, work: 'someone@example.com' });
  expect((await requestOf(box, api, ['work'])).credentials).toEqual(['token-from-login']);
  expect(old.requests).toEqual([]);
});

test('a key command and a gateway go into native settings', async ({ box }) => {
  const own = await gateway();
  const dir = await box.create('work');
  box.write({ 'settings.json': { model: 'opus', env: { ANTHROPIC_API_KEY: 'old', EDITOR: 'vi' } } }, dir);
  await box.ccp(['login', 'work', '--base-url', own.url]);
  const { backup } = await box.ccpJson(['login', 'work', '--key-command', 'echo new']);
  expect(box.json(dir, 'settings.json')).toEqual({
    model: 'opus',
    apiKeyHelper: 'echo new',
    env: { ANTHROPIC_BASE_URL: own.url, EDITOR: 'vi', ANTHROPIC_CONFIG_DIR: `${dir}/anthropic` },
  });
  expect(box.json(backup, 'settings.json').env.ANTHROPIC_API_KEY).toBe('old');
  await box.claude(dir, '-p hello');
  expect(own.credentials()).toEqual(['new']);
  expectFailure(await box.tryCcp('login work --base-url example.com'), 2, 'https://');
  expectFailure(await box.tryCcp('login work --key-command sk-ant-made-up'), 2, 'not the key');
});

describe('a shared login', () => {
  test.for(['owner', 'default'])(
    'of %s is used with no token copied, and follows its owner',
    async (owner, { box, api }) => {
      const ownerDir = owner === 'default' ? box.path('.claude') : await box.create(owner);
      box.write(login('token-1'), ownerDir);
      const dir = await box.create('project', '--from', owner, '--share', 'login');
      await box.create('second', '--from', 'project', '--share', 'login');
      expect(
        (await requestOf(box, api, ['project'], [], { env: { ANTHROPIC_API_KEY: 'exported' } })).credentials,
      ).toEqual(['token-1']);
      box.write(login('token-2'), ownerDir);
      expect((await requestOf(box, api, ['second'])).credentials).toEqual(['token-2']);
      expect(JSON.stringify(snapshot(dir))).not.toContain('token-1');
      expect((await box.ccp('list')).stdout).toMatch(new RegExp(`second +subscription \\(${owner}'s login\\)`));
      expectFailure(await box.tryCcp('login project'), 1, `ccp login ${owner}`);
    },
  );

  test("is out of reach of ccp's plugin commands", async ({ box }) => {
    const owner = await box.create('owner');
    box.write(
      {
        '.credentials.json': {
          ...login('token')['.credentials.json'],
          pluginSecrets: { 'foo@market': { key: 'secret' } },
        },
      },
      owner,
    );
    const before = box.read(owner, '.credentials.json');
    await box.create('project', '--from', 'owner', '--share', 'login');
    await box.ccp(['add-marketplace', 'project', writeMarketplace(box, 'market', ['foo'])]);
    await box.ccp('install-plugin project foo@market');
    await box.ccp('uninstall-plugin project foo@market');
    expect(box.read(owner, '.credentials.json')).toBe(before);
  });

  test('in settings follows `ccp login`; unsharing signs out; what was there is set aside', async ({ box, api }) => {
    const own = await gateway();
    await box.create('owner');
    await box.ccp(['login', 'owner', '--key-command', 'echo one', '--base-url', own.url]);
    const secrets = { ...login('token-project')['.credentials.json'], mcpOAuth: { notes: {} } };
    box.write({ '.credentials.json': secrets }, await box.create('project'));
    const { setAside } = await box.ccpJson('share project login --from owner');
    expect(box.read(setAside, '.credentials.json')).toContain('token-project');
    await box.ccp(['login', 'owner', '--key-command', 'echo two']);
    await box.ccp('exec project -- claude -p hello');
    await box.ccp('unshare project login');
    expectFailure(await box.tryCcp('exec project -- claude -p hello'), 1);
    expect([own.credentials(), api.requests, (await accounts(box)).project]).toEqual([['two'], [], null]);
  });

  test('is refused for a Console key, or where there is none', async ({ box }) => {
    const dir = await box.create('owner');
    changeSettings(box, dir, { model: 'opus' });
    expectFailure(await box.tryCcp('create p --from owner --share login'), 1, 'no login');
    box.write({ '.claude.json': { primaryApiKey: 'made-up' } }, dir);
    expectFailure(await box.tryCcp('create p --from owner --share login'), 1, 'Console key');
    expectFailure(await box.tryCcp('create p --share login'), 2, '--from');
  });
});

test('an interrupted sign-in changes nothing, and a gateway gets a stored login only after a yes', async ({
  box,
  api,
}) => {
  const dir = await signedIn(box, 'work');
  expectFailure(await box.tryCcp('login work --base-url http://127.0.0.1:9'), 1, 'login token', '--yes');
  await box.ccp('login work --base-url http://127.0.0.1:9 --key-command true');
  const settings = box.read(dir, 'settings.json');
  const child = box.start('ccp', ['login', 'work'], { detached: true });
  await untilPrinted(child, 'Paste code');
  process.kill(-child.pid, 'SIGINT');
  expectFailure(await child.done, 1, 'did not finish');
  expect([box.read(dir, 'settings.json'), api.credentials().includes('token-from-login')]).toEqual([settings, false]);
});
