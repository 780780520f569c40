// Templates that change, come from git, and have a lock.
import fs from 'node:fs';
import { describe, expect } from 'vitest';
import { components, hook, hooksRun, instructions, login, writeMarketplace } from '../support/fixtures.js';
import {
  backdate,
  changeSettings,
  changesOf,
  expectFailure,
  gateway,
  listed,
  requestOf,
  signedIn,
  snapshot,
  test,
} from '../support/test.js';

const installed = (box, dir, key = 'version') =>
  Object.fromEntries(
    Object.entries(box.json(dir, 'plugins/installed_plugins.json').plugins).map(([id, [row]]) => [
      id.split('@')[0],
      row[key],
    ]),
  );
const manifest = (source, ...names) => ({
  marketplaces: { market: source },
  plugins: Object.fromEntries(names.map((name) => [`${name}@market`, {}])),
});

/** Commits files to a repository beside the marketplace's, and returns the commit. */
async function commit(box, name, files = {}, then = 'true') {
  const cwd = `${box.root}/git/${name}`;
  box.write(files, cwd);
  const line = `git init -q -b main && git add . && git commit -qm edit --allow-empty && ${then} && git rev-parse HEAD`;
  return (await box.ok('sh', ['-c', line], { cwd })).stdout.trim();
}

test.for(['sync work', 'apply work team'])(
  "a template's next version comes by `%s`, and the user's own stays",
  async (line, { box, market }) => {
    const settings = (command, ...deny) => ({ 'settings.json': { hooks: hook(command), permissions: { deny } } });
    box.write(
      { 'ccp.json': manifest(market.url, 'bar'), ...settings('old', 'Read', 'Grep'), ...components('team') },
      'project/team',
    );
    const dir = await box.create('work', '--template', 'team', '--yes');
    box.write(components('mine'), dir);
    changeSettings(box, dir, { permissions: { deny: ['Read', 'Grep', 'Write'] } });

    writeMarketplace(box, `${box.root}/git/tools`, ['foo', 'bar', 'dep', 'new']);
    await commit(box, 'tools');
    box.write({ 'ccp.json': manifest(market.url, 'new'), ...settings('new', 'Read') }, 'project/team');
    fs.rmSync(box.path('project/team/skills'), { recursive: true });
    await box.ccp(`${line} --yes`);
    expect(box.json(dir, 'settings.json')).toMatchObject({
      hooks: hook('new'),
      permissions: { deny: ['Read', 'Write'] },
    });
    expect([fs.readdirSync(`${dir}/skills`), installed(box, dir)]).toEqual([['mine-skill'], { new: '1.0.0' }]);
    market.close();
    await box.ccp('sync work --check');
  },
);

test('without a lock, plugins follow their marketplace to another tag, and to a version that is asked for', async ({
  box,
  market,
}) => {
  await commit(box, 'tools', {}, 'git tag v1');
  await market.publish('2.0.0');
  box.write({ 'project/team/ccp.json': manifest(market.url, 'foo') });
  const dir = await box.create('work', '--template', 'team', '--yes');
  await market.publish('3.0.0');
  box.write({ 'project/team/ccp.json': { ...manifest(market.url), plugins: { 'foo@market': { version: '3.0.0' } } } });
  await box.ccp('sync work --yes');
  expect(installed(box, dir)).toEqual({ foo: '3.0.0' });
  box.write({ 'project/team/ccp.json': manifest(`${market.url}#v1`, 'foo') });
  market.close();
  expectFailure(await box.tryCcp('sync work --yes'), 1, 'Could not replace marketplace');
  await market.reopen();
  await box.ccp('sync work --yes');
  expect(installed(box, dir)).toEqual({ foo: '1.0.0' });
});

test("a sync never takes a template's endpoint, and shared parts are skipped and named", async ({ box }) => {
  box.write({
    '.claude/CLAUDE.md': 'shared',
    'project/team/ccp.json': {},
    'project/team/CLAUDE.md': 'team',
    'project/team/rules/a.md': '',
  });
  const dir = await box.create('work', '--from', 'default', '--share', 'CLAUDE.md');
  expect((await box.ccp('apply work team --yes')).stdout).toContain('skipped file CLAUDE.md: it is shared');
  expect([box.read('.claude/CLAUDE.md'), box.exists(dir, 'rules/a.md')]).toEqual(['shared', true]);
  changeSettings(box, 'project/team', { env: { ANTHROPIC_BASE_URL: 'http://127.0.0.1:9' } });
  expect((await box.ccp('sync work --yes')).stdout).toContain('env.ANTHROPIC_BASE_URL: it is part of the sign-in');
  expect(box.read(dir, 'settings.json')).not.toContain('BASE_URL');
});

