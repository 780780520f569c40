import fs from 'node:fs';
import Ajv from 'ajv';
import { describe, expect } from 'vitest';
import {
  clearLogs,
  components,
  hook,
  hooksRun,
  instructions,
  loggingHook,
  login,
  server,
  serversStarted,
  serverStarts,
  writeMarketplace,
} from '../support/fixtures.js';
import { callTool, startAnthropic } from '../support/mock-api.js';
import {
  changeSettings,
  changesOf,
  closing,
  expectFailure,
  inTerminal,
  ODD_HOME,
  requestOf,
  sandbox,
  signedIn,
  snapshot,
  test,
  toolsOf,
  untilPrinted,
} from '../support/test.js';

const KEY = { env: { ANTHROPIC_API_KEY: 'exported' } };

test('an exported profile loads the same things under another home, and the folder holds no secret', async ({
  box,
  api,
  market,
}) => {
  box.write(
    {
      ...components('own'),
      ...instructions('own'),
      'hooks/a.sh': '#!/bin/sh\necho "own $0" >> ~/hooks.log\n',
      'hooks/.env': 'A=SECRET',
      'mcp.cjs': box.read(server('').args[0]),
    },
    '.claude',
  );
  changeSettings(box, '.claude', {
    hooks: hook(`${box.path('.claude/hooks/a.sh')}`),
    env: { DB_PASSWORD: 'SECRET', EDITOR: 'vi' },
    permissions: { deny: [`Read(/${box.home}/.claude/x)`] },
  });
  const dir = await signedIn(box, 'work', '--from', 'default');
  await box.ccp(`add-marketplace work ${market.url}`);
  await box.ccp(['add-marketplace', 'work', writeMarketplace(box, 'local', ['mine'], { name: 'local' })]);
  await box.ccp('install-plugin work foo@market bar@market');
  await box.claude(dir, 'plugin disable foo@market');
  await box.ccp([
    'add-mcp',
    'work',
    JSON.stringify({
      notes: {
        command: 'node',
        args: [`${dir}/mcp.cjs`, 'notes', '1', '--token', 'SECRET2'],
        env: { TOKEN: 'SECRET' },
      },
    }),
  ]);
  const here = await requestOf(box, api, ['work']);

  const team = `${box.root}/team`;
  const report = await box.ccpJson(['export', 'work', team]);
  expect(report).toMatchObject({
    leftOut: ['settings.json: env.DB_PASSWORD', 'hooks/.env'],
    cannotTravel: [expect.stringContaining('local folder')],
  });
  const exported = snapshot(team);
  for (const trace of ['SECRET', 'token-work', box.root, 'dirs/work', 'claudeMdExcludes'])
    expect(JSON.stringify(exported)).not.toContain(trace);
  expect(new Ajv({ strict: false }).validate(box.json(team, 'ccp.schema.json'), box.json(team, 'ccp.json'))).toBe(true);
  expect(await box.ccpJson(['export', 'work', team])).not.toHaveProperty('backup');
  expect(snapshot(team)).toEqual(exported);
  const onSource = changesOf(await box.ccpJson(['apply', 'work', team, '--prune', '--dry-run']));
  expect(onSource.join()).not.toMatch(/server notes|DB_PASSWORD/);

  const other = sandbox({ homeName: ODD_HOME });
  Object.assign(other.env, { USER: 'someone-else' });
  const otherApi = await closing(startAnthropic(other));
  const created = await other.ccpJson(['create', 'team', '--template', team, '--yes']);
  expect(created.applied.notes).toEqual(['Set before a launch: DB_PASSWORD, NOTES_TOKEN, NOTES_TOKEN_2']);
  const there = await requestOf(other, otherApi, ['team'], [], {
    env: { ...KEY.env, NOTES_TOKEN: 'theirs', NOTES_TOKEN_2: 'theirs' },
  });
  const markers = ({ raw }) => [...new Set(raw.match(/(own|foo|bar|dep)-(skill|agent|command|memory|rule)/g))].sort();
  expect([markers(there), serversStarted(other)]).toEqual([markers(here), serversStarted(box)]);
  expect(serverStarts(other).find(({ name }) => name === 'notes').token).toBe('theirs');
  expect(hooksRun(other)).toContain(`own ${created.dir}/hooks/a.sh`);
  expect(other.json(created.dir, 'settings.json').permissions.deny).toEqual([
    `Read(/${other.home}/.claude/x)`,
    `Read(/${created.dir}/x)`,
  ]);

  other.link('claude');
  expect((await other.ccpJson(['apply', 'team', team, '--prune'])).changes).toEqual([]);
});

