// Profiles that are tied together by links, as other tools and dotfiles lay them out, and by shares.
import fs from 'node:fs';
import { describe, expect } from 'vitest';
import { components, consoleLogin, hooksRun, instructions, login } from '../support/fixtures.js';
import { changeSettings, expectFailure, requestOf, signedIn, snapshot, test } from '../support/test.js';

const LINKED = ['settings.json', 'plugins', 'projects'];

async function adoptLinked(box, market) {
  box.write({ ...login('token-default'), ...instructions('default'), 'projects/p/a.jsonl': 'chat' }, '.claude');
  await box.claude(undefined, `plugin marketplace add ${market.url}`);
  await box.claude(undefined, 'plugin install foo@market');
  box.write(login('token-work'), '.claude-work');
  for (const entry of LINKED) fs.symlinkSync(`../.claude/${entry}`, box.path('.claude-work', entry));
  fs.symlinkSync('../.claude.json', box.path('.claude-work/.claude.json'));
  await box.ccp('adopt work ~/.claude-work');
  return box.path('.claude-work');
}
const ofDefault = (box) => [snapshot(box.path('.claude')), box.read('.claude.json')];
const codes = async (box, args) =>
  (await box.ccpJson(`doctor ${args}`)).findings
    .filter(({ profile }) => profile)
    .map(({ profile, code }) => `${profile} ${code}`);

describe('links into another profile', () => {
  test('carry no change there, in either direction', async ({ box, market }) => {
    const dir = await adoptLinked(box, market);
    await signedIn(box, 'owner');
    box.write({ 'project/team/ccp.json': { plugins: { 'bar@market': {} } } });
    const before = [ofDefault(box), snapshot(dir)];
    for (const line of [
      'login work --key-command true',
      'login work',
      'share work login --from owner',
      'config work model opus',
      'install-plugin work bar@market',
      'update-plugins work',
      'add-mcp work a -- x',
      'apply work team --yes',
      'config default model opus',
      'uninstall-plugin default foo',
    ])
      expectFailure(await box.tryCcp(line), 1, 'is a link', 'ccp doctor work --fix');
    expect([ofDefault(box), snapshot(dir)]).toEqual(before);
    await box.ccp('config work,default model opus');
    expectFailure(await box.tryCcp('install-plugin work,default bar@market'), 1, 'has whatever default has');
    expect(box.read('.claude/plugins/installed_plugins.json')).toContain('.claude/plugins/cache/market/bar');
  });

  test('become copies by doctor --fix, which undo takes back', async ({ box, api, market }) => {
    const dir = await adoptLinked(box, market);
    const [before, linked] = [snapshot(box.path('.claude')), snapshot(dir)];
    box.write({ [`sessions/${process.pid}.json`]: {} }, dir);
    expect(await codes(box, 'work --fix')).toContain('work foreign_link');
    fs.rmSync(`${dir}/sessions`, { recursive: true });
    expect(await codes(box, 'work --fix')).toEqual([]);
    expect([snapshot(box.path('.claude')), box.read(dir, 'projects/p/a.jsonl')]).toEqual([before, 'chat']);
    await box.ccp('undo --yes');
    expect([snapshot(box.path('.claude')), snapshot(dir)]).toMatchObject([before, linked]);

    await box.tryCcp('doctor work --fix');
    await box.claude(dir, 'plugin marketplace update market');
    await box.ccp('undo --yes');
    expect(await codes(box, 'work')).not.toContain('work foreign_plugins');
    await box.tryCcp('doctor work --fix');
    await box.ccp(['login', 'work', '--key-command', 'echo key-work']);
    expect((await requestOf(box, api, ['work'])).credentials).toEqual(['key-work', 'key-work']);
    expect(hooksRun(box)).toEqual([`foo 1.0.0 ${dir}/plugins/cache/market/foo/1.0.0`]);
    expect(await requestOf(box, api, ['default'])).toMatchObject({
      credentials: ['token-default'],
      raw: expect.stringContaining('default-memory'),
    });
  });

  test('may have damaged default already, which doctor finds and mends', async ({ box, api, market }) => {
    const dir = await adoptLinked(box, market);
    changeSettings(box, dir, {
      claudeMdExcludes: [box.path('.claude/CLAUDE.md'), box.path('.claude/rules/**')],
      apiKeyHelper: 'echo key',
    });
    const registry = '.claude/plugins/installed_plugins.json';
    box.write({ [registry]: box.read(registry).replaceAll('/.claude/', '/.claude-work/') });
    expect(await codes(box, 'default')).toEqual(['default hidden_memory', 'default foreign_plugins']);
    expect((await box.tryCcp('doctor --fix')).stdout).toContain('Both sign in with its apiKeyHelper');
    expect(await codes(box, '')).toEqual([]);
    fs.rmSync(dir, { recursive: true });
    expect((await requestOf(box, api, ['default'])).raw).toMatch(
      /default-memory[^]*foo-skill|foo-skill[^]*default-memory/,
    );
  });
});