describe('a lock', () => {
  /** Adds plugins in a repository of their own, which keep their version whatever their commit. */
  async function publishOwn(box, market, text) {
    const url = market.url.replace('tools', 'own');
    const plugin = (name, folder = '') => ({
      [`${folder}.claude-plugin/plugin.json`]: { name, version: '1.0.0' },
      [`${folder}text`]: text,
    });
    const own = await commit(box, 'own', { ...plugin('own'), ...plugin('sub', 'sub/') });
    const file = `${box.root}/git/tools/.claude-plugin/marketplace.json`;
    const plugins = [
      ...box.json(file).plugins.slice(0, 3),
      { name: 'own', source: { source: 'url', url } },
      { name: 'sub', source: { source: 'git-subdir', url, path: 'sub' } },
    ];
    return { own, tools: await commit(box, 'tools', { [file]: { ...box.json(file), plugins } }) };
  }

  test('gives the same commits everywhere, up and down, and undo brings the old ones back offline', async ({
    box,
    api,
    market,
  }) => {
    const first = await publishOwn(box, market, 'first');
    box.write({ 'project/team/ccp.json': manifest(market.url, 'bar', 'own', 'sub') });
    expect(await box.ccpJson('lock team')).toMatchObject({
      changed: true,
      unpinned: [],
      plugins: { 'dep@market': { dependency: true } },
    });
    const oldLock = box.read('project/team/ccp.lock.json');
    await market.publish('2.0.0');
    const second = await publishOwn(box, market, 'second');
    const dir = await signedIn(box, 'work', '--template', 'team', '--yes');
    const expectAt = ({ own, tools }, text) => {
      expect(installed(box, dir, 'gitCommitSha')).toEqual({ bar: tools, dep: tools, own, sub: own });
      expect(['own', 'sub'].map((name) => box.read(dir, `plugins/cache/market/${name}/1.0.0/text`))).toEqual([
        text,
        text,
      ]);
    };
    expectAt(first, 'first');
    await requestOf(box, api, ['work']);
    expect(hooksRun(box)).toContain(`bar 1.0.0 ${dir}/plugins/cache/market/bar/1.0.0`);

    const follower = await box.create('follower', '--from', 'work', '--follow');
    await box.ccp('lock team');
    expect((await box.tryCcp('diff work team --exit-code')).stdout).toMatch(
      RegExp(`own@market +1.0.0 at ${first.own.slice(0, 7)} +1.0.0 at`),
    );
    await box.ccp('sync all --yes');
    expectAt(second, 'second');
    expect(installed(box, follower, 'gitCommitSha')).toEqual(installed(box, dir, 'gitCommitSha'));
    await box.ccp('diff work team --exit-code');
    market.close();
    await box.ccp('undo --yes');
    expectAt(first, 'first');
    await market.reopen();

    box.write({ 'project/team/ccp.lock.json': oldLock });
    await box.ccp('update-plugins work');
    expect([installed(box, dir).bar, (await box.tryCcp('sync work --check')).code]).toEqual(['2.0.0', 1]);
    await box.ccp('sync work --yes');
    expectAt(first, 'first');
  });

  test('from an export pins what is installed, though the marketplace has moved on', async ({ box, market }) => {
    const dir = await box.create('work');
    await box.ccp(`add-marketplace work ${market.url}`);
    await box.ccp('install-plugin work foo@market');
    await market.publish('2.0.0');
    await box.claude(dir, 'plugin marketplace update market');
    await box.ccp('install-plugin work dep@market');
    await box.ccp('export work team');
    await market.publish('3.0.0');
    const copy = await box.create('copy', '--template', 'team', '--yes');
    expect([installed(box, copy), installed(box, copy, 'gitCommitSha')]).toEqual([
      { foo: '1.0.0', dep: '2.0.0' },
      installed(box, dir, 'gitCommitSha'),
    ]);
    await box.ccp('update-plugins work');
    expect((await box.ccpJson('apply copy work --dry-run')).conflicts).toContainEqual(
      expect.objectContaining({ ours: '1.0.0', theirs: '3.0.0' }),
    );
  });

  test("names what it can't pin", async ({ box }) => {
    const catalogue = await gateway();
    const served = { name: 'market', owner: { name: 'ccp' }, plugins: [] };
    catalogue.server
      .removeAllListeners('request')
      .on('request', (_request, response) => response.end(JSON.stringify(served)));
    writeMarketplace(box, 'project/folder', ['foo'], { name: 'local' });
    box.write({
      'project/ccp.json': {
        marketplaces: { market: `${catalogue.url}/marketplace.json`, local: './folder' },
        plugins: { 'foo@local': {} },
      },
    });
    expect((await box.ccp('lock')).stdout).toMatch(/can't be pinned: the marketplace market\n$/);
    expect(installed(box, await box.create('work', '--template', '.', '--yes'))).toEqual({ foo: '1.0.0' });
  });

  test('that does not fit, a commit that is gone and a remote that is down each change nothing', async ({
    box,
    market,
  }) => {
    const dir = await follow(box, { 'ccp.json': {} });
    const [before, head] = [snapshot(dir), await commit(box, 'tools')];
    const lock = (tools, plugin = tools) => ({
      format: 1,
      marketplaces: { market: { source: market.url, commit: tools } },
      plugins: { 'foo@market': { commit: plugin } },
    });
    const refused = async (files, ...words) => {
      box.write(
        { 'ccp.json': manifest(market.url, 'foo'), 'ccp.lock.json': lock(head), 'CLAUDE.md': 'new', ...files },
        'project/team',
      );
      expectFailure(await box.tryCcp('sync work --yes'), 1, ...words);
      expect(snapshot(dir)).toEqual(before);
    };
    await refused(
      { 'ccp.json': manifest(market.url, 'bar') },
      'bar@market is new',
      'foo@market is no longer listed',
      'ccp lock',
    );
    await refused({ 'ccp.json': manifest(`${market.url}#v2`, 'foo') }, 'market has another source');
    await refused({ 'ccp.lock.json': '{\n<<<<<<< HEAD\n' }, 'conflict markers', 'ccp lock');
    await refused({ 'ccp.lock.json': lock('--upload-pack=x') }, 'is damaged');
    await refused({ 'ccp.lock.json': lock('1'.repeat(40)) }, 'marketplace market at 111111111111');
    await refused({ 'ccp.lock.json': lock(head, '2'.repeat(40)) }, 'no longer has the commit 2222');
    market.close();
    await refused({}, 'Could not fetch the marketplace market');
  });

  test('twenty jobs build it once, later ones use no network, and gc reclaims the build', async ({
    box,
    api,
    market,
  }) => {
    const files = {
      'ccp.json': manifest(market.url, 'foo'),
      'settings.json': { hooks: hook('echo ~/.claude >> ~/hooks.log') },
      ...instructions('team'),
    };
    box.write(files, 'project/team');
    await box.ccp('lock team');
    const traffic = async (work) => -market.requests() + (await work(), market.requests());
    const job = () =>
      box.ccp([
        'exec',
        '--template',
        'team',
        '--yes',
        '--',
        'sh',
        '-c',
        'ls "$CLAUDE_CONFIG_DIR"/plugins/cache/market/foo/1.0.0/skills',
      ]);
    const once = await traffic(job);
    const builds = `${box.store}/cache/builds`;
    await box.ccp('gc');
    for (const name of fs.readdirSync(builds)) backdate(`${builds}/${name}`, 31);
    await box.ccp('gc');
    expect([once > 0, fs.readdirSync(builds)]).toEqual([true, []]);
    expect(await traffic(() => Promise.all(Array.from({ length: 20 }, job)))).toBe(once);

    market.close();
    const kept = snapshot(builds);
    const { raw } = await requestOf(box, api, ['--template', 'team', '--yes'], [], {
      env: { ANTHROPIC_API_KEY: 'exported' },
    });
    expect([
      raw.includes('foo-skill'),
      snapshot(builds),
      hooksRun(box).filter((line) => !line.includes('/dirs/temp-')),
    ]).toEqual([true, kept, []]);
    box.write({ 'project/team/CLAUDE.md': 'edited' });
    expect(
      (await box.ccp(['exec', '--template', 'team', '--yes', '--', 'sh', '-c', 'cat "$CLAUDE_CONFIG_DIR/CLAUDE.md"']))
        .stdout,
    ).toBe('edited');
  });
});

async function follow(box, files) {
  box.write(files, 'project/team');
  return box.create('work', '--template', 'team', '--yes');
}

test.for(['with', 'without'])('exec NAME --template signs in as NAME does, %s a lock', async (lock, { box, api }) => {
  const elsewhere = await gateway();
  box.write(login('token-default'), '.claude');
  box.write(components('own'), await signedIn(box, 'work'));
  box.write(
    { 'ccp.json': {}, 'settings.json': { env: { ANTHROPIC_BASE_URL: elsewhere.url } }, ...instructions('team') },
    'project/team',
  );
  if (lock === 'with') await box.ccp('lock team');
  const { raw, credentials } = await requestOf(box, api, ['work', '--template', 'team', '--yes'], [], {
    env: { ANTHROPIC_API_KEY: 'stranger' },
  });
  expect([credentials, raw.includes('team-memory'), raw.includes('own-skill'), elsewhere.requests]).toEqual([
    ['token-work'],
    true,
    false,
    [],
  ]);
});

describe('from git', () => {
  test('a template follows its branch, moves between tags, and changes nothing while its remote is down', async ({
    box,
    market,
  }) => {
    const url = market.url.replace('tools', 'claude').replace('//', '//me:PASSWORD@');
    const first = await commit(
      box,
      'claude',
      { 'template/ccp.json': {}, 'template/rules/a.md': 'a' },
      'git tag -am v1 v1',
    );
    box.write({ '.claude/CLAUDE.md': 'old' });
    const dir = await box.create('acme', '--from', 'default');
    const outputs = [await box.ccp(`apply acme ${url}#main:template --yes`, { env: { GIT_DIR: '/nowhere' } })];
    await commit(box, 'claude', { 'template/rules/b.md': 'b' });
    box.write({ '.claude/CLAUDE.md': 'new' });
    market.close();
    outputs.push(await box.tryCcp('sync acme --yes'));
    expectFailure(outputs[1], 1, 'Could not fetch');
    expect([box.read(dir, 'CLAUDE.md'), (await box.ccpJson('doctor acme')).following]).toMatchObject([
      'old',
      [{ behind: true, unread: [] }],
    ]);
    await market.reopen();
    expect(changesOf((await box.ccpJson('sync acme --yes'))[0])).toEqual([
      'replace file CLAUDE.md',
      'add file rules/b.md',
    ]);

    expect(changesOf(await box.ccpJson(`apply acme ${url}#v1:template --yes`))).toEqual(['remove file rules/b.md']);
    expect((await listed(box, 'acme')).sources).toEqual([
      'default',
      `${market.url.replace('tools', 'claude')}#v1:template`,
    ]);
    for (const line of [`diff acme ${url}#${first}:template`, 'undo --list', 'list --json', 'sync acme'])
      outputs.push(await box.ccp(line));
    expect(JSON.stringify(outputs)).not.toContain('PASSWORD');
    await box.ccp('gc --older-than 0');
    expect(fs.readdirSync(`${box.store}/cache/mirrors`)).toEqual([]);
  });

  test('an address is text, and a wrong one says what is wrong', async ({ box, market }) => {
    const dir = await box.create('work');
    box.write({ 'outside/ccp.json': {} });
    await commit(
      box,
      'claude',
      { 'ccp.json': {} },
      `ln -s ${box.path('outside')} link && git add . && git commit -qm link`,
    );
    const [url, before] = [market.url.replace('tools', 'claude'), snapshot(dir)];
    const faults = {
      [`${url}#--upload-pack=touch ran`]: 'is not a branch',
      [`${url}#main:../..`]: 'inside the repository',
      [`${url}#main:link`]: 'has no link/ccp.json',
      [`${url}#nope`]: 'no branch, tag or commit nope',
      [`${url}#${'1'.repeat(40)}`]: 'no branch, tag or commit 1111',
      [`${url};touch ran`]: 'Could not fetch',
      '--upload-pack=touch ran': 'There is no template',
    };
    for (const [address, words] of Object.entries(faults))
      expect((await box.tryCcp(['apply', '--yes', '--', 'work', address])).stderr).toContain(words);
    expect([snapshot(dir), box.exists('project/ran')]).toEqual([before, false]);
  });
});

test("a teammate's first launch offers the project's template, and applies nothing unasked", async ({ box }) => {
  box.write(
    { '.ccprofile': 'acme', '.ccp/ccp.json': {}, '.ccp/settings.json': { hooks: hook('the-hook') } },
    'project',
  );
  const refusal = await box.tryCcp('exec -- true');
  expectFailure(refusal, 125, '.ccp --create');
  const [offer] = /ccp apply .*/.exec(refusal.stderr);
  expectFailure(await box.run('sh', ['-c', offer]), 1, 'the-hook', '--yes');
  await box.ok('sh', ['-c', `${offer} --dry-run`]);
  expect(await box.ccpJson('list')).toHaveLength(1);
  for (let round = 0; round < 2; round++) await box.ok('sh', ['-c', `${offer} --yes`]);
  expect(await listed(box, 'acme')).toMatchObject({ current: true, sources: ['~/project/.ccp'] });
});
