// Seeded runs of edits, syncs, undos, renames and removals on the chain default → a → b, against the table in the manual.
import fs from 'node:fs';
import fc from 'fast-check';
import { expect } from 'vitest';
import { createProfile } from '../../src/api/create.ts';
import { removeProfiles, restoreProfile } from '../../src/api/remove.ts';
import { rename } from '../../src/api/rename.ts';
import { syncProfiles } from '../../src/api/sync.ts';
import { undo } from '../../src/api/undo.ts';
import { createContext } from '../../src/system/context.ts';
import { Sandbox } from '../support/sandbox.js';
import { runs, snapshot, test } from '../support/test.js';

const [SECRET, KEY] = ['ghp_Zq8Lm2Xv9Rt4Wk7Yb1Nc5Hd3Jf6Gs0PaE2uQ', 'sk-ant-api03-Tq7Lm2Xv9Rt4Wk8Yb1Nc5Hd3'];
const ENTRIES = ['skills/a/SKILL.md', 'skills/a/run.sh', 'hooks/b.sh', 'env.ONE', 'env.TWO', 'Read', 'Write'];
const isRule = (entry) => /^[A-Z]/.test(entry);

const index = fc.nat(2);
const edit = fc.tuple(
  fc.constant('edit'),
  index,
  fc.constantFrom(...ENTRIES),
  fc.constantFrom('x', 'y', SECRET, undefined),
);
const step = fc.oneof(
  { weight: 10, arbitrary: edit },
  { weight: 5, arbitrary: fc.tuple(fc.constant('sync'), fc.constantFrom([1], [2], [2, 1])) },
  { weight: 2, arbitrary: fc.tuple(fc.constant('sync'), fc.constantFrom([1], [2]), fc.constantFrom('ours', 'theirs')) },
  { weight: 2, arbitrary: fc.constant(['undo']) },
  { weight: 1, arbitrary: fc.tuple(fc.constant('rename'), fc.constantFrom(1, 2)) },
  { weight: 1, arbitrary: fc.constant(['removeAndRestore']) },
  { weight: 1, arbitrary: fc.tuple(fc.constant('signIn'), fc.constantFrom(0, 1)) },
);

class World {
  box = new Sandbox();
  context = createContext({ env: this.box.env, cwd: this.box.project });
  names = ['default', 'a', 'b'];
  dirs = [this.box.path('.claude')];
  /** What each profile should hold, what it last saw of its source, and the commands that can be undone. */
  held = [{}, {}, {}];
  seen = [];
  journal = [];

  async start(edits) {
    // Nothing here needs Claude's verdict, and without it a run takes a tenth of the time.
    this.box.link('claude');
    this.box.write({ 'settings.json': {} }, '.claude');
    for (const [, , entry, value] of edits) this.edit(0, entry, value);
    for (const at of [1, 2]) {
      this.dirs[at] = (
        await createProfile(this.context, this.names[at], { from: this.names[at - 1], follow: true })
      ).dir;
      [this.held[at], this.seen[at]] = [{ ...this.held[0] }, { ...this.held[0] }];
    }
  }

  settings(at, change) {
    const settings = { env: {}, permissions: { deny: [] }, ...this.box.json(this.dirs[at], 'settings.json') };
    if (change) this.box.write({ 'settings.json': change(settings) }, this.dirs[at]);
    return settings;
  }

  /** A file names its own profile, so each copy has to be rebased. */
  text(at, value) {
    return `${value} ${this.dirs[at]}/hooks/b.sh\n`;
  }

  edit(at, entry, typed) {
    const value = isRule(entry) ? typed && 'x' : typed;
    this.held[at][entry] = value;
    if (entry.includes('/'))
      return value
        ? this.box.write({ [entry]: this.text(at, value) }, this.dirs[at])
        : fs.rmSync(`${this.dirs[at]}/${entry}`, { force: true });
    this.settings(at, ({ env, permissions: { deny = [] }, ...rest }) => ({
      ...rest,
      env: isRule(entry) ? env : { ...env, [entry.slice(4)]: value },
      permissions: {
        deny: isRule(entry) ? [...deny.filter((rule) => rule !== entry), ...(value ? [entry] : [])] : deny,
      },
    }));
  }

