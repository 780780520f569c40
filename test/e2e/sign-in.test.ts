// Kinds of sign-in, and the routes by which one used to give way to another.
import fs from 'node:fs';
import { describe, expect } from 'vitest';
import { expectOnlyOwn, setUp } from '../support/crossing.js';
import { account, components, consoleLogin, instructions, login } from '../support/fixtures.js';
import {
  changeSettings,
  changeState,
  envOf,
  expectFailure,
  gateway,
  inTerminal,
  listed,
  loginWithClaude,
  requestOf,
  signedIn,
  snapshot,
  test,
  untilPrinted,
} from '../support/test.js';

describe('a Console login', () => {
  test('belongs to one profile, and a logout or a purge ends only that one', async ({ box, api }) => {
    box.write(consoleLogin('token-default'), '.config/anthropic');
    for (const name of ['a', 'b', 'c']) box.write(consoleLogin(`token-${name}`), `${await box.create(name)}/anthropic`);
    await box.create('borrower', '--from', 'a', '--share', 'login');
    await box.create('of-default', '--from', 'default', '--share', 'login');
    await box.ccp('exec b -- claude auth logout');
    await box.ccp('remove c --purge --yes');
    for (const [name, token] of Object.entries({
      a: 'token-a',
      borrower: 'token-a',
      default: 'token-default',
      'of-default': 'token-default',
    })) {
      expect((await requestOf(box, api, [name])).credentials).toEqual([token]);
      expect((await listed(box, name)).account).toBe(`${token}@example.com (Console)`);
    }
    expectFailure(await box.tryCcp('exec b -- claude -p hello'), 1, '.config/anthropic', 'ccp login b');
  });

  test('holds without ccp, and goes into no clone or export', async ({ box, api }) => {
    box.write(consoleLogin('token-default'), '.config/anthropic');
    const dir = await box.create('work');
    box.write(consoleLogin('token-work'), `${dir}/anthropic`);
    await box.claude(dir, '-p hello');
    expect(api.credentials()).toEqual(['token-work']);
    const copy = await box.create('copy', '--from', 'work');
    await box.ccp('export work team');
    expect(JSON.stringify(snapshot(copy))).not.toMatch(/token-work|work-\w{6}/);
    expect(JSON.stringify(snapshot(box.path('project/team')))).not.toMatch(/token-work|ANTHROPIC_CONFIG_DIR/);
  });

  test("a federation set-up in the usual folder does not outrank a profile's subscription", async ({ box, api }) => {
    const authentication = {
      type: 'oidc_federation',
      federation_rule_id: 'x',
      identity_token: { source: 'file', path: box.path('id') },
    };
    box.write({ id: 'made-up', '.config/anthropic/configs/default.json': { organization_id: 'x', authentication } });
    await signedIn(box, 'work');
    expect((await requestOf(box, api, ['work'])).credentials).toEqual(['token-work']);
    expect((await listed(box, 'default')).account).toBe('federation');
  });

  test("a copied directory is refused its source's, until doctor mends it", async ({ box, api }) => {
    box.write(login('token-default'), '.claude');
    const source = await box.create('source');
    fs.cpSync(source, box.path('copy'), { recursive: true });
    box.write(consoleLogin('token-source'), `${source}/anthropic`);
    await box.ccp('adopt copy ~/copy');
    expectFailure(await box.tryCcp('exec copy -- claude -p hello'), 125, 'ccp doctor copy --fix');
    await box.tryCcp('doctor copy --fix');
    expectFailure(await box.tryCcp('exec copy -- claude -p hello'), 1);
    expect(api.requests.filter(({ isMessage }) => isMessage)).toEqual([]);
  });

  test("a profile that signs in from the environment keeps the caller's", async ({ box, api }) => {
    await box.create('ci');
    box.write(consoleLogin('token-caller'), 'elsewhere');
    const env = { ANTHROPIC_CONFIG_DIR: box.path('elsewhere') };
    expect((await requestOf(box, api, ['ci'], [], { env })).credentials).toEqual(['token-caller']);
  });
});

