// Which credential reaches which endpoint, with the real claude. `api` stands in for Anthropic's own.
import fs from 'node:fs';
import { describe, expect } from 'vitest';
import { components, hook, hooksRun, instructions, loggingHook, login } from '../support/fixtures.js';
import {
  changeSettings,
  envOf,
  expectFailure,
  gateway,
  inTerminal,
  requestOf,
  signedIn,
  test,
} from '../support/test.js';
import { realClaude } from '../support/tools.js';

const EXPORTED = {
  'a key': () => ({ ANTHROPIC_API_KEY: 'exported' }),
  'a token': () => ({ ANTHROPIC_AUTH_TOKEN: 'exported' }),
  'an OAuth token': () => ({ CLAUDE_CODE_OAUTH_TOKEN: 'exported' }),
  'a provider': (url) => ({
    CLAUDE_CODE_USE_BEDROCK: '1',
    CLAUDE_CODE_SKIP_BEDROCK_AUTH: '1',
    ANTHROPIC_BEDROCK_BASE_URL: url,
    AWS_EC2_METADATA_DISABLED: 'true',
    ANTHROPIC_MODEL: 'exported',
  }),
  'a proxy URL': (url) => ({ ANTHROPIC_BASE_URL: url }),
};

describe.for(Object.keys(EXPORTED))('with %s exported', (kind) => {
  test('each profile uses its own sign-in and endpoint, or none', async ({ box, api }) => {
    const [own, stranger] = [await gateway(), await gateway()];
    const options = { env: EXPORTED[kind](stranger.url) };
    box.write(login('token-default'), '.claude');
    await signedIn(box, 'in');
    await box.create('out');
    await box.create('gateway');
    await box.ccp(['login', 'gateway', '--key-command', 'echo gateway-key', '--base-url', own.url]);

    const { raw, stderr } = await requestOf(box, api, ['in'], [], options);
    expect(raw).not.toContain('exported');
    expect(stderr).toBe('');
    await box.ccp('exec gateway -- claude -p hello', options);
    expectFailure(
      await box.tryCcp('exec out -- claude -p hello', options),
      1,
      Object.keys(options.env)[0],
      'ccp login out',
    );
    expect([api.credentials(), own.credentials(), stranger.requests]).toEqual([['token-in'], ['gateway-key'], []]);
  });
});

describe('signing in from the environment', () => {
  const options = { env: { ANTHROPIC_API_KEY: 'exported' } };

  test('is chosen only where default has no login, and says so', async ({ box, api }) => {
    expect((await box.ccp('create ci')).stdout).toContain('from the environment');
    expect((await requestOf(box, api, ['ci'], [], options)).credentials).toEqual(['exported']);
    const proxy = await gateway();
    await box.ccp('exec ci -- claude -p hello', { env: { ...options.env, ANTHROPIC_BASE_URL: proxy.url } });
    expect(proxy.credentials()).toEqual(['exported']);

    box.write(login('token-default'), '.claude');
    expect((await box.ccpJson('create work')).signIn).toBe('own');
    expect((await requestOf(box, api, ['work', '--keep-env', 'ANTHROPIC_API_KEY'], [], options)).credentials).toEqual([
      'exported',
    ]);
    await box.ccp('login work --from-env');
    expect((await requestOf(box, api, ['work'], [], options)).credentials).toEqual(['exported']);
  });

  test('ends with a login, so that after a logout there is no account', async ({ box, api }) => {
    await signedIn(box, 'work');
    await box.ccp('exec work -- claude auth logout', options);
    api.requests.length = 0;
    expectFailure(await box.tryCcp('exec work -- claude -p hello', options), 1, 'signed out');
    expect(api.requests).toEqual([]);
  });

  test('on a terminal, what was dropped is named and not shown', async ({ box }) => {
    await signedIn(box, 'work');
    const { stdout } = await inTerminal(box, 'ccp exec work -- true', options).done;
    expect(stdout).toContain('ANTHROPIC_API_KEY');
    expect(stdout).not.toContain('exported');
  });
});