  /** Returns what it changes, and the entries in conflict. */
  merge(at, side) {
    const [ours, theirs, seen] = [this.held[at], this.held[at - 1], this.seen[at]];
    const record = { at, before: { ...ours }, seen: { ...seen }, conflicts: [], isRecorded: false };
    for (const entry of ENTRIES.filter((one) => theirs[one] !== seen[one])) {
      const isConflict = ours[entry] !== seen[entry] && ours[entry] !== theirs[entry];
      const comes = ours[entry] !== theirs[entry] && (!isConflict || side === 'theirs');
      if (isConflict && (!side || (comes && theirs[entry] === SECRET))) record.conflicts.push(entry);
      if ((isConflict && !side) || (comes && theirs[entry] === SECRET)) continue;
      record.isRecorded ||= comes || isConflict;
      if (comes) ours[entry] = theirs[entry];
      seen[entry] = theirs[entry];
    }
    return { ...record, after: { ...ours } };
  }

  async sync(which, side) {
    const list = which.map((at) => this.names[at]).join();
    const results = await syncProfiles(this.context, list, { settle: side && { side, entries: [] } });
    const records = which.toSorted().map((at) => this.merge(at, side));
    expect(results.map(({ conflicts }) => conflicts.map(({ name }) => name).sort())).toEqual(
      records.map(({ conflicts }) => conflicts.sort()),
    );
    if (records.some(({ isRecorded }) => isRecorded)) this.journal.push(records.filter(({ isRecorded }) => isRecorded));

    const before = this.dirs.map(snapshot);
    expect((await syncProfiles(this.context, list)).flatMap(({ changes }) => changes)).toEqual([]);
    expect(this.dirs.map(snapshot)).toEqual(before);
    for (const at of which.toSorted()) this.merge(at);
  }

  async undo() {
    await undo(this.context);
    for (const { at, before, after, seen } of this.journal.pop() ?? []) {
      this.seen[at] = seen;
      for (const entry of ENTRIES) if (this.held[at][entry] === after[entry]) this.held[at][entry] = before[entry];
    }
  }

  async rename(at) {
    await rename(this.context, this.names[at], (this.names[at] += 'x'));
  }

  async removeAndRestore() {
    await removeProfiles(this.context, [this.names[1]]);
    expect(await syncProfiles(this.context, this.names[2])).toMatchObject([
      { changes: [], problems: [{ code: 'source_gone' }] },
    ]);
    await restoreProfile(this.context, this.names[1]);
  }

  signIn(at) {
    this.settings(at, (settings) => ({
      ...settings,
      apiKeyHelper: `key-of-${at}`,
      env: { ...settings.env, ANTHROPIC_API_KEY: KEY + at },
    }));
  }

  check() {
    for (const [at, dir] of this.dirs.entries()) {
      const [files, { env, permissions }] = [snapshot(dir), this.settings(at)];
      const actual = (entry) =>
        entry.includes('/')
          ? files[entry]
          : isRule(entry)
            ? permissions.deny?.includes(entry)
              ? 'x'
              : undefined
            : env[entry.slice(4)];
      const expected = (entry, value = this.held[at][entry]) =>
        value && entry.includes('/') ? this.text(at, value) : value;
      expect(ENTRIES.map(actual), this.names[at]).toEqual(ENTRIES.map((entry) => expected(entry)));
      for (const other of [0, 1].filter((one) => one !== at))
        expect(JSON.stringify(files)).not.toMatch(RegExp(`key-of-${other}|${KEY}${other}`));
    }
    expect(JSON.stringify(snapshot(`${this.box.store}/sources`))).not.toMatch(RegExp(`${SECRET}|${KEY}`));
  }
}

test('no edit is lost, no sign-in or secret crosses, and a second sync does nothing', async () => {
  const property = fc.asyncProperty(
    fc.array(edit),
    fc.array(step, { minLength: 15, maxLength: 30 }),
    async (edits, steps) => {
      const world = new World();
      try {
        await world.start(edits);
        for (const [name, ...args] of steps) {
          await world[name](...args);
          world.check();
        }
      } finally {
        world.box.remove();
      }
    },
  );
  await fc.assert(property, runs(15));
});