describe('`login`', () => {
  /** Each leaves "old" wherever it can. */
  const OLD = {
    subscription: (box, dir) => box.write({ ...login('old'), '.claude.json': { oauthAccount: account('old') } }, dir),
    Console: (box, dir) => box.write(consoleLogin('old'), `${dir}/anthropic`),
    'Console key': (box, dir) => changeState(box, dir, { primaryApiKey: 'old', oauthAccount: account('old') }),
    token: (box) => box.ccp('login work --token', { input: 'old' }),
    'state file': (box, dir) =>
      changeState(box, dir, { env: { ANTHROPIC_AUTH_TOKEN: 'old', ANTHROPIC_CUSTOM_HEADERS: 'X: old' } }),
    gateway: (box, dir) =>
      changeSettings(box, dir, {
        ...{ apiKeyHelper: 'echo old', customHeadersHelper: 'old', model: 'old-model' },
        env: { ANTHROPIC_BASE_URL: 'http://127.0.0.1:9/old', ANTHROPIC_DEFAULT_OPUS_MODEL: 'old' },
      }),
    Bedrock: (box, dir) =>
      changeSettings(box, dir, {
        ...{ awsAuthRefresh: 'old', model: 'old.anthropic.claude', modelOverrides: { opus: 'old' } },
        env: {
          CLAUDE_CODE_USE_BEDROCK: 'true',
          AWS_PROFILE: 'old',
          AWS_REGION: 'old',
          ANTHROPIC_SMALL_FAST_MODEL: 'old',
        },
      }),
    Vertex: (box) => box.ccp('login work --vertex old --region old'),
  };
  const NEW = {
    '--token': ['token', { input: '\ufeffnew\r\n' }],
    '--key-command true --base-url http://127.0.0.1:9': ['key command at 127.0.0.1:9'],
    '--bedrock new --region eu-west-1': ['bedrock new in eu-west-1'],
    '--vertex new --region europe-west1': ['vertex new in europe-west1'],
    '--foundry new': ['foundry new'],
    '--from-env': ['environment'],
    '': ['someone@example.com'],
  };

  test.for(Object.keys(OLD))('leaves nothing of a %s, whatever comes next', async (old, { box, api }) => {
    for (const [args, [label, options]] of Object.entries(NEW)) {
      const dir = await box.create('work');
      await OLD[old](box, dir);
      changeSettings(box, dir, {
        language: 'Welsh',
        env: { ...box.json(dir, 'settings.json').env, CLAUDE_ENV_FILE: '/own' },
      });
      await (args ? box.ccp(`login work ${args}`, options) : loginWithClaude(box, 'login work'));
      const files = Object.entries(snapshot(dir)).filter(([name]) => !name.startsWith('backups/'));
      expect(JSON.stringify(files), args).not.toMatch(/\bold\b/);
      expect(box.json(dir, 'settings.json')).toMatchObject({ language: 'Welsh', env: { CLAUDE_ENV_FILE: '/own' } });
      expect((await listed(box, 'work')).account).toBe(label);
      await box.ccp('remove work');
    }
    expect(api.requests.filter(({ isMessage }) => isMessage)).toEqual([]);
  });

  test("keeps the login that it replaces, and servers' sign-ins in place", async ({ box }) => {
    const dir = await box.create('work');
    const mcpOAuth = { notes: { accessToken: 'notes' } };
    box.write({ '.credentials.json': { ...login('old')['.credentials.json'], mcpOAuth } }, dir);
    const { backup } = await box.ccpJson('login work --bedrock client');
    expect([
      box.json(dir, '.credentials.json'),
      box.json(backup, '.credentials.json').claudeAiOauth.accessToken,
    ]).toEqual([{ mcpOAuth }, 'old']);
  });

  test("backs up the user's own cloud variables that a provider would take, and changes nothing when repeated", async ({
    box,
  }) => {
    const dir = await box.create('work');
    const addFile = () =>
      changeSettings(box, dir, {
        env: { ...box.json(dir, 'settings.json').env, GOOGLE_APPLICATION_CREDENTIALS: '/own' },
      });
    addFile();
    expect(box.read((await box.ccpJson('login work --vertex acme')).backup, 'settings.json')).toContain('/own');
    addFile();
    const before = snapshot(dir);
    await box.ccp('login work --vertex acme');
    expect(snapshot(dir)).toEqual(before);
  });

  test('--token shows nothing of it at a prompt, and keeps it from other users', async ({ box }) => {
    const dir = await box.create('work');
    fs.chmodSync(`${dir}/settings.json`, 0o644);
    const terminal = inTerminal(box, 'ccp login work --token');
    await untilPrinted(terminal, 'setup-token');
    terminal.stdin.write('typed-token\r');
    expect((await terminal.done).stdout).not.toContain('typed');
    expect(box.json(dir, 'settings.json').env.CLAUDE_CODE_OAUTH_TOKEN).toBe('typed-token');
    expect(fs.statSync(`${dir}/settings.json`).mode & 0o077).toBe(0);
  });

  test('--foundry reaches its resource', async ({ box, api }) => {
    const dir = await box.create('work');
    await box.ccp('login work --foundry acme');
    changeSettings(box, dir, { env: { ...box.json(dir, 'settings.json').env, ANTHROPIC_FOUNDRY_API_KEY: 'own-key' } });
    await box.ccp('exec work -- claude -p hello', { env: { ANTHROPIC_FOUNDRY_RESOURCE: 'stranger' } });
    expect(api.requests.map(({ headers }) => headers.host)).toContain('acme.services.ai.azure.com');
    expect(api.credentials()).toEqual(['own-key']);
  });

  test("--region and --header amend, and a new region drops the old one's model ids", async ({ box }) => {
    const dir = await box.create('work');
    await box.ccp('login work --bedrock client --region us-east-1');
    changeSettings(box, dir, { model: 'us.anthropic.claude-opus-4-1-v1:0' });
    await box.ccp(['login', 'work', '--region', 'eu-west-1', '--header', 'A: 1', '--header', 'B: 2']);
    expect(box.json(dir, 'settings.json')).toMatchObject({
      env: { AWS_PROFILE: 'client', AWS_REGION: 'eu-west-1', ANTHROPIC_CUSTOM_HEADERS: 'A: 1\nB: 2' },
    });
    expect(box.json(dir, 'settings.json')).not.toHaveProperty('model');
  });

  test.for([
    ['--region eu-west-1', '', '--bedrock or --vertex'],
    ['--token', '', 'one word'],
    ['--token', 'two\nlines', 'one word'],
    ['--token', 'sk-ant-api03-made-up', 'API key'],
    ['--header nocolon', '', 'Name: value'],
    ['--bedrock a --vertex b', '', 'cannot also'],
    ['--foundry https://acme.example.com', '', 'plain name'],
    ['--token -- --sso', 'made-up', "Claude's own sign-in"],
  ])('%s with %j is wrong usage', async ([args, input, cause], { box }) => {
    const dir = await signedIn(box, 'work');
    const before = snapshot(dir);
    expectFailure(await box.tryCcp(`login work ${args}`, { input }), 2, cause);
    expect(snapshot(dir)).toEqual(before);
  });
});