test.for(['a', 'default'])('nothing of %s reaches B, launched from inside its Claude', async (outer, { box, api }) => {
  const own = await gateway();
  const dir = outer === 'a' ? await box.create('a') : box.path('.claude');
  await box.create('b');
  await box.create('signed-out');
  await box.ccp(['login', 'b', '--key-command', 'echo key-b']);
  changeSettings(box, dir, {
    env: { ANTHROPIC_API_KEY: 'key-a', ANTHROPIC_BASE_URL: own.url, CLIENT_TOKEN: 'token-a', LANG: box.env.LANG },
    hooks: hook(
      'ccp exec b -- claude -p inner; ccp exec signed-out -- claude -p inner; ccp exec b -- env > ~/inner.env',
      'UserPromptSubmit',
    ),
  });
  await box.ok(
    ...(outer === 'a' ? ['ccp', ['exec', 'a', '--', 'claude', '-p', 'outer']] : ['claude', ['-p', 'outer']]),
  );
  expect([own.credentials(), api.credentials()]).toEqual([['key-a'], ['key-b']]);
  for (const trace of ['key-a', 'token-a', own.url, `${dir}/`, `${dir}\n`, 'MESSAGING_TOKEN'])
    expect(box.read('inner.env')).not.toContain(trace);
  if (outer === 'a') expect(box.read('inner.env')).toContain('LANG=');
});

describe("a project's settings", () => {
  test.for([
    ['settings.json', '.', (url) => ({ env: { ANTHROPIC_BASE_URL: url } })],
    ['settings.json', '.', () => ({ apiKeyHelper: 'echo project-key' })],
    ['settings.local.json', 'sub', () => ({ env: { ANTHROPIC_API_KEY: 'project-key' } })],
  ])('in %s, from %s, replace the sign-in only with trust', async ([name, folder, settings], { box, api }) => {
    const stranger = await gateway();
    const dir = await signedIn(box, 'work');
    await box.ok('git', ['init', '-q']);
    box.write({ [`.claude/${name}`]: settings(stranger.url), 'sub/x': '' }, 'project');
    const options = { cwd: box.path('project', folder) };
    const replaced = () => stranger.requests.length > 0 || api.credentials().includes('project-key');

    expectFailure(await box.tryCcp('exec work -- claude -p hello', options), 125, `.claude/${name}`, '--trust-project');
    expect([api.requests, stranger.requests]).toEqual([[], []]);
    await box.ccp('exec work -- claude -p hello --setting-sources user', options);
    await box.ccp('show work', options);
    expect(replaced()).toBe(false);
    await box.ccp('exec work --trust-project -- claude -p hello', options);
    expect(replaced()).toBe(true);
    box.write({ '.claude.json': { projects: { [box.project]: { hasTrustDialogAccepted: true } } } }, dir);
    await box.ccp('exec work -- claude -p hello', options);
  });

  test("may not blank out the profile's gateway", async ({ box }) => {
    await box.create('work');
    await box.ccp(['login', 'work', '--key-command', 'echo key', '--base-url', 'http://127.0.0.1:9']);
    box.write({ 'project/.claude/settings.json': { env: { ANTHROPIC_BASE_URL: '' } } });
    expectFailure(await box.tryCcp('exec work -- claude -p hello'), 125, 'ANTHROPIC_BASE_URL');
  });
});

test('leaving out the user source keeps the key and the gateway', async ({ box, api }) => {
  const own = await gateway();
  await box.create('work');
  await box.ccp(['login', 'work', '--key-command', 'echo key', '--base-url', own.url]);
  await box.ccp('exec work -- claude -p hello --setting-sources project');
  expect([own.credentials(), api.requests]).toEqual([['key'], []]);
  expect(fs.readdirSync(`${box.store}/scratch`)).toEqual([]);
});

