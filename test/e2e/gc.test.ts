import fs from 'node:fs';
import { expect } from 'vitest';
import { collect } from '../../src/gc/collect.ts';
import { planGc } from '../../src/gc/plan.ts';
import { hooksRun } from '../support/fixtures.js';
import { backdate, expectFailure, runningClaude, signedIn, snapshot, test } from '../support/test.js';

const DEAD_PID = 4_194_304;
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

function editRecord(box, file, change) {
  box.write({ [file]: change(box.json(box.store, file)) }, box.store);
}

async function removedLongAgo(box, name) {
  const dir = await box.create(name);
  await box.ccp(`remove ${name}`);
  editRecord(box, `trash/${dir.split('/').at(-1)}.json`, (record) => ({
    ...record,
    trashed: { ...record.trashed, at: daysAgo(31) },
  }));
  return dir;
}

test('removed profiles go after 30 days, with a table first and only after a yes', async ({ box }) => {
  const old = await removedLongAgo(box, 'old');
  const recent = await box.create('recent');
  await box.ccp('remove recent');
  box.write({ 'cache/x': 'x' }, await box.create('live'));
  const before = snapshot(box.store);
  expect((await box.ccp('gc --dry-run')).stdout).toMatch(/old +profile, removed 31d ago +[\d.]+ kB/);
  expectFailure(await box.tryCcp('gc'), 1, '--yes');
  expectFailure(await box.tryCcp('gc --older-than 30'), 2, 'not an age');
  expect(snapshot(box.store)).toEqual(before);
  await box.ccp('gc --yes');
  expect([box.exists(old), box.exists(recent)]).toEqual([false, true]);
});

test('a plugin version stays while the registry or a live process names it', async ({ box, market }) => {
  const dir = await box.create('work');
  await box.ccp(`add-marketplace work ${market.url}`);
  await box.ccp('install-plugin work foo@market');
  const versions = () => fs.readdirSync(`${dir}/plugins/cache/market/foo`);
  const claude = await runningClaude(box, 'work');
  await market.publish('2.0.0');
  await box.ccp('update-plugins work');
  await box.ccp('gc');
  expect(versions()).toEqual(['1.0.0', '2.0.0']);
  await claude.stop();

  const inUse = (pid, procStart) =>
    box.write({ [`plugins/cache/market/foo/1.0.0/.in_use/${pid}`]: { pid, procStart } }, dir);
  inUse(process.pid);
  await box.ccp('gc');
  expect(versions()).toEqual(['1.0.0', '2.0.0']);
  inUse(process.pid, '1');
  inUse(DEAD_PID);
  backdate(`${dir}/plugins/cache/market/foo/2.0.0`, 400);
  await box.ccp('gc');
  expect(versions()).toEqual(['2.0.0']);
  await box.tryCcp('exec work -- claude -p hello');
  expect(hooksRun(box).at(-1)).toContain('foo 2.0.0');
});

test("old staging leftovers and caches go; what is the user's, unknown or behind a link stays", async ({ box }) => {
  const dir = await box.create('work');
  const kept = {
    'projects/p/a.jsonl': '',
    'projects/p/memory/m.md': '',
    'plugins/data/d/x': '',
    'mine/cache/x': '',
    'logs/mine.log': '',
    'plugins/cache/temp_git_new/x': '',
  };
  box.write(kept, dir);
  box.write({ 'outside/temp_git_1/x': '', '.claude/cache/x': '' });
  backdate(box.path('outside/temp_git_1'), 9);
  for (const link of ['debug', 'plugins/marketplaces']) fs.symlinkSync(box.path('outside'), `${dir}/${link}`);
  const before = snapshot(box.home);

  box.write({ 'cache/x': '', 'telemetry/y': '' }, dir);
  fs.symlinkSync(box.path('outside'), `${dir}/cache/link`);
  for (let n = 0; n < 1300; n++) {
    box.write({ [`plugins/cache/temp_git_${n}/x`]: '' }, dir);
    backdate(`${dir}/plugins/cache/temp_git_${n}`, 2);
  }
  expect((await box.ccpJson('gc')).garbage.map(({ what }) => what)).toEqual(['staging leftovers', 'caches']);
  expect(snapshot(box.home)).toEqual(before);
});

test('damage means keep, and a directory that no record names is only reported', async ({ box }) => {
  const [old, dir] = [await removedLongAgo(box, 'old'), await box.create('work')];
  box.write({ 'plugins/installed_plugins.json': '{"plug', 'plugins/cache/m/p/1/.orphaned_at': '' }, dir);
  box.write({ 'profiles/broken.json': '', 'dirs/stray-000000/CLAUDE.md': '' }, box.store);
  const { garbage, kept } = await box.ccpJson('gc --yes');
  expect(garbage).toEqual([]);
  for (const words of ['installed_plugins.json is damaged', 'damaged record might name', 'No record names'])
    expect(kept.join()).toContain(words);
  expect(box.exists(old)).toBe(true);
});