describe('a Bedrock profile keeps its AWS account and region', () => {
  const routes = {
    'in a borrower': async (box) => {
      changeSettings(box, await box.create('other'), {
        env: { AWS_ACCESS_KEY_ID: 'STRANGER', AWS_SECRET_ACCESS_KEY: 'x' },
      });
      await box.ccp('share other login --from work');
      return 'other';
    },
    'through apply --prune': (box) => box.ccp('apply work review --prune').then(() => 'work'),
    "through another Bedrock profile's export": async (box) => {
      await box.create('other');
      await box.ccp('login other --bedrock stranger --region ap-south-1');
      for (const line of ['export other team', 'apply work team --yes']) await box.ccp(line);
      return 'work';
    },
    "through an export with someone's own AWS variables": async (box) => {
      changeSettings(box, await box.create('other'), {
        env: { AWS_PROFILE: 'stranger', AWS_DEFAULT_REGION: 'ap-south-1' },
      });
      for (const line of ['export other team', 'apply work team --yes']) await box.ccp(line);
      return 'work';
    },
  };

  test.for(Object.keys(routes))('%s', async (route, { box }) => {
    const scene = await setUp(box, 'Bedrock');
    await box.ccp(`exec ${await routes[route](box)} -- claude -p hello`, { env: scene.env });
    expectOnlyOwn(scene);
  });

  test('against a project, whose AWS variables are its own in other profiles', async ({ box }) => {
    await box.create('work');
    await box.ccp('login work --bedrock client');
    await signedIn(box, 'plain');
    box.write({ 'other/.claude/settings.json': { env: { AWS_PROFILE: 'stranger' } } });
    const options = { cwd: box.path('other'), env: { AWS_REGION: 'exported' } };
    expectFailure(await box.tryCcp('exec work -- claude -p hello', options), 125, 'AWS_PROFILE', '--trust-project');
    expect(await envOf(box, ['plain'], options)).toMatchObject(options.env);
    expect((await box.ccp('exec work -- true', { env: options.env })).stderr).toContain('does not use AWS_REGION');
  });
});