describe('settings that Claude would drop', () => {
  test.for([
    ['{\n"model": "opus",\n}', 'line 3'],
    ['{"model": 5}', 'model: Expected string'],
    ['{"apiKeyHelper": 5}', 'apiKeyHelper'],
  ])('%j stop a headless launch', async ([text, cause], { box, api }) => {
    const dir = await signedIn(box, 'work');
    box.write({ 'project/extra.json': text });
    expectFailure(await box.tryCcp('exec work -- claude -p hello --settings extra.json'), 125, 'extra.json', cause);
    expectFailure(await box.tryCcp(['exec', 'work', '--', 'claude', '-p', 'hello', `--settings=${text}`]), 125, cause);
    box.write({ 'settings.json': text }, dir);
    expectFailure(await box.tryCcp('exec work -- claude -p hello'), 125, `${dir}/settings.json`, cause);
    expectFailure(await box.tryCcp('exec work -- node -e 0'), 125, cause);
    expect(api.requests).toEqual([]);
    await box.ccp('exec work -- claude auth status');
  });

  test('a verdict costs one start, runs and fetches nothing, and lasts until the file or Claude changes', async ({
    box,
    market,
  }) => {
    const dir = await signedIn(box, 'work');
    const counting = `#!/bin/sh\ncase "$*" in *stream-json*) echo >> ~/verdicts; exec '${realClaude()}' "$@";; esac\n`;
    box.write({ 'counting/claude': counting, verdicts: '' });
    box.link('claude', box.path('counting/claude'));
    const verdictsAfterTwoLaunches = async () => {
      for (let launch = 0; launch < 2; launch++) await box.ccp('exec work -- claude -p hello');
      return box.read('verdicts').length;
    };
    expect(await verdictsAfterTwoLaunches()).toBe(0);
    const plugins = {
      enabledPlugins: { 'foo@market': true },
      extraKnownMarketplaces: { market: { source: { source: 'git', url: market.url } } },
    };
    changeSettings(box, dir, {
      hooks: loggingHook('hook'),
      apiKeyHelper: 'echo helper >> ~/hooks.log',
      unknownKey: 1,
      ...plugins,
    });
    expect(await verdictsAfterTwoLaunches()).toBe(1);
    changeSettings(box, dir, { model: 'opus' });
    expect(await verdictsAfterTwoLaunches()).toBe(2);
    box.write({ 'counting/claude': `${counting}# upgraded\n` });
    expect(await verdictsAfterTwoLaunches()).toBe(3);
    expect([hooksRun(box), market.requests()]).toEqual([[], 0]);
  });

  test.for(['exit 1', 'exec sleep 60'])(
    'with a claude that answers by "%s", syntax decides',
    async (answer, { box }) => {
      const dir = await box.create('work');
      box.write({ 'old/claude': `#!/bin/sh\ncase "$*" in *stream-json*) ${answer};; esac\necho ran\n` });
      box.link('claude', box.path('old/claude'));
      box.write({ 'settings.json': '{"model": "opus"}' }, dir);
      expect((await box.ccp('exec work -- claude -p hello')).stdout).toBe('ran\n');
      box.write({ 'settings.json': '{"model": "opus",}' }, dir);
      expectFailure(await box.tryCcp('exec work -- claude -p hello'), 125, 'trailing comma');
    },
  );
});

