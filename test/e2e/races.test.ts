import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { expect } from 'vitest';
import { liveRecords, trashedRecords } from '../../src/profile/store.ts';
import { components } from '../support/fixtures.js';
import { scale, seed, snapshot, test } from '../support/test.js';

const AT_ONCE = 32;
const NAMES = ['a', 'b', 'c'];
const atOnce = (box, lines) =>
  Promise.all(lines.map(async (line) => ({ line, ...(await box.tryCcp(`${line.replace(/( -- |$)/, ' --json$1')}`)) })));

test('a name has one winner', async ({ box }) => {
  const sources = Array.from({ length: 8 }, (_, n) => `p${n}`);
  await atOnce(
    box,
    [...sources, 'prize'].map((name) => `create ${name}`),
  );
  await box.ccp('remove prize');
  const lines = [
    ...sources.map((name) => `rename ${name} prize`),
    ...Array(12).fill('create PRIZE'),
    ...Array(12).fill('restore prize'),
  ];
  const winners = (await atOnce(box, lines)).filter(({ code }) => code === 0);
  expect(winners).toHaveLength(1);
  expect((await box.ccpJson('path prize')).dir).toBe(JSON.parse(winners[0].stdout).dir);
  expect(fs.readdirSync(`${box.store}/dirs`)).toHaveLength(winners[0].line.startsWith('create') ? 10 : 9);
});

test(`${AT_ONCE} processes on overlapping names lose nothing`, async ({ box }) => {
  box.write(components('source'), '.claude');
  const name = fc.constantFrom(...NAMES);
  const line = fc.oneof(
    name.map((one) => `create ${one} --from default`),
    fc.tuple(name, name).map(([from, to]) => `rename ${from} ${to}`),
    name.map((one) => `remove ${one}`),
    name.map((one) => `restore ${one}`),
    name.map((one) => `add-mcp ${one} SERVER -- true`),
    fc.constant('gc --yes'),
  );
  const [made, servers] = [[], []];
  for (const [round, lines] of fc
    .sample(fc.array(line, { minLength: AT_ONCE, maxLength: AT_ONCE }), { seed, numRuns: 3 * scale })
    .entries()) {
    for (const result of await atOnce(
      box,
      lines.map((one, n) => one.replace('SERVER', `s${round}-${n}`)),
    )) {
      const { error, dir } = JSON.parse(result.stdout);
      if (result.code !== 0)
        expect(error?.code, result.stdout).toMatch(/^(name_taken|(unknown|removed|renamed)_profile)$/);
      else if (result.line.startsWith('create')) made.push(dir);
      else if (result.line.startsWith('add-mcp')) servers.push(result.line.split(' ')[2]);
    }
    const records = [...liveRecords(box.store).records, ...trashedRecords(box.store).records];
    expect(records.map(({ dir }) => dir).sort()).toEqual(made.sort());
    for (const dir of made) expect(snapshot(dir)).toMatchObject(components('source'));
    const stored = made.flatMap((dir) =>
      box.exists(dir, '.claude.json') ? Object.keys(box.json(dir, '.claude.json').mcpServers ?? {}) : [],
    );
    expect(stored.sort()).toEqual(servers.sort());
  }
});

test('gc and restore never both get a profile', async ({ box }) => {
  const names = Array.from({ length: AT_ONCE / 2 }, (_, n) => `p${n}`);
  const dirs = (
    await atOnce(
      box,
      names.map((name) => `create ${name}`),
    )
  ).map(({ stdout }) => JSON.parse(stdout).dir);
  await box.ccp(['remove', ...names]);
  const results = await atOnce(
    box,
    names.flatMap((name) => [`restore ${name}`, 'gc --older-than 0 --yes']),
  );
  const restored = results.filter(({ line }) => line.startsWith('restore')).map(({ code }) => code === 0);
  expect(dirs.map((dir) => box.exists(dir, 'settings.json'))).toEqual(restored);
  expect(fs.readdirSync(`${box.store}/trash`)).toEqual([]);
});

test('a login is not lost to a Claude that is writing the settings', async ({ box }) => {
  const dir = await box.create('work');
  // As Claude does it: take the lock, read, and some time later write.
  fs.mkdirSync(`${dir}/settings.json.lock`);
  const seen = box.json(dir, 'settings.json');
  const child = box.start('ccp', ['login', 'work', '--key-command', 'true']);
  await expect.poll(() => box.exists(box.store, 'backups')).toBe(true);
  await setTimeout(300);
  box.write({ 'settings.json': { ...seen, theme: 'dark' } }, dir);
  fs.rmdirSync(`${dir}/settings.json.lock`);
  expect([(await child.done).code, box.json(dir, 'settings.json')]).toMatchObject([
    0,
    { theme: 'dark', apiKeyHelper: 'true' },
  ]);
});

test('the real Claude takes the same locks, and many logins beside its writes all hold', async ({ box, market }) => {
  const dir = await box.create('work');
  fs.mkdirSync(`${dir}/plugins`);
  const seen = new Set();
  const watchers = [dir, `${dir}/plugins`].map((folder) => fs.watch(folder, (_event, name) => seen.add(name)));
  for (const line of [`plugin marketplace add ${market.url}`, 'plugin install foo@market', 'mcp add -s user a -- x'])
    await box.claude(dir, line);
  for (const watcher of watchers) watcher.close();
  for (const file of ['settings', '.claude', 'installed_plugins', 'known_marketplaces'])
    expect(seen).toContain(`${file}.json.lock`);

  for (let round = 0; round < 6 * scale; round++) {
    const writing = box.claude(dir, `plugin ${round % 2 ? 'enable' : 'disable'} foo@market`);
    await setTimeout((round * 17) % 100);
    await Promise.all([writing, box.ccp(['login', 'work', '--key-command', `echo ${round}`])]);
    expect(box.json(dir, 'settings.json')).toMatchObject({
      apiKeyHelper: `echo ${round}`,
      enabledPlugins: { 'foo@market': round % 2 === 1 },
    });
  }
});

test('changes to one entry at once take turns, so that undo finds each as it was left', async ({ box }) => {
  const dir = await box.create('work');
  const before = snapshot(dir);
  await Promise.all(Array.from({ length: 10 }, (_, n) => box.ccp(`config work language tongue-${n}`)));
  const steps = (await box.ccpJson('undo --list')).map(({ profiles }) => profiles[0].changes[0]);
  expect(steps.map(({ before: value }) => value)).toEqual([...steps.slice(1).map(({ after }) => after), undefined]);
  for (let step = 0; step < 10; step++) await box.ccp('undo --yes');
  expect(snapshot(dir)).toEqual(before);
});