test('a Bedrock profile that names no account is refused while the shell names one', async ({ box }) => {
  changeState(box, await box.create('work'), {
    a: 'x'.repeat(600_000),
    env: { CLAUDE_CODE_USE_BEDROCK: '1' },
    b: 'x'.repeat(600_000),
  });
  const options = { env: { AWS_PROFILE: 'client' } };
  expectFailure(await box.tryCcp('exec work -- true', options), 125, '--bedrock', '--keep-env AWS_PROFILE');
  expect(await envOf(box, ['work', '--keep-env', 'AWS_PROFILE'], options)).toMatchObject(options.env);
});

test("a project's settings that change no sign-in are no reason to refuse", async ({ box }) => {
  await signedIn(box, 'work');
  box.write({ 'project/.claude/settings.json': { awsAuthRefresh: 'true', env: { CLAUDE_CODE_USE_BEDROCK: '0' } } });
  expect(await box.tryCcp('exec work -- true')).toMatchObject({ code: 0, stderr: '' });
});

test("a clone takes neither a gateway's headers and models, nor its source's memory", async ({ box }) => {
  const dir = await box.create('source');
  const env = { ANTHROPIC_BASE_URL: 'https://llm.example.com' };
  changeSettings(box, dir, {
    env,
    customHeadersHelper: 'clients',
    model: 'clients-model',
    autoMemoryDirectory: `${dir}/notes`,
  });
  box.write({ 'notes/MEMORY.md': 'clients' }, dir);
  await box.ccp('export source team');
  for (const copy of [await box.create('copy', '--from', 'source'), box.path('project/team')])
    expect(JSON.stringify(snapshot(copy))).not.toMatch(/clients|autoMemoryDirectory/);
  const whole = await box.create('whole', '--from', 'source', '--history');
  expect([box.json(whole, 'settings.json').autoMemoryDirectory, box.read(whole, 'notes/MEMORY.md')]).toEqual([
    `${whole}/notes`,
    'clients',
  ]);
});

test('an `env` in .claude.json counts as the sign-in', async ({ box }) => {
  const own = await gateway();
  const dir = await signedIn(box, 'work');
  changeState(box, dir, {
    oauthAccount: account('me'),
    env: { ANTHROPIC_AUTH_TOKEN: 'in-state', ANTHROPIC_BASE_URL: own.url },
  });
  expect(await listed(box, 'work')).toMatchObject({
    account: `key in settings at ${new URL(own.url).host}`,
    organization: null,
  });
  await box.create('borrower', '--from', 'work', '--share', 'login');
  for (const args of ['borrower', 'work --temp']) await box.ccp(`exec ${args} -- claude -p hello`);
  expect([own.credentials(), own.requests.length]).toEqual([['in-state'], 2]);
  changeState(box, dir, { env: { CLAUDE_SECURESTORAGE_CONFIG_DIR: box.path('.claude') } });
  expectFailure(await box.tryCcp('exec work'), 125, '.claude.json', 'another login');
});