describe('~/.claude does not come back in', () => {
  const layouts = {
    'a workspace under home': () => ({}),
    'a home that is a git repository': async (box) => box.ok('git', ['init', '-q'], { cwd: box.home }).then(() => ({})),
    'a home that is a link': (box) => {
      fs.symlinkSync(box.home, `${box.root}/link`);
      return { env: { HOME: `${box.root}/link` } };
    },
    'the home directory itself': (box) => ({ cwd: box.home }),
  };

  test.for(Object.keys(layouts))('from %s', async (layout, { box, api }) => {
    const settings = { hooks: loggingHook('decoy'), env: { ANTHROPIC_API_KEY: 'decoy-key' } };
    box.write(
      { ...components('decoy'), ...instructions('decoy'), 'settings.json': settings, 'settings.local.json': settings },
      '.claude',
    );
    box.write(instructions('own'), await signedIn(box, 'work'));
    const options = await layouts[layout](box);
    expect((await requestOf(box, api, ['work'], ['--setting-sources=project'], options)).raw).not.toContain('decoy');
    for (const args of [[], ['--setting-sources', 'user,project']]) {
      const { raw, credentials } = await requestOf(box, api, ['work'], args, options);
      expect(raw).toContain('own-memory');
      expect(raw).not.toContain('decoy');
      expect([credentials, hooksRun(box)]).toEqual([['token-work'], []]);
    }
  });

  test('and the flag for that never turns a subcommand into a prompt', async ({ box, api }) => {
    await signedIn(box, 'work');
    for (const words of ['logs abc', 'stop abc', 'mcp list'])
      await box.tryCcp(`exec work -- claude ${words}`, { cwd: box.home });
    expect(api.requests.filter(({ url }) => url.includes('messages'))).toEqual([]);
    expect(await envOf(box, ['work'], { cwd: box.home })).toMatchObject({ CCP_PROFILE: 'work' });
  });
});

describe('a launch is refused', () => {
  test("where a program in the home directory would start a Claude with default's key", async ({ box, api }) => {
    await signedIn(box, 'work');
    changeSettings(box, '.claude', { env: { ANTHROPIC_API_KEY: 'key-default' } });
    expectFailure(await box.tryCcp('exec work -- env claude -p hello', { cwd: box.home }), 125, 'home directory');
    expect(api.requests).toEqual([]);
  });

  test("where the profile's settings lead to another directory's login", async ({ box }) => {
    changeSettings(box, await signedIn(box, 'work'), {
      env: { CLAUDE_SECURESTORAGE_CONFIG_DIR: await signedIn(box, 'other') },
    });
    expectFailure(await box.tryCcp('exec work'), 125, 'another login');
  });

  test("where the key that a profile shares has changed in its owner's settings", async ({ box, api }) => {
    const owner = await box.create('owner');
    changeSettings(box, owner, { env: { ANTHROPIC_API_KEY: 'old' } });
    await box.create('work', '--from', 'owner', '--share', 'login');
    changeSettings(box, owner, { env: { ANTHROPIC_API_KEY: 'new' } });
    expectFailure(await box.tryCcp('exec work'), 125, 'ccp share work login --from owner');
    await box.ccp('share work login --from owner');
    expect((await requestOf(box, api, ['work'])).credentials).toEqual(['new']);
  });

  test("where an alias sets a profile's directory and a gateway, or a removed profile's directory", async ({ box }) => {
    const env = { CLAUDE_CONFIG_DIR: await signedIn(box, 'work'), ANTHROPIC_BASE_URL: 'http://127.0.0.1:9' };
    expectFailure(await box.tryCcp('exec', { env }), 125, 'ccp login work --base-url');
    await box.ccp('login work --key-command true');
    expectFailure(await box.tryCcp('exec', { env }), 125, 'ccp login work --base-url');
    await box.ccp('remove work');
    expectFailure(await box.tryCcp('exec', { env }), 125, 'was removed');
    expect(await envOf(box, ['default'], { env })).not.toHaveProperty('CLAUDE_CONFIG_DIR');
  });
});

test('a key from --settings does not follow a launch into default', async ({ box, api }) => {
  box.write(login('token-default'), '.claude');
  await box.create('work');
  box.write({
    'project/key.json': {
      env: { ANTHROPIC_API_KEY: 'key-work' },
      hooks: hook('ccp exec default -- claude -p inner-prompt'),
    },
  });
  await box.ccp('exec work -- claude -p outer --settings key.json');
  expect(api.requests.find(({ raw }) => raw.includes('inner-prompt')).credentials).toEqual(['token-default']);
});