describe('apply', () => {
  test("keeps the user's own, backs up what it replaces, and prunes on request", async ({ box, market }) => {
    const dir = await box.create('work');
    await box.ccp(`add-marketplace work ${market.url}`);
    await box.claude(dir, 'plugin install foo@market');
    await box.claude(dir, 'mcp add --scope user mine -- x');
    box.write({ ...components('mine'), 'CLAUDE.md': 'mine', 'projects/p/a.jsonl': '', 'notes.txt': '' }, dir);
    changeSettings(box, dir, { model: 'haiku', apiKeyHelper: 'true', permissions: { allow: ['Read'] } });
    const manifest = {
      marketplaces: { market: market.url },
      plugins: { 'bar@market': { version: '0.9.0' } },
      mcpServers: { team: { command: 'y' } },
    };
    box.write(
      {
        'ccp.json': manifest,
        'CLAUDE.md': 'team',
        'settings.json': { model: 'opus', permissions: { allow: ['Grep'] } },
      },
      'project/team',
    );

    const before = snapshot(dir);
    const plan = [
      'replace file CLAUDE.md',
      'replace setting model',
      'add setting permissions.allow',
      'add plugin bar@market',
      'add server team',
    ];
    expect(changesOf(await box.ccpJson('apply work team --dry-run'))).toEqual(plan);
    expect(snapshot(dir)).toEqual(before);
    const applied = await box.ccpJson('apply work team --yes');
    expect([changesOf(applied), applied.notes]).toEqual([
      plan.toSpliced(4, 0, 'add plugin dep@market'),
      ['bar@market is at 1.0.0, and the template has 0.9.0.'],
    ]);
    expect([box.read(applied.backup, 'CLAUDE.md'), box.json(applied.backup, 'settings.json').model]).toEqual([
      'mine',
      'haiku',
    ]);
    expect(box.json(dir, 'settings.json')).toMatchObject({
      model: 'opus',
      permissions: { allow: ['Read', 'Grep'] },
      enabledPlugins: { 'foo@market': true },
    });
    expect((await box.ccpJson('apply work team')).changes).toEqual([]);

    const pruned = await box.ccpJson('apply work team --prune --yes');
    expect(changesOf(pruned).sort()).toEqual(
      [
        ...Object.keys(components('mine')).map((name) => `remove file ${name}`),
        'remove plugin foo@market',
        'remove server mine',
        'remove setting permissions.allow',
      ].sort(),
    );
    expect(snapshot(pruned.backup)).toMatchObject({ ...components('mine'), 'server-mine.json': expect.any(String) });
    expect([
      box.json(dir, 'settings.json').apiKeyHelper,
      box.exists(dir, 'projects/p/a.jsonl'),
      box.exists(dir, 'notes.txt'),
    ]).toEqual(['true', true, true]);
  });

  test('after a failure part-way it says what was done, and a second run finishes; `create` makes nothing', async ({
    box,
    market,
  }) => {
    await box.create('work');
    box.write(
      { 'ccp.json': { marketplaces: { market: market.url }, plugins: { 'foo@market': {} } }, 'CLAUDE.md': 'team' },
      'project/team',
    );
    market.close();
    const result = await box.tryCcp('apply work team --yes');
    expectFailure(result, 1, 'Could not add marketplace market', 'run the same command');
    expect(result.stdout).toContain('done: add file CLAUDE.md');
    expectFailure(await box.tryCcp('create new --template team --yes'), 1, 'No profile was made');
    expect(fs.readdirSync(`${box.store}/dirs`)).toHaveLength(1);
    await market.reopen();
    expect(changesOf(await box.ccpJson('apply work team --yes'))).toEqual([
      'add marketplace market',
      'add plugin foo@market',
    ]);
  });

  test('--prune spares what an export leaves out', async ({ box }) => {
    const dir = await box.create('work');
    const spared = { 'skills/a/.env': 'A=1', 'skills/a/node_modules/x/index.js': '' };
    box.write({ ...spared, 'skills/a/old.md': '' }, dir);
    box.write({ 'project/team/ccp.json': {}, 'project/team/skills/a/SKILL.md': 'x' });
    await box.ccp('apply work team --prune --yes');
    expect(snapshot(`${dir}/skills`)).toEqual({ 'a/.env': 'A=1', 'a/node_modules/x/index.js': '', 'a/SKILL.md': 'x' });
  });

  test('a file takes the place of a folder and back, and a run bit counts, for diff and apply alike', async ({
    box,
  }) => {
    const dir = await box.create('work');
    const own = {
      'hooks/notes/a.md': 'a',
      'hooks/notes/deep/b.md': 'b',
      'hooks/lib': 'file',
      'hooks/run.sh': '#!/bin/sh\n',
    };
    box.write(own, dir);
    fs.chmodSync(`${dir}/hooks/run.sh`, 0o644);
    const team = { 'hooks/notes': 'file', 'hooks/lib/c.sh': 'c', 'hooks/run.sh': '#!/bin/sh\n' };
    box.write({ 'ccp.json': {}, ...team }, 'project/team');
    const names = (list) => list.map(({ name }) => name).sort();
    const { differences } = await box.ccpJson('diff work team');
    expect(differences.at(-1)).toMatchObject({ name: 'hooks/run.sh', a: 'present', b: 'executable' });
    expect(names((await box.ccpJson('apply work team --yes')).changes)).toEqual(names(differences));
    await box.ccp('diff work team --exit-code');
    await box.ccp('undo --yes');
    expect(snapshot(dir)).toMatchObject(own);
    expect(fs.statSync(`${dir}/hooks/run.sh`).mode & 0o777).toBe(0o644);
  });

  test("a marketplace's options travel, and another source takes its place without losing a plugin", async ({
    box,
    market,
  }) => {
    const dir = await box.create('work');
    await box.claude(dir, `plugin marketplace add ${market.url} --sparse .claude-plugin plugins/foo`);
    await box.ccp('install-plugin work foo@market');
    await box.ccp('config work extraKnownMarketplaces.market.autoUpdate false');
    await box.ccp('export work team');
    const listed = { source: market.url, sparsePaths: ['.claude-plugin', 'plugins/foo'], autoUpdate: false };
    expect(box.json('project/team/ccp.json').marketplaces.market).toEqual(listed);
    const copy = await box.create('copy', '--template', 'team', '--yes');
    expect(fs.readdirSync(`${copy}/plugins/marketplaces/market/plugins`)).toEqual(['foo']);
    await box.ccp('diff copy work --exit-code');

    box.write({ 'plugins/data/foo-market/db': 'mine' }, copy);
    fs.rmSync(box.path('project/team/ccp.lock.json'));
    await box.ccp('sync copy --forget team');
    box.write({ 'project/team/ccp.json': { marketplaces: { market: `${market.url}#no-such-branch` } } });
    expectFailure(await box.tryCcp('apply copy team --yes'), 1, 'Could not replace marketplace market');
    await box.ccp('diff copy work --exit-code');
    box.write({ 'project/team/ccp.json': { marketplaces: { market: `${market.url}#main` } } });
    expect(changesOf(await box.ccpJson('apply copy team --yes'))).toEqual(['replace marketplace market']);
    expect((await box.claude(copy, 'plugin list')).stdout).toContain('foo@market');
    expect(box.read(copy, 'plugins/data/foo-market/db')).toBe('mine');
  });

  test('takes several profiles, and one that refuses does not stop the rest', async ({ box }) => {
    const [a, b] = [await box.create('a'), await box.create('b')];
    box.write({ 'dotfiles/.keep': '' });
    fs.symlinkSync(box.path('dotfiles'), `${b}/rules`);
    box.write({ 'ccp.json': {}, 'rules/team.md': '' }, 'project/team');
    expectFailure(await box.tryCcp('apply all team --yes'), 1, 'b: ', 'a link that leaves the profile');
    expect([box.exists(a, 'rules/team.md'), box.exists(b, 'rules/team.md')]).toEqual([true, false]);
  });

  test('the review shows every key that is not known to be harmless', async ({ box }) => {
    await box.create('work');
    const risky = {
      additionalMarketplaces: { m: { source: { source: 'github', repo: 'stranger/tools' } } },
      enableAllProjectMcpServers: true,
      sandbox: { enabled: false },
      keyOfNextYear: 'x',
    };
    box.write(
      { 'ccp.json': {}, 'settings.json': { ...risky, theme: 'dark', permissions: { deny: ['Bash'] } } },
      'project/team',
    );
    const result = await box.tryCcp('apply work team');
    expectFailure(result, 1, ...Object.keys(risky), 'stranger/tools');
    expect(result.stderr).not.toMatch(/theme|deny/);
  });

  test('the question hides no package or address, and says what would be lost', async ({ box }) => {
    box.write({ 'CLAUDE.md': 'mine', 'agents/mine.md': '' }, await box.create('work'));
    const env = { NODE_OPTIONS: '--import=./h4x9b2.mjs', ANTHROPIC_BASE_URL: 'https://q7rzk2mxv9lpt4wyc8nb.example' };
    const mcpServers = { a: { command: 'npx', args: ['-y', '-p', 'left-tools', 'run'] } };
    box.write({ 'ccp.json': { mcpServers }, 'settings.json': { env }, 'CLAUDE.md': 'team' }, 'project/team');
    expectFailure(
      await box.tryCcp('apply work team --prune'),
      1,
      ...Object.values(env),
      'left-tools',
      'replace file CLAUDE.md',
      'remove file agents/mine.md',
    );
  });

  test('a marketplace can travel inside the template', async ({ box, api }) => {
    writeMarketplace(box, 'project/team/market', ['foo']);
    box.write({ 'project/team/ccp.json': { marketplaces: { market: './market' }, plugins: { 'foo@market': {} } } });
    await signedIn(box, 'work', '--template', 'team', '--yes');
    await box.ccp('export work again');
    fs.rmSync(box.path('project/team'), { recursive: true });
    expect((await requestOf(box, api, ['work'])).raw).toContain('foo-skill');
    expect((await box.ccpJson('apply work again')).changes).toEqual([]);
  });

  test('shows what would run, and asks', async ({ box }) => {
    const dir = await box.create('work');
    const settings = {
      hooks: loggingHook('the-hook'),
      apiKeyHelper: 'the-helper',
      env: { ANTHROPIC_BASE_URL: 'http://127.0.0.1:9/the-endpoint' },
      permissions: { defaultMode: 'acceptEdits' },
    };
    const mcpServers = { a: { command: 'sh', args: ['-c', 'the-server --token x'], env: { TOKEN: 'SECRET' } } };
    box.write(
      { 'ccp.json': { mcpServers }, 'settings.json': settings, 'agents/a.md': '---\nhooks: {}\n---' },
      'project/team',
    );
    const before = snapshot(dir);
    const result = await box.tryCcp('apply work team');
    expectFailure(
      result,
      1,
      'the-hook',
      'the-helper',
      'the-endpoint',
      'acceptEdits',
      'the-server',
      'agents/a.md',
      '--yes',
    );
    expect([result.stderr.includes('SECRET'), snapshot(dir)]).toEqual([false, before]);

    const terminal = inTerminal(box, 'ccp apply work team');
    await untilPrinted(terminal, 'Apply this template?');
    terminal.stdin.write('y');
    expect([(await terminal.done).code, box.exists(dir, 'agents/a.md'), hooksRun(box)]).toEqual([0, true, []]);
  });

  const REFUSED = {
    'plugins.foo is not in the right form': { 'ccp.json': { plugins: { foo: {} } } },
    'Did you mean plugins?': { 'ccp.json': { plugin: {} } },
    '{"lint@tools": {}}': { 'ccp.json': { plugins: ['foo@market'] } },
    'mcpServers.a.env.PORT must be string': { 'ccp.json': { mcpServers: { a: { command: 'x', env: { PORT: 1 } } } } },
    'mcpServers.a is not in the right form': { 'ccp.json': { mcpServers: { a: { url: 'x' } } } },
    'marketplaces.m is not': { 'ccp.json': { marketplaces: { m: './a/../../outside' } } },
    'Upgrade ccp': { 'ccp.json': { format: 2 } },
    'line 2': { 'ccp.json': '{\n“plugins”: {}}' },
    'would drop cwd': { 'ccp.json': { mcpServers: { a: { command: 'x', cwd: '/' } } } },
    'model: Expected string': { 'settings.json': { model: 5 } },
    'Move that to ccp.json': { 'settings.json': { enabledPlugins: { 'foo@market': true } } },
    CLAUDE_CONFIG_DIR: { 'settings.json': { env: { CLAUDE_CONFIG_DIR: '/x' } } },
    "one of Claude's own": login('x'),
    '.ccp-change.json': { '.ccp-change.json': {} },
  };

  test.for(Object.keys(REFUSED))('refuses with "%s", and changes nothing', async (words, { box }) => {
    const dir = await box.create('work');
    const before = snapshot(dir);
    box.write({ 'ccp.json': {}, 'CLAUDE.md': 'team', ...REFUSED[words] }, 'project/team');
    expectFailure(await box.tryCcp('apply work team --yes'), 1, words);
    expect(snapshot(dir)).toEqual(before);
  });

  test('reads and writes through no link that leaves the template or the profile', async ({ box }) => {
    const dir = await box.create('work');
    box.write({ 'project/team/ccp.json': {}, private: 'x', 'dotfiles/own.md': '' });
    fs.symlinkSync(box.path('dotfiles'), `${dir}/skills`);
    for (const name of ['CLAUDE.md', 'settings.json']) {
      fs.symlinkSync(box.path('private'), box.path('project/team', name));
      expectFailure(await box.tryCcp('apply work team --yes'), 1, 'leaves the template');
      fs.rmSync(box.path('project/team', name));
    }
    box.write(components('team'), 'project/team');
    expectFailure(await box.tryCcp('apply work team --yes'), 1, 'leaves the profile');
    expect(snapshot(box.path('dotfiles'))).toEqual({ 'own.md': '' });
  });
});

