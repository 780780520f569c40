import fs from 'node:fs';
import fc from 'fast-check';
import { expect, vi } from 'vitest';
import { collect } from '../../src/gc/collect.ts';
import { planGc } from '../../src/gc/plan.ts';
import { liveRecords, trashedRecords } from '../../src/profile/store.ts';
import { components, login, writeMarketplace } from '../support/fixtures.js';
import { scale, seed, profileFiles, snapshot, test } from '../support/test.js';

const CRASH = `--require ${import.meta.dirname}/../support/crash-at.cjs`;
const KILLS_EACH = 5 * scale;

/** `again` says that running it a second time must finish the job. */
const COMMANDS = [
  { line: 'create new' },
  { line: 'create new --from a --share agents' },
  { line: 'create new --template ../template --yes' },
  { line: 'adopt new ../by-hand', again: true },
  { line: 'rename a new' },
  { line: 'remove b' },
  { line: 'remove b --purge --yes', deletes: ['b'] },
  { line: 'restore old' },
  { line: 'gc --older-than 0 --yes', deletes: ['old'], again: true },
  { line: 'use b --global', again: true },
  { line: 'use b', again: true },
  { line: 'login a --key-command true', again: true },
  { line: 'share b skills login --from a', again: true },
  { line: 'unshare b commands', again: true },
  { line: 'add-mcp b notes --replace -- new', again: true },
  { line: 'add-marketplace a,b ../market', again: true },
  { line: 'apply a ../template --yes', again: true },
  { line: 'export a ../out', again: true },
  { line: 'exec a --temp -- true' },
  { line: 'doctor --fix' },
  { line: 'init bash', again: true },
];

async function populate(box) {
  box.write({
    'template/ccp.json': {},
    'template/rules/t.md': 't',
    'template/settings.json': { apiKeyHelper: 'true' },
    'by-hand/settings.json': {},
    'by-hand/CLAUDE.md': 'by-hand',
  });
  writeMarketplace(box, 'market', ['foo']);
  const dirs = {};
  for (const name of ['a', 'b', 'old']) {
    dirs[name] = await box.create(name);
    box.write({ ...components(name), ...login(name), 'CLAUDE.md': name, 'projects/p/chat.jsonl': name }, dirs[name]);
  }
  box.write({ '.claude.json': { mcpServers: { notes: { command: 'old-server' } } }, 'settings.json': {} }, dirs.b);
  for (const line of ['remove old', 'use a --global', 'share b commands --from a']) await box.ccp(line);
  return dirs;
}

test.for(COMMANDS)(
  'kill -9 in `$line` leaves each profile whole or absent',
  async ({ line, deletes = [], again }, { box, context }) => {
    const dirs = await populate(box);
    const pristine = `${box.root}/pristine`;
    fs.cpSync(box.home, pristine, { recursive: true, verbatimSymlinks: true });
    const reset = () => {
      fs.rmSync(box.home, { recursive: true, maxRetries: 5 });
      fs.cpSync(pristine, box.home, { recursive: true, verbatimSymlinks: true });
    };
    const files = (dir) => Object.keys(snapshot(dir)).sort();

    await box.tryCcp(line, { env: { NODE_OPTIONS: CRASH, CRASH_COUNT_FILE: `${box.root}/steps` } });
    const whole = liveRecords(box.store).records.find(({ name }) => name === 'new');
    const wholeFiles = whole && files(whole.dir);

    for (const moment of fc.sample(fc.noBias(fc.integer({ min: 1, max: Number(box.read(box.root, 'steps')) })), {
      seed,
      numRuns: KILLS_EACH,
    })) {
      reset();
      expect(
        (await box.tryCcp(line, { env: { NODE_OPTIONS: CRASH, CRASH_AT: moment } })).signal,
        `step ${moment}`,
      ).toBe('SIGKILL');

      // This takes the lock, and would take whatever was left looking like garbage.
      const options = { olderThan: 30 * 86_400_000 };
      expect((await collect(context, planGc(context, options).garbage, options)).problems).toEqual([]);
      const [live, trash] = [liveRecords(box.store), trashedRecords(box.store)];
      const records = [...live.records, ...trash.records];
      expect([
        ...live.damaged,
        ...trash.damaged,
        ...trash.records.filter(({ trashed }) => trashed.reason !== 'removed'),
      ]).toEqual([]);
      expect(
        records
          .filter(({ adopted }) => !adopted)
          .map(({ id }) => id)
          .sort(),
      ).toEqual(fs.readdirSync(`${box.store}/dirs`));

      for (const [name, dir] of Object.entries(dirs)) {
        if (deletes.includes(name) && !box.exists(dir)) continue;
        expect([box.read(dir, 'projects/p/chat.jsonl'), typeof box.json(dir, 'settings.json')]).toEqual([
          name,
          'object',
        ]);
        // What a command replaces may be among the backups by now, but it is never nowhere.
        // A Claude that the killed ccp had asked something may still be taking its lock away.
        const everything = Object.values(await vi.waitFor(() => snapshot(box.store), 5000)).join();
        for (const piece of [`Body of ${name}-skill`, `"${name}-refresh"`, ...(name === 'b' ? ['old-server'] : [])])
          expect(everything).toContain(piece);
      }
      const made = live.records.find(({ name }) => name === 'new');
      if (made) expect(files(made.dir)).toEqual(wholeFiles);
      expect([dirs.a, dirs.b]).toContain((await box.ccpJson('current')).dir);
      await box.ccp(again ? line : 'use --unset --global');
    }
  },
);

test('Ctrl-C in a large clone says so and leaves nothing', async ({ box }) => {
  box.write(Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`many/${n}.md`, 'x'])));
  box.write({ '.claude/CLAUDE.md': '' });
  for (let n = 0; n < 400; n++) fs.symlinkSync('../many', box.path(`.claude/copy-${n}`));
  const child = box.start('ccp', ['create', 'big', '--from', 'default']);
  await expect
    .poll(() => box.exists(box.store, 'dirs') && fs.readdirSync(`${box.store}/dirs`).length, { interval: 5 })
    .toBe(1);
  await box.ccp('gc --older-than 0 --yes');
  expect(fs.readdirSync(`${box.store}/dirs`)).toHaveLength(1);
  child.kill('SIGINT');
  expect(await child.done).toMatchObject({ signal: 'SIGINT', stderr: expect.stringContaining('Interrupted') });
  expect(profileFiles(box)).toEqual([]);
});