test("a copy of the store deletes nothing of the original's", async ({ box }) => {
  const old = await removedLongAgo(box, 'old');
  await box.ok('cp', ['-r', box.store, box.path('copy')]);
  for (const line of ['gc --yes', 'doctor --fix', 'gc --yes'])
    await box.tryCcp(line, { env: { CCP_HOME: box.path('copy') } });
  expect(fs.readdirSync(box.path('copy/dirs'))).toEqual([]);
  expect(box.exists(old, 'settings.json')).toBe(true);
});

test('--unused goes by what Claude wrote, so launches without ccp count, and looking does not', async ({
  box,
  api,
}) => {
  for (const name of ['idle', 'direct']) {
    await signedIn(box, name);
    editRecord(box, `profiles/${name}.json`, (record) => ({ ...record, createdAt: daysAgo(100) }));
  }
  await box.create('new');
  await box.claude((await box.ccpJson('path direct')).dir, '-p hello --no-session-persistence');
  expect(api.credentials()).toEqual(['token-direct']);
  await box.ccp('show idle');
  await box.tryCcp('doctor');
  await box.ccp('gc --unused 90d');
  expect((await box.ccpJson('list --trash')).map(({ name }) => name)).toEqual(['idle']);
  await box.ccp('restore idle');
  expect((await box.ccpJson('gc --unused 90d')).garbage).toEqual([]);
});

test('a trashed directory stays while Claude runs in it', async ({ box }) => {
  const dir = await removedLongAgo(box, 'old');
  box.write({ [`sessions/${process.pid}.json`]: { pid: process.pid } }, dir);
  expect(await box.ccpJson('gc --yes')).toMatchObject({ garbage: [], kept: [expect.stringContaining('is running')] });
  expect(box.exists(dir, 'settings.json')).toBe(true);
});

test.for([
  [
    'Claude starts in a trashed directory',
    (box, { old }) => box.write({ [`sessions/${process.pid}.json`]: {} }, old),
    'old',
  ],
  ['a trashed profile is restored', (box) => box.ccp('restore old'), 'old'],
  [
    'Claude starts in a live profile',
    (box, { live }) => box.write({ [`sessions/${process.pid}.json`]: {} }, live),
    'version',
  ],
  [
    'an old plugin version is installed again',
    (box, { live, version }) =>
      box.write({ 'plugins/installed_plugins.json': { plugins: { 'p@m': [{ installPath: version }] } } }, live),
    'version',
  ],
])('gc looks again before it deletes, in case %s', async ([, meanwhile, spared], { box, context }) => {
  const [old, live] = [await removedLongAgo(box, 'old'), await box.create('live')];
  const places = { old, live, version: `${live}/plugins/cache/m/p/1` };
  box.write({ 'plugins/installed_plugins.json': { plugins: {} }, 'plugins/cache/m/p/1/.orphaned_at': '' }, live);
  const options = { olderThan: 0 };
  const { garbage } = planGc(context, options);
  expect(garbage).toHaveLength(2);
  await meanwhile(box, places);
  await collect(context, garbage, options);
  expect(['old', 'version'].filter((name) => box.exists(places[name]))).toEqual([spared]);
});

test.for([
  ['shares from it', (record, dir) => ({ ...record, shares: { skills: dir } })],
  ['still has its directory', (record, dir) => ({ ...record, dir: `${dir}/inner`, adopted: true })],
])('a trashed directory stays while a profile %s', async ([reason, change], { box }) => {
  const dir = await removedLongAgo(box, 'old');
  await box.create('other');
  editRecord(box, 'profiles/other.json', (record) => change(record, dir));
  expect((await box.ccpJson('gc --yes')).kept.join()).toContain(reason);
  expect(box.exists(dir, 'settings.json')).toBe(true);
});

test('--unused spares the global choice, an owner, and a profile that is used while gc asks', async ({
  box,
  context,
}) => {
  const dirs = {};
  for (const name of ['global', 'owner', 'busy']) {
    dirs[name] = await box.create(name);
    editRecord(box, `profiles/${name}.json`, (record) => ({ ...record, createdAt: daysAgo(100) }));
  }
  await box.ccp('use global --global');
  await box.create('borrower', '--from', 'owner', '--share', 'skills');
  const options = { olderThan: Infinity, unused: 86_400_000 };
  const { garbage } = planGc(context, options);
  expect(garbage.map(({ profile }) => profile)).toEqual(['busy']);
  box.write({ 'history.jsonl': '' }, dirs.busy);
  expect((await collect(context, garbage, options)).done).toEqual([]);
});

test('an old plugin version stays while the settings run a script from it', async ({ box }) => {
  const dir = await box.create('work');
  const statusLine = { type: 'command', command: `${dir}/plugins/cache/m/p/1/line.sh` };
  box.write({ 'plugins/installed_plugins.json': { plugins: {} }, 'settings.json': { statusLine } }, dir);
  for (const version of [1, 2]) box.write({ [`plugins/cache/m/p/${version}/.orphaned_at`]: '' }, dir);
  await box.ccp('gc');
  expect(fs.readdirSync(`${dir}/plugins/cache/m/p`)).toEqual(['1']);
});
