import fs from 'node:fs';
import { expect } from 'vitest';
import { components, instructions, login, server, serversStarted } from '../support/fixtures.js';
import { startSilentServer } from '../support/git-server.js';
import { changeState, closing, envOf, gateway, signedIn, test, throughSdk, toolsOf } from '../support/test.js';
import { agentSdk, node24, repo } from '../support/tools.js';

/** Runs lines with the library as `ccp`, and gives what they return. It must print nothing itself. */
async function inLibrary(box, lines, { node = 'node', ...options } = {}) {
  const script = `import * as ccp from '${repo}/dist/index.js';
    const failure = async (call) => { try { await call(); } catch (error) { return error.code; } };
    console.log(JSON.stringify(await (async () => { ${lines} })()));`;
  const { stdout, stderr } = await box.ok(node, ['--input-type=module', '-e', script], options);
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

const env = { ANTHROPIC_API_KEY: 'exported' };

test('the library gives what the commands give', async ({ box }) => {
  await signedIn(box, 'work');
  await box.ccp('use work');
  const result = await inLibrary(
    box,
    `const created = await ccp.createProfile('copy', { from: 'work', share: ['login'] });
    const error = await ccp.launchEnvironment({ profile: 'wrok' }).catch(({ code, hint }) => ({ code, hint }));
    return { created, error, current: ccp.currentProfile(), list: ccp.listProfiles(), env: await ccp.launchEnvironment() };`,
    { env },
  );
  expect(result).toEqual({
    created: expect.objectContaining(await box.ccpJson('path copy')),
    error: { code: 'unknown_profile', hint: expect.stringContaining('ccp list') },
    current: { ...(await box.ccpJson('path work')), origin: 'ccprofile' },
    list: await box.ccpJson('list'),
    env: await envOf(box, [], { env }),
  });
});

test('sdkOptions put a real SDK query in the profile, without the local source', async ({ box, api }) => {
  box.write(instructions('own'), await signedIn(box, 'work'));
  box.write({ 'CLAUDE.md': 'project-memory', 'CLAUDE.local.md': 'local-memory' }, 'project');
  expect(await throughSdk(box, { prompt: 'hello', ccp: { profile: 'work' } }, { env })).toBe('pong');
  expect(api.credentials()).toEqual(['token-work']);
  expect(api.requests.at(-1).raw.match(/(own|project|local)-memory/g)).toEqual(['own-memory', 'project-memory']);
});

test.for(['library', 'wrapper'])(
  "through the %s, the SDK keeps a profile's gateway, and bad settings stop it",
  async (route, { box, api }) => {
    const own = await gateway();
    const dir = await box.create('work');
    await box.ccp(['login', 'work', '--key-command', 'echo key', '--base-url', own.url]);
    await box.ccp('use work');
    await box.ccp('init bash');
    const ask = (settingSources) => {
      const wrapper = {
        pathToClaudeCodeExecutable: `${box.store}/shims/claude-wrapper`,
        settingSources,
        settings: { model: 'made-up-model' },
      };
      return throughSdk(
        box,
        { prompt: 'hello', ...(route === 'library' ? { ccp: { settingSources } } : wrapper) },
        { env },
      );
    };
    for (const sources of [['user'], []]) expect(await ask(sources)).toBe('pong');
    if (route === 'wrapper') expect(own.requests.at(-1).body.model).toBe('made-up-model');
    box.write({ 'settings.json': { ...box.json(dir, 'settings.json'), model: 5 } }, dir);
    await expect(ask(['user'])).rejects.toThrow(route === 'library' ? 'Expected string' : '125');
    expect([own.credentials(), own.requests.length, api.requests]).toEqual([['key'], 2, []]);
  },
);

test('each function returns what its command prints with --json', async ({ box, market }) => {
  box.write({ ...components('my'), 'settings.json': { model: 'opus' } }, '.claude');
  box.write({ 'old/settings.json': {} });
  const steps = [
    ['create work --from default', "createProfile('work', { from: 'default' })"],
    ['adopt old ~/old', "adoptProfile('old', '~/old')"],
    ['rename old new', "renameProfile('old', 'new')"],
    [`add-marketplace work ${market.url}`, `addMarketplace('work', '${market.url}')`],
    ['install-plugin work foo@market nope@market', "installPlugins('work', ['foo@market', 'nope@market'])"],
    ['update-plugins work', "updatePlugins('work')"],
    ['add-mcp work,new notes -- true', "addServers(['work', 'new'], { notes: { command: 'true' } })"],
    ['config work env.A 1', "setConfig('work', 'env.A', '1')"],
    ['config work permissions.deny Bash --add', "setConfig('work', 'permissions.deny', 'Bash', { action: 'add' })"],
    ['config all env.A', "getConfig('all', { key: 'env.A' })"],
    ['show work --no-plugins', "showProfile('work', { noPlugins: true })"],
    ['diff default work', "diff('default', 'work')"],
    ['export work team', "exportProfile('work', 'team')"],
    ['lock team', "lockTemplate('team')"],
    [
      'apply new ./team --only files --yes',
      "apply('new', './team', { only: ['files'], yes: true }).then(([one]) => one)",
    ],
    ['sync all --dry-run', "sync('all', { dryRun: true })"],
    ['sync work --auto', "setAutoSync('work', true)"],
    ['sync work --forget default', "forgetSource('work', 'default')"],
    ['uninstall-plugin work foo', "uninstallPlugins('work', 'foo')"],
    ['remove-marketplace work market', "removeMarketplace('work', 'market')"],
    ['remove-mcp work notes', "removeServers('work', 'notes')"],
    ['login work --key-command true', "login('work', { keyCommand: 'true' })"],
    ['share all skills --from work', "share('new', 'skills', { from: 'work' })"],
    ['unshare new, skills', "unshare('new', 'skills')"],
    ['statusline --install work', "setStatusLine('work', true)"],
    ['undo --yes', 'undo({ yes: true })'],
    ['undo new --list', "listChanges({ profile: 'new' })"],
    ['use work --private', "useProfile('work', { private: true }).then(({ notes, ...rest }) => rest)"],
    ['use --list', 'listRules()'],
    ['exec --lean --dry-run -- claude -p hi', "planLaunch(['claude', '-p', 'hi'], { lean: true })"],
    ['history', 'history()'],
    ['move-history . --from work --to new', "moveHistory('.', { from: 'work', to: 'new' })"],
    ['doctor new', "doctor({ profile: 'new' })"],
    ['remove new', "removeProfiles('new')"],
    ['list --trash', 'listTrash()'],
    ['restore new', "restoreProfile('new')"],
    ['remove work --purge --yes', "purgeProfiles('work', { yes: true })"],
    ['gc --dry-run', 'gc({ dryRun: true })'],
  ];
  // Less what is random or timed, and the sentences that the commands print.
  const data = (value) =>
    JSON.stringify(value, (key, item) =>
      [
        'results',
        'at',
        'contextTokens',
        'since',
        'backup',
        'setAside',
        'CLAUDE_CODE_PROCESS_WRAPPER',
        'CCP_LAUNCH',
      ].includes(key)
        ? undefined
        : item,
    ).replace(/-[\da-f]{6}\b/g, '');
  await box.ok('cp', ['-a', box.home, `${box.root}/pristine`]);
  const printed = [];
  for (const [line] of steps)
    printed.push(JSON.parse((await box.tryCcp(line.replace(/( -- |$)/, ' --json$1'))).stdout));
  fs.rmSync(box.home, { recursive: true });
  fs.renameSync(`${box.root}/pristine`, box.home);
  const returned = await inLibrary(box, `return [${steps.map(([, call]) => `await ccp.${call}`).join()}]`);
  for (const [at, [line]] of steps.entries()) {
    expect(printed[at], line).not.toHaveProperty('error');
    expect(JSON.parse(data(returned[at])), line).toEqual(JSON.parse(data(printed[at])));
  }
});

test('a wrong option is an error, and never means another profile', async ({ box }) => {
  await box.create('work');
  const calls = [
    "sdkOptions({ name: 'work' })",
    "sdkOptions('work')",
    "sdkOptions({ profile: ['work'] })",
    "sdkOptions({ onlyMcp: 'notes' })",
    "sdkOptions({ settingSources: ['usr'] })",
    "launchEnvironment({ Profile: 'work' })",
    "currentProfile('work')",
    "temporaryProfile({ profile: 'work' })",
    "createProfile({ name: 'new' })",
    'requireChoice()',
    "login('work', {})",
    "login('work', { keyCommand: '', baseUrl: 'http://127.0.0.1:1', yes: true })",
    "login('work', { token: 'a', bedrock: 'b' })",
  ];
  const codes = await inLibrary(box, `return [${calls.map((call) => `await failure(() => ccp.${call})`).join()}]`);
  expect(codes).toEqual(calls.map(() => 'usage'));
  expect(await inLibrary(box, "return failure(() => ccp.sdkOptions({ onlyPlugins: ['nope'] }))")).toBe(
    'unknown_plugin',
  );
});

test('questions and progress are callbacks, and a signal ends a call that hangs', async ({ box, market }) => {
  await box.create('work');
  const silent = await closing(startSilentServer());
  const result = await inLibrary(
    box,
    `const [asked, steps] = [[], []];
    const confirm = (question) => !asked.push(question);
    const refused = [await failure(() => ccp.purgeProfiles('work')), await failure(() => ccp.purgeProfiles('work', { confirm }))];
    const onProgress = ({ profile, state }) => steps.push([profile, state, process.listenerCount('SIGINT')]);
    await ccp.addMarketplace('work', '${market.url}', { onProgress });
    const hanging = [
      (signal) => ccp.addMarketplace('work', '${silent.url}/a.git', { signal }),
      (signal) => ccp.temporaryProfile({ template: '${silent.url}/b.git', signal }),
    ];
    const ended = await Promise.all(hanging.map((call) => call(AbortSignal.timeout(1000)).catch(({ name }) => name)));
    return { asked, refused, steps, ended, left: await ccp.listTrash() };`,
  );
  expect(result).toMatchObject({
    asked: ['Delete work for good?'],
    refused: ['needs_yes', 'declined'],
    steps: [
      ['work', 'started', expect.any(Number)],
      ['work', 'done', 0],
    ],
    ended: ['TimeoutError', 'TimeoutError'],
    left: [],
  });
});

test('a temporary profile goes by its name, signs in as its source does, and ends with `await using`', async ({
  box,
  api,
}) => {
  const lines = `const { query } = await import('${agentSdk()}');
    let dir;
    {
      await using profile = await ccp.temporaryProfile({ from: 'default' });
      dir = profile.dir;
      await ccp.setConfig(profile.name, 'model', 'made-up-model');
      for await (const message of query({ prompt: 'hi', options: await ccp.sdkOptions({ profile: profile.name }) }));
    }
    return dir;`;
  box.write(login('token-mine'), '.claude');
  const dir = await inLibrary(box, lines, { node: node24(), env });
  expect(api.requests.at(-1)).toMatchObject({ credentials: ['exported'], body: { model: 'made-up-model' } });
  expect([box.exists(dir), box.exists('.claude/settings.json'), fs.readdirSync(`${box.store}/trash`)]).toEqual([
    false,
    false,
    [],
  ]);
});

test("options that are added to sdkOptions meet exec's checks and warnings", async ({ box, api }) => {
  changeState(box, await signedIn(box, 'work'), { mcpServers: { big: server('big', 200) } });
  box.write({ 'client/.ccprofile': 'work', 'other/.claude/settings.json': { env: { ANTHROPIC_API_KEY: 'project' } } });
  const { warned, refusals } = await inLibrary(
    box,
    `const { query, createSdkMcpServer, tool } = await import('${agentSdk()}');
    const warned = [];
    const ask = async (own, added) => {
      const options = { ...(await ccp.sdkOptions({ profile: 'work', onWarning: (text) => warned.push(text), ...own })), ...added };
      for await (const message of query({ prompt: 'hi', options }));
    };
    await ask({}, { tools: [] });
    await ask({ lean: true }, { env: { ...process.env, ANTHROPIC_API_KEY: 'added' } });
    const mine = createSdkMcpServer({ name: 'mine', tools: [tool('own', 'Mine', {}, () => ({ content: [] }))] });
    await ask({ lean: true }, { mcpServers: { mine }, tools: ['Read'], systemPrompt: 'own-prompt' });
    const refusals = [];
    for (const added of [{ settings: { model: 5 } }, { cwd: '${box.path('other')}' }, { extraArgs: { nope: null } }])
      await ask({}, added).catch(({ message }) => refusals.push(message));
    await ask({ profile: undefined }, { cwd: '${box.path('client')}' }).catch(({ message }) => refusals.push(message));
    return { warned, refusals };`,
  );
  const [plain, lean, own] = api.requests.filter(({ isMessage }) => isMessage);
  expect(warned[0]).toMatch(/every tool of 1 MCP server.*sdkOptions\(\{ lean: true \}\)/);
  expect([toolsOf(plain).length, toolsOf(lean), lean.bytes < 3000]).toEqual([200, [], true]);
  expect(own.raw).toContain('own-prompt');
  expect(own.raw).toContain('mcp__mine__own');
  expect(refusals).toEqual(
    ['Expected string', 'would replace the sign-in', "unknown option '--nope'", 'is work'].map((words) =>
      expect.stringContaining(words),
    ),
  );
  expect([api.credentials(), serversStarted(box)]).toEqual([['token-work'], ['big']]);
});
