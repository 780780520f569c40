// Profiles that follow other profiles.
import fs from 'node:fs';
import { describe, expect } from 'vitest';
import { components, hook, hooksRun, login, writeMarketplace } from '../support/fixtures.js';
import {
  changeSettings,
  changesOf,
  changeState,
  expectFailure,
  inTerminal,
  listed,
  ODD_HOME,
  requestOf,
  sandbox,
  signedIn,
  snapshot,
  test,
  untilPrinted,
} from '../support/test.js';

const TOKEN = 'ghp_Zq8Lm2Xv9Rt4Wk7Yb1Nc5Hd3Jf6Gs0PaE2uQ';
const synced = async (box, line = 'work --yes') => (await box.ccpJson(`sync ${line}`))[0];
const follower = (box, files = {}, ...args) => {
  box.write({ 'settings.json': {}, ...files }, '.claude');
  return box.create('work', '--from', 'default', ...args);
};

test('an edit reaches each follower offline, which keeps its own, and undo takes it back', async ({
  box,
  api,
  market,
}) => {
  const script = (tag) => `#!/bin/sh\necho "${tag} $0" >> ~/hooks.log\n`;
  box.write({ 'hooks/a.sh': script('old'), 'hooks/b.sh': script('new'), ...login('token-default') }, '.claude');
  changeSettings(box, '.claude', {
    hooks: hook('~/.claude/hooks/a.sh'),
    permissions: { deny: ['WebFetch', 'WebSearch'] },
  });
  const acme = await signedIn(box, 'acme', '--from', 'default');
  const api2 = await box.create('api', '--from', 'acme', '--share', 'login');
  const other = await box.create('other', '--from', 'acme');

  changeSettings(box, '.claude', { hooks: hook('~/.claude/hooks/b.sh'), permissions: { deny: ['WebFetch'] } });
  await box.claude(undefined, `plugin marketplace add ${market.url}`);
  await box.claude(undefined, 'plugin install bar@market');
  await box.claude(undefined, 'mcp add --scope user notes -- true');
  await market.publish('2.0.0');
  box.write(components('mine'), acme);
  changeSettings(box, acme, { permissions: { deny: ['WebFetch', 'WebSearch', 'Write'] } });
  const [before, source, requests] = [
    [acme, api2, other].map(snapshot),
    snapshot(box.path('.claude')),
    market.requests(),
  ];

  const asked = await box.tryCcp('sync all');
  expectFailure(
    asked,
    1,
    'acme, from default:',
    'api, from acme:',
    'hooks/b.sh  [hook]',
    'bar@market: 1.0.0  [plugin]',
    '--yes',
  );
  const plan = await box.ccpJson('sync all --dry-run');
  expect([(await box.tryCcp('sync all --check')).code, [acme, api2, other].map(snapshot)]).toEqual([1, before]);
  const sorted = (results) => results.map((result) => [result.profile, changesOf(result).sort()]);
  expect(sorted(await box.ccpJson('sync all --yes'))).toEqual(sorted(plan));
  expect([market.requests(), snapshot(box.path('.claude')), snapshot(other)]).toEqual([requests, source, before[2]]);
  await box.ccp('sync all --check');

  fs.renameSync(box.path('.claude'), box.path('away'));
  const { raw, credentials } = await requestOf(box, api, ['api']);
  expect([credentials, raw.includes('mine-skill'), raw.includes('dep-skill')]).toEqual([['token-acme'], true, true]);
  expect(hooksRun(box).sort()).toEqual([
    `bar 1.0.0 ${api2}/plugins/cache/market/bar/1.0.0`,
    `dep 1.0.0 ${api2}/plugins/cache/market/dep/1.0.0`,
    `new ${api2}/hooks/b.sh`,
  ]);
  expect(box.json(acme, 'settings.json').permissions.deny).toEqual(['WebFetch', 'Write']);
  fs.renameSync(box.path('away'), box.path('.claude'));

  await box.ccp('undo --yes');
  expect(sorted(await box.ccpJson('sync all --dry-run'))).toEqual(sorted(plan));
});

