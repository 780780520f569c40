// What a released ccp stored opens in every later one. The fixtures are as those releases wrote them.
import fs from 'node:fs';
import { expect } from 'vitest';
import { account, login } from '../support/fixtures.js';
import { expectFailure, listed, snapshot, test } from '../support/test.js';

function unpack(box, ...fixtures) {
  for (const fixture of fixtures)
    for (const [name, text] of Object.entries(snapshot(`${import.meta.dirname}/../fixtures/${fixture}`)))
      box.write({ [name]: Buffer.from(text, 'latin1').toString().replaceAll('{{root}}', box.root) }, box.root);
  box.env.CCP_HOME = `${box.root}/store`;
}

test('a store of format 1 opens whole', async ({ box }) => {
  unpack(box, 'store-format-1');
  expect(await box.ccpJson('list')).toMatchObject([
    { name: 'default', dir: `${box.root}/mine` },
    { name: 'api', shares: { login: 'Work' }, account: 'key command' },
    { name: 'ci', account: 'environment' },
    { name: 'client', dir: `${box.root}/client` },
    { name: 'Work', current: true, account: 'key command' },
  ]);
  expect((await box.ccp('exec api -- printenv CLAUDE_SECURESTORAGE_CONFIG_DIR')).stdout).toBe(
    `${box.root}/store/dirs/job-0a1b2c\n`,
  );
  expectFailure(await box.tryCcp('path job'), 1, 'renamed to Work');
  await box.ccp('restore old');
  expect(box.read((await box.ccpJson('path old')).dir, 'CLAUDE.md')).toBe('kept\n');
  await box.ccp(['apply', 'ci', `${box.root}/template`, '--yes']);
  expect((await box.ccpJson('list')).find(({ name }) => name === 'ci').servers).toBe(1);
});

test('the backups of 0.1.0 stay as they are, and go back into an adopted directory', async ({ box }) => {
  unpack(box, 'store-format-1', 'backups-0.1.0');
  const before = snapshot(`${box.root}/store/backups`);
  await box.ccp('config client model opus');
  for (const line of ['undo --yes', 'undo --yes', 'gc --yes']) await box.ccp(line);
  expect(snapshot(`${box.root}/store/backups`)).toMatchObject(before);
  await box.ccp([
    'add-mcp',
    'ci',
    `${box.root}/store/backups/${Object.keys(before).find((name) => name.includes('server-'))}`,
  ]);

  await box.ccp('remove client --purge --yes');
  expect(snapshot(`${box.root}/client`)).toMatchObject({
    'skills/own/SKILL.md': 'own\n',
    '.credentials.json': expect.stringContaining('token-client'),
  });
});

test('a journal of format 1 is taken back', async ({ box }) => {
  unpack(box, 'store-format-1', 'journal-format-1');
  const dir = `${box.root}/store/dirs/ci-222222`;
  expect((await box.ccpJson('undo --list')).map(({ command }) => command)).toEqual(['login', 'apply ./team --prune']);
  for (let step = 0; step < 2; step++)
    expect(await box.ccpJson('undo --yes')).toMatchObject({ profiles: [{ left: [], failed: [] }] });
  expect([
    box.read(dir, 'CLAUDE.md'),
    box.json(dir, 'settings.json'),
    box.json(dir, '.claude.json').mcpServers,
  ]).toMatchObject([
    'mine\n',
    { model: 'haiku', permissions: { deny: ['Bash'] }, enabledPlugins: { 'foo@market': true } },
    { notes: { command: 'notes' } },
  ]);
  expect((await box.claude(dir, 'plugin list')).stdout).toContain('foo@market');
});

test('sources and a lock of format 1 are followed', async ({ box }) => {
  unpack(box, 'store-format-1', 'sources-format-1');
  const dir = `${box.root}/store/dirs/ci-222222`;
  box.write(
    {
      'team/CLAUDE.md': 'A\nb\nc\n',
      'team/settings.json': {},
      [`${dir}/CLAUDE.md`]: 'a\nb\nC\n',
      'mine/rules/a.md': 'new',
    },
    box.root,
  );
  expect(await box.ccpJson('sync ci --yes')).toMatchObject([
    { sources: ['default', `${box.root}/team`], changes: { length: 3 }, conflicts: [] },
  ]);
  expect([box.read(dir, 'CLAUDE.md'), box.read(dir, 'rules/a.md')]).toEqual(['A\nb\nC\n', 'new']);

  box.write(
    {
      'team/ccp.lock.json': box.read(box.root, 'ccp.lock.json'),
      'team/ccp.json': {
        marketplaces: { tools: 'acme/claude-tools#main' },
        plugins: { 'lint@tools': { version: '1.1.0' } },
      },
    },
    box.root,
  );
  expect((await box.ccp('sync ci --dry-run')).stdout).toMatch(/lint@tools: 1.2.0.*lib@tools/s);
});

test('rules of format 1 are followed', async ({ box }) => {
  unpack(box, 'store-format-1', 'rules-format-1');
  expect(await box.ccpJson('current')).toMatchObject({ name: 'Work', origin: 'private' });
  expect((await box.ccpJson('use --list')).map(({ kind }) => kind)).toEqual(['private', 'remote', 'global', 'require']);
});

test("a plan's use and a list's titles of format 1 are shown", async ({ box }) => {
  unpack(box, 'store-format-1', 'notes-format-1');
  const dir = `${box.root}/store/dirs/ci-222222`;
  box.write(
    { ...login('ci'), '.claude.json': { oauthAccount: account('ann') }, 'projects/p/74c13a2c.jsonl': '{}\n' },
    dir,
  );
  fs.utimesSync(`${dir}/projects/p/74c13a2c.jsonl`, 1e9, 1e9);
  expect((await listed(box, 'ci')).usage).toMatchObject({ sevenDay: { usedPercentage: 7 } });
  expect(await box.ccpJson('history ci')).toMatchObject([{ title: 'Draft the March invoice' }]);
});