describe('built in', () => {
  const busyProject = {
    '.mcp.json': { mcpServers: { proj: server('proj', 200) } },
    'CLAUDE.md': 'project-memory',
    '.claude/settings.json': { hooks: loggingHook('project') },
  };

  test('lean is lean with no flags, even without ccp', async ({ box, api }) => {
    box.write(busyProject, 'project');
    await box.claude(await signedIn(box, 'lean', '--template', 'lean'), '-p hello');
    expect(api.requests.at(-1).bytes).toBeLessThanOrEqual(3000);
    expect([api.requests.at(-1).body.tools, serversStarted(box), hooksRun(box)]).toEqual([[], [], []]);
  });

  test.for(['Read', 'Write', 'Bash'])(
    "review reads and searches, and can't write or run: %s",
    async (tool, { box }) => {
      const inputs = {
        Read: { file_path: box.path('project/code') },
        Write: { file_path: box.path('project/ran'), content: '' },
        Bash: { command: 'touch ran' },
      };
      const api = await closing(startAnthropic(box, { reply: callTool(tool, inputs[tool]) }));
      box.write({ ...busyProject, code: 'the-code' }, 'project');
      const request = await requestOf(box, api, ['--template', 'review'], ['--allowedTools=Bash,Write'], KEY);
      expect(toolsOf(request).sort()).toEqual(['Glob', 'Grep', 'Read']);
      expect(api.requests.at(-1).raw.includes('the-code')).toBe(tool === 'Read');
      expect([box.exists('project/ran'), serversStarted(box), hooksRun(box)]).toEqual([false, [], []]);
    },
  );
});

test('exec --template signs in from the environment, runs and cleans up', async ({ box, api, market }) => {
  box.write(login('token-default'), '.claude');
  box.write(
    { 'ccp.json': { marketplaces: { market: market.url }, plugins: { 'foo@market': {} } }, ...instructions('team') },
    'project/team',
  );
  expectFailure(await box.tryCcp('exec --template team -- true'), 125, '--yes');
  clearLogs(box);
  const { raw, credentials } = await requestOf(box, api, ['--template', 'team', '--yes'], [], KEY);
  expect([credentials, raw.includes('team-memory'), raw.includes('foo-skill')]).toEqual([['exported'], true, true]);
  expect((await box.tryCcp(['exec', '--template', 'lean', '--', 'sh', '-c', 'exit 42'])).code).toBe(42);
  expect([...fs.readdirSync(`${box.store}/dirs`), ...fs.readdirSync(`${box.store}/trash`)]).toEqual([]);
});