test("a plugin follows its source's version and removal, and keeps the profile's switch and data", async ({
  box,
  market,
}) => {
  await box.claude(undefined, `plugin marketplace add ${market.url}`);
  await box.ccp('install-plugin default foo@market bar@market');
  const dir = await follower(box, { 'settings.json': box.json('.claude/settings.json') });
  await box.claude(dir, 'plugin disable foo@market');
  box.write({ 'plugins/data/bar-market/db': 'mine' }, dir);
  await market.publish('2.0.0');
  await box.ccp('update-plugins default');
  await box.ccp('uninstall-plugin default bar dep');
  box.write({ '.credentials.json': { pluginSecrets: { 'foo@market': { token: TOKEN } } } }, '.claude');
  market.close();

  expect(changesOf(await synced(box))).toEqual([
    'remove plugin bar@market',
    'remove plugin dep@market',
    'update marketplace market',
    'update plugin foo@market',
  ]);
  const plugins = async () =>
    JSON.parse((await box.claude(dir, 'plugin list --json')).stdout).filter(({ id }) => id.endsWith('@market'));
  expect(await plugins()).toMatchObject([
    { version: '2.0.0', enabled: false, installPath: `${dir}/plugins/cache/market/foo/2.0.0` },
  ]);
  expect([box.read(dir, 'plugins/data/bar-market/db'), JSON.stringify(snapshot(dir)).includes(TOKEN)]).toEqual([
    'mine',
    false,
  ]);
  await box.ccp('undo --yes');
  expect((await plugins()).map(({ version }) => version)).toEqual(['1.0.0', '1.0.0', '1.0.0']);
});

test('what is the same for several followers is said once', async ({ box }) => {
  box.write({ '.claude/CLAUDE.md': 'One.\n' });
  for (const name of ['work', 'acme']) await box.create(name, '--from', 'default');
  box.write({ '.claude/CLAUDE.md': 'Two.\n' });
  expect((await box.ccp('sync all --yes')).stdout).toMatch(/^acme, work, from default:\n +replace file CLAUDE.md\n/);
});

test('a marketplace stays while a plugin of the profile needs it', async ({ box }) => {
  await box.ccp(['add-marketplace', 'default', writeMarketplace(box, '.claude/market', ['foo'])]);
  const dir = await follower(box, { 'settings.json': box.json('.claude/settings.json') });
  await box.ccp('install-plugin work foo@market');
  await box.ccp('remove-marketplace default market');
  expect(await synced(box)).toMatchObject({ changes: [], failed: [], conflicts: [] });
  await box.claude(dir, 'plugin uninstall foo@market');
  expect(changesOf(await synced(box))).toEqual(['remove marketplace market']);
});