test('a link to dotfiles is written through, but not with a sign-in or a secret, and not if two profiles use it', async ({
  box,
}) => {
  const link = (dir) =>
    fs.rmSync(`${dir}/settings.json`) ?? fs.symlinkSync(box.path('dotfiles/settings.json'), `${dir}/settings.json`);
  box.write({ 'dotfiles/settings.json': {} });
  link(await box.create('a'));
  await box.ccp('config a model opus');
  for (const line of ['login a --key-command true', 'config a env.GITHUB_TOKEN made-up'])
    expectFailure(await box.tryCcp(line), 1, 'no sign-in or secret');
  link(await box.create('b'));
  const refused = await box.tryCcp('config a model haiku');
  expectFailure(refused, 1, 'would change b too');
  await box.ok('sh', ['-c', /make it a copy: (.*)/.exec(refused.stderr)[1]]);
  await box.ccp('login a --key-command true');
  expect(box.json('dotfiles/settings.json')).toEqual({ model: 'opus' });
});

describe('an adopted directory gets back what a share set aside', () => {
  async function adoptAndShare(box, own) {
    box.write({ ...components('default'), 'settings.json': { apiKeyHelper: 'echo key-default' } }, '.claude');
    box.write({ ...components('own'), ...own }, 'mine');
    await box.ccp('adopt mine ~/mine');
    await box.ccp('share mine skills login --from default');
  }

  test.for([
    ['token-mine', login('token-mine')],
    ['key-mine', { 'settings.json': { apiKeyHelper: 'echo key-mine' } }],
  ])('when it is forgotten: %s', async ([credential, own], { box, api }) => {
    await adoptAndShare(box, own);
    await box.ccp('unshare mine skills');
    await box.ccp('undo --yes');
    await box.ccp('remove mine');
    await box.ccp('gc --older-than 0 --yes');
    await box.claude(box.path('mine'), '-p hello');
    expect(api.requests.at(-1)).toMatchObject({
      credentials: expect.arrayContaining([credential]),
      raw: expect.stringContaining('own-skill'),
    });
  });

  test('but not a login that a newer one of any kind has followed', async ({ box }) => {
    await adoptAndShare(box, login('older'));
    await box.ccp('unshare mine login');
    box.write(consoleLogin('newer'), 'mine/anthropic');
    await box.ccp('remove mine --purge --yes');
    expect(box.exists('mine/.credentials.json')).toBe(false);
  });

  test('or has it among its backups, if it has kept a copy in its place', async ({ box }) => {
    await adoptAndShare(box, {});
    await box.ccp('unshare mine skills');
    await box.ccp('remove mine --purge --yes');
    expect(Object.keys(snapshot(box.path('mine'))).filter((name) => name.includes('SKILL'))).toEqual([
      expect.stringMatching(/^backups\/.*own-skill/),
      'skills/default-skill/SKILL.md',
    ]);
  });
});

test('unshare says so when the owner had nothing left to copy', async ({ box }) => {
  box.write(components('default'), '.claude');
  await box.create('work', '--from', 'default', '--share', 'skills,agents');
  fs.rmSync(box.path('.claude/skills'), { recursive: true });
  expect((await box.ccp('unshare work skills agents')).stdout).toMatch(
    /skills, and has none.*\n.*now has its own agents/,
  );
});