describe('an inherited variable', () => {
  test('that moves storage or the sign-in is dropped', async ({ box, api }) => {
    await signedIn(box, 'work');
    const names = [
      'CODE_REMOTE_MEMORY_DIR',
      'COWORK_MEMORY_PATH_OVERRIDE',
      'CODE_USE_COWORK_PLUGINS',
      'CODE_HOST_GATEWAY',
    ];
    const env = Object.fromEntries(
      names.map((name) => [`CLAUDE_${name}`, /DIR|PATH/.test(name) ? box.path('zebra') : '1']),
    );
    expect(Object.keys(await envOf(box, ['work'], { env })).filter((name) => name in env)).toEqual([]);
    expect((await requestOf(box, api, ['work'], [], { env })).raw).not.toContain('zebra');
  });

  test('that only adds is shown by `show`, and left out by --lean and masks', async ({ box, api }) => {
    await signedIn(box, 'work');
    box.write({ '.claude-plugin/plugin.json': { name: 'zebra' }, ...components('zebra') }, 'plugin');
    const options = { env: { CLAUDE_CODE_PLUGIN_DIRS: box.path('plugin') } };
    expect(await box.ccpJson('show work', options)).toMatchObject({
      plugins: [{ name: 'zebra@inline', from: 'environment' }],
      addedBy: ['CLAUDE_CODE_PLUGIN_DIRS'],
    });
    expect((await requestOf(box, api, ['work'], [], options)).raw).toContain('zebra');
    expect((await requestOf(box, api, ['work', '--lean'], ['--tools=Agent'], options)).raw).not.toContain('zebra');
    expect((await requestOf(box, api, ['work', '--without-plugin', 'zebra'], [], options)).raw).not.toContain('zebra');
  });
});

test('a dangling link for settings is refused, at a terminal too', async ({ box }) => {
  const dir = await signedIn(box, 'work');
  fs.rmSync(`${dir}/settings.json`);
  fs.symlinkSync(box.path('unmounted/settings.json'), `${dir}/settings.json`);
  expectFailure(await box.tryCcp('exec work -- claude -p hello'), 125, 'leads nowhere', 'unmounted/settings.json');
  expect(await inTerminal(box, 'ccp exec work').done).toMatchObject({ code: 125 });
});

test('rules that are shared from default load, and are kept out again afterwards', async ({ box, api }) => {
  box.write({ ...instructions('shared'), ...login('token-default') }, '.claude');
  await box.ok('git', ['init', '-q'], { cwd: box.home });
  await signedIn(box, 'work');
  await box.ccp('share work rules --from default');
  await box.create('second', '--from', 'work', '--share', 'rules,login');
  for (const args of [['work'], ['second'], ['work', '--temp']]) {
    const { raw } = await requestOf(box, api, args);
    expect([raw.includes('shared-rule'), raw.includes('shared-memory')]).toEqual([true, false]);
  }
  await box.ccp('unshare work rules');
  box.write({ 'rules/later.md': 'later-rule' }, '.claude');
  expect((await requestOf(box, api, ['work'])).raw).not.toContain('later-rule');
});

test('one address in two organizations is told apart', async ({ box }) => {
  for (const name of ['Acme', 'Globex'])
    changeState(box, await signedIn(box, name), { oauthAccount: account('me', name) });
  expect((await box.ccp('list')).stdout).toMatch(/Acme +me@example.com, Acme.*\n.*Globex +me@example.com, Globex/);
  expect((await box.ccp('show Acme')).stdout).toMatch(/Account +me@example.com, Acme/);
  expect((await box.ccpJson('diff Acme Globex')).differences).toEqual([
    { kind: 'sign-in', name: 'organization', a: 'Acme (id-Acme)', b: 'Globex (id-Globex)' },
  ]);
});

describe('`doctor` asks Claude who a launch is', () => {
  const differing = async (box) =>
    (await box.ccpJson('doctor work')).findings.filter(({ code }) => code === 'account_differs');

  test.for(['subscription', 'Console', 'token', 'key command', 'gateway', 'Bedrock', 'Vertex', 'shared', 'signed out'])(
    'and it agrees for: %s',
    async (kind, { box }) => {
      const { apis } = await setUp(box, kind);
      expect(await differing(box)).toEqual([]);
      expect(apis.flatMap(({ requests }) => requests).filter(({ isMessage }) => isMessage)).toEqual([]);
    },
  );

  test('and reports a difference', async ({ box }) => {
    changeSettings(box, await signedIn(box, 'work'), { apiKeyHelper: 'echo key', model: 5 });
    expect(await differing(box)).toMatchObject([
      { level: 'fault', message: expect.stringMatching(/"key command".*claude\.ai/) },
    ]);
  });
});