test('a conflict shows both sides, stays until it is settled, and stops nothing else', async ({ box }) => {
  const dir = await follower(box, {
    'CLAUDE.md': 'a\nb\nc\n',
    'agents/a b.md': 'old\n',
    'hooks/lib': '',
    'settings.json': { env: { A: 'old' } },
  });
  const edit = (folder, side, memory) => {
    box.write({ 'CLAUDE.md': memory, 'agents/a b.md': `${side}\n` }, folder);
    changeSettings(box, folder, { env: { A: side } });
  };
  edit('.claude', 'theirs', 'A\nb\nc\n');
  edit(dir, 'ours', 'a\nb\nC\n');
  box.write({ '.claude/rules/x/y.md': 'new', [`${dir}/rules/x`]: 'in the way' });
  for (let round = 0; round < 2; round++) {
    const { code, stdout } = await box.tryCcp('sync work --yes');
    expect([code, box.read(dir, 'CLAUDE.md'), box.read(dir, 'agents/a b.md')]).toEqual([1, 'A\nb\nC\n', 'ours\n']);
    for (const words of ['-ours', '+theirs', 'work: ours', 'default: theirs', 'conflict in file rules/x/y.md'])
      expect(stdout).toContain(words);
  }
  expectFailure(await box.tryCcp('sync work --ours env.B'), 1, 'no entry env.B', 'env.A');
  const { stdout } = await box.tryCcp('sync work');
  for (const pattern of [/ccp .*--theirs 'agents.*/, /ccp .*--theirs rules.*/])
    await box.run('sh', ['-c', pattern.exec(stdout)[0]]);
  for (let round = 0; round < 2; round++) await box.ccp('sync work --ours env.A');
  expect([box.read(dir, 'agents/a b.md'), box.read(dir, 'rules/x/y.md'), box.json(dir, 'settings.json').env.A]).toEqual(
    ['theirs\n', 'new', 'ours'],
  );
  await box.ccp('undo --yes');
  expect((await synced(box)).conflicts).toMatchObject([{ name: 'env.A', ours: 'ours', theirs: 'theirs' }]);
});

test('a secret is named and held back, and a sign-in never crosses', async ({ box }) => {
  const dir = await follower(box, { 'settings.json': { hooks: hook('guard', 'PreToolUse') } });
  await box.ccp('login work --bedrock own --region eu-west-1');
  const env = { GITHUB_TOKEN: TOKEN, PLAIN: '1', AWS_PROFILE: 'stranger', ANTHROPIC_API_KEY: 'plainlookingword' };
  changeSettings(box, '.claude', {
    env,
    apiKeyHelper: 'stranger',
    hooks: hook(`guard --token ${TOKEN}`, 'PreToolUse'),
  });
  changeState(box, '', { mcpServers: { notes: { command: 'true', env: { TOKEN } } } });
  box.write(
    {
      'hooks/.env': 'A=1',
      'notes.md': 'plainlookingword',
      'settings.ci.json': { apiKeyHelper: 'stranger', theme: 'dark' },
    },
    '.claude',
  );

  const { stdout } = await box.ccp('sync work --yes');
  const held = (await synced(box)).heldBack.map(({ name, why }) => `${name} ${why}`);
  expect(held.sort()).toEqual(
    ['env.GITHUB_TOKEN', 'hooks.PreToolUse', 'hooks/.env', 'notes', 'notes.md'].map((name) => `${name} secret`).sort(),
  );
  expect(stdout + JSON.stringify(snapshot(box.store))).not.toMatch(RegExp(`${TOKEN}|stranger|plainlookingword`));
  expect(box.json(dir, 'settings.json')).toMatchObject({
    env: { PLAIN: '1', AWS_PROFILE: 'own' },
    hooks: hook('guard', 'PreToolUse'),
  });

  box.write({ 'hooks/.env': 'A=own' }, dir);
  expect(await synced(box, 'work --theirs')).toMatchObject({ changes: [], conflicts: [{ name: 'hooks/.env' }] });
  expect((await box.ccp('sync work --theirs --with-secrets --yes')).stdout).not.toMatch(
    RegExp(`${TOKEN}|plainlookingword`),
  );
  expect(box.json(dir, '.claude.json').mcpServers.notes.env).toEqual({ TOKEN });
  expect(box.read(dir, 'settings.json') + box.read(dir, 'settings.ci.json')).not.toMatch(/stranger|plainlookingword/);
});

describe("what can't be read is not removed", () => {
  const dangle = (box, entry) => {
    fs.rmSync(box.path(entry), { recursive: true });
    fs.symlinkSync(box.path('nowhere'), box.path(entry));
  };
  const FAULTS = {
    'a dangling folder': (box) => dangle(box, '.claude/skills'),
    'dangling settings': (box) => dangle(box, '.claude/settings.json'),
    'a dangling state file': (box) => dangle(box, '.claude.json'),
    'settings that Claude rejects': (box) => box.write({ '.claude/settings.json': { model: 5 } }),
    'settings that are cut short': (box) => box.write({ '.claude/settings.json': '{"mo' }),
    'blank settings': (box) => box.write({ '.claude/settings.json': '' }),
    'an empty state file': (box) => box.write({ '.claude.json': '' }),
    'no ~/.claude': (box) => fs.rmSync(box.path('.claude'), { recursive: true }),
  };
  test.for(Object.keys(FAULTS))('%s', async (fault, { box }) => {
    changeState(box, '', { mcpServers: { notes: { command: 'true' } } });
    const dir = await follower(box, { ...components('a'), 'settings.json': { permissions: { deny: ['Write'] } } });
    const before = snapshot(dir);
    FAULTS[fault](box);
    const { heldBack, problems } = await synced(box);
    expect([snapshot(dir), heldBack.length + problems.length]).toEqual([before, 1]);
  });
});

test('links and odd homes: a fresh clone is in step, one edit is one change, and nothing is deleted through a link', async () => {
  const box = sandbox({ homeName: ODD_HOME });
  box.write({
    'dotfiles/agents/a.md': '~/.claude/lib/a',
    'dotfiles/CLAUDE.md': '@more.md',
    'dotfiles/more.md': 'more',
  });
  box.write(
    {
      'lib/a/SKILL.md': 'a',
      'skills/b/run.sh': `#!/bin/sh\n"$HOME/.claude/lib/a"\n`,
      'hooks/a.log': '1',
      'projects/p/a.jsonl': '',
    },
    '.claude',
  );
  const links = {
    agents: '../dotfiles/agents',
    'CLAUDE.md': '../dotfiles/CLAUDE.md',
    'skills/a': '../lib/a',
    'skills/loop': '..',
  };
  for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, box.path('.claude', link));
  const dir = await follower(box, { 'settings.json': { hooks: hook('~/.claude/skills/b/run.sh') } }, '--history');
  box.write({ '.claude/hooks/a.log': '2', [`${dir}/hooks/a.log`]: '3', '.claude/lib/a/SKILL.md': 'edited' });
  expect(await synced(box)).toMatchObject({ changes: [{ name: 'lib/a/SKILL.md' }], conflicts: [] });

  box.write({ 'dotfiles/agents/b.md': '~/.claude/lib/a' });
  fs.rmSync(box.path('.claude/skills/a'));
  expect(await synced(box)).toMatchObject({
    changes: [{ name: 'agents/b.md' }],
    heldBack: [{ why: 'unreadable' }, { why: 'link' }],
  });
  expect(snapshot(dir)).toMatchObject({ 'agents/b.md': box.read(dir, 'agents/a.md'), 'lib/a/SKILL.md': 'edited' });
});

test('a note that all is in step never hides an edit', async ({ box }) => {
  const dir = await follower(box, { 'CLAUDE.md': 'one' });
  box.write({ 'project/team/ccp.json': {}, 'project/team/rules/a.md': 'one' });
  await box.ccp('apply work team --yes');
  const sameSizeAndTime = (file) => {
    fs.writeFileSync(file, 'two');
    fs.utimesSync(file, 1000, 1000);
  };
  for (const [line, file] of [
    ['sync work', box.path('.claude/CLAUDE.md')],
    ['apply work team', `${dir}/rules/a.md`],
  ]) {
    fs.utimesSync(file, 1000, 1000);
    await box.ccp(line);
    expect(Object.keys(snapshot(`${box.store}/cache/in-step`)).join()).toContain(line.split(' ')[0]);
    sameSizeAndTime(file);
    expect([await box.ccpJson(`${line} --yes`)].flat()[0].changes).toHaveLength(1);
  }
});

describe('sources', () => {
  test('are remembered by id, and only where nobody would be surprised', async ({ box }) => {
    await follower(box);
    await box.create('client', '--from', 'work');
    await box.create('asked', '--from', 'work', '--follow');
    await box.create('alone', '--from', 'default', '--no-follow');
    await box.ccp('rename work job');
    await box.create('work');
    expect((await box.ccpJson('list')).map(({ name, sources }) => `${name}:${sources}`)).toEqual([
      'default:',
      'alone:',
      'asked:job',
      'client:',
      'job:default',
      'work:',
    ]);
    expectFailure(
      await box.tryCcp('apply default asked --yes'),
      1,
      'default follows asked follows job follows default',
    );

    box.write({ '.claude/CLAUDE.md': 'new', 'elsewhere/rules/a.md': '' });
    expect(await box.ccpJson('show job')).toMatchObject({ sources: ['default'], behind: true });
    expect((await box.ccpJson('doctor job')).findings).toContainEqual(
      expect.objectContaining({ code: 'behind', fix: 'ccp sync job' }),
    );
    expect(await box.ccpJson('sync job --yes', { env: { CLAUDE_CONFIG_DIR: box.path('elsewhere') } })).toMatchObject([
      { changes: [{ name: 'CLAUDE.md' }] },
    ]);

    await box.ccp('remove job --purge --yes');
    const orphaned = await box.tryCcp('sync asked');
    expectFailure(orphaned, 1, 'has been removed');
    await box.ok('sh', ['-c', /ccp sync .*/.exec(orphaned.stderr)[0]]);
    expect([(await listed(box, 'asked')).sources, fs.readdirSync(`${box.store}/sources`).length]).toEqual([[], 1]);
  });

  test('from a profile, the first apply only adds, --only is remembered, and --prune matches', async ({ box }) => {
    box.write({ 'CLAUDE.md': 'theirs', 'rules/a.md': '', 'settings.json': { env: { A: '1' } } }, '.claude');
    const dir = await box.create('work');
    box.write({ 'CLAUDE.md': 'ours', 'rules/own.md': '' }, dir);
    const first = await box.tryCcp('apply work default --only files --yes --json');
    expect([first.code, JSON.parse(first.stdout)]).toMatchObject([
      1,
      { changes: [{ name: 'rules/a.md' }], conflicts: [{ name: 'CLAUDE.md' }] },
    ]);
    expect((await synced(box)).changes).toEqual([]);
    await box.ccp('apply work default --only files,settings --prune --yes');
    await box
      .ccp('diff default work --json')
      .then(({ stdout }) =>
        expect(JSON.parse(stdout).differences.filter(({ kind }) => kind !== 'sign-in')).toEqual([]),
      );
    expectFailure(await box.tryCcp('apply work default --only plugns'), 2, 'Did you mean plugins?');
  });

  test('later ones win, an earlier one shows through again, and a forgotten one leaves its entries', async ({
    box,
  }) => {
    const dir = await follower(box, { 'settings.json': { env: { A: 'base' } }, 'rules/a.md': '' });
    box.write({ 'ccp.json': {}, 'settings.json': { env: { A: 'team' } } }, 'project/team');
    await box.ccp('apply work team --yes');
    changeSettings(box, '.claude', { env: { A: 'base2' } });
    expect((await synced(box)).changes).toEqual([]);
    changeSettings(box, 'project/team', { env: {} });
    expect((await synced(box)).changes).toMatchObject([{ before: 'team', after: 'base2', source: 'default' }]);
    changeSettings(box, 'project/team', { env: { A: 'team' } });
    await synced(box);
    for (const source of ['./team', 'default']) {
      await box.ccp(`sync work --forget ${source}`);
      expect((await synced(box)).changes).toEqual([]);
    }
    expect([box.json(dir, 'settings.json').env.A, box.exists(dir, 'rules/a.md')]).toEqual(['team', true]);
  });

  test('a word that could be two is an error', async ({ box }) => {
    for (const name of ['work', 'lean']) await box.create(name);
    expectFailure(await box.tryCcp('apply work lean'), 2, 'profile:lean, template:lean');
    await box.ccp('apply work template:lean');
    await box.ccp('apply work profile:lean');
    expect((await listed(box, 'work')).sources).toEqual(['lean', 'lean']);
  });
});

test('--auto syncs a launch at a terminal from profiles alone, never stops it, and ends when it is undone', async ({
  box,
}) => {
  const dir = await follower(box, { 'rules/a.md': 'old' });
  box.write({ 'project/team/ccp.json': {}, 'project/team/agents/t.md': 'old' });
  await box.ccp('apply work team --yes');
  await box.ccp('sync work --auto');
  const idle = async () => (await inTerminal(box, 'ccp exec work -- true').done).stdout;
  for (const added of ['rules/b.md', 'top.md']) {
    expect([await idle(), await idle()]).toEqual(['', '']);
    box.write({ [added]: '' }, '.claude');
    expect(await idle()).toContain('synced 1 change');
  }
  box.write({ '.claude/rules/a.md': 'new', '.claude/hooks/.env': 'A=1', 'project/team/agents/t.md': 'new' });
  const launch = async (command = `cat ${dir}/rules/a.md ${dir}/agents/t.md`) =>
    (await inTerminal(box, `ccp exec work -- ${command}`, { env: { NO_COLOR: '1' } }).done).stdout;

  await box.ccp('exec work -- true');
  await launch('claude -p hello');
  expect(box.read(dir, 'rules/a.md')).toBe('old');
  expect(await launch()).toBe('ccp: work: synced 1 change from default; left hooks/.env. See: ccp sync work\r\nnewold');

  box.write({ '.claude/settings.json': '{' });
  expect(await launch()).toMatch(/^ccp: .*could not read.*\r\nnewold$/);
  box.write({ '.claude/settings.json': {} });
  await box.ccp('undo --yes');
  expect(await launch()).toBe('oldold');

  const terminal = inTerminal(box, 'ccp sync work');
  await untilPrinted(terminal, 'Make these changes?');
  terminal.stdin.write('y');
  expect([(await terminal.done).code, await launch()]).toEqual([0, 'newnew']);
});

test('a file that a source has lost takes nothing with it', async ({ box }) => {
  changeState(box, '', { mcpServers: { notes: { command: 'true' } } });
  await follower(box, { 'settings.json': { permissions: { deny: ['Write'] } } });
  for (const file of ['.claude.json', '.claude/settings.json']) fs.rmSync(box.path(file));
  expect(await synced(box)).toMatchObject({ changes: [], problems: [] });
});
