// The store, against a model of it that fits in a few lines.
import fs from 'node:fs';
import fc from 'fast-check';
import { expect } from 'vitest';
import { collect } from '../../src/gc/collect.ts';
import { planGc } from '../../src/gc/plan.ts';
import { createProfile } from '../../src/api/create.ts';
import { rename } from '../../src/api/rename.ts';
import { recordsToRemove, remove, restore } from '../../src/lifecycle/trash.ts';
import { useGlobally } from '../../src/api/use.ts';
import { requireProfile } from '../../src/profile/profile.ts';
import { selectProfile } from '../../src/profile/selection.ts';
import { liveRecords, removedRecords } from '../../src/profile/store.ts';
import { runs, test } from '../support/test.js';

const same = (a, b) => a.normalize().toLowerCase() === b.normalize().toLowerCase();
const live = (model, name) => model.live.find((profile) => same(profile.name, name));
const removed = (model, name) => model.trash.find((profile) => same(profile.name, name));
const without = (list, item) => list.filter((other) => other !== item);

/** Each says when it is allowed, what it does to the store, and what it does to the model. */
const ACTIONS = {
  create: {
    allowed: (model, name) => !live(model, name),
    real: (context, name) => createProfile(context, name),
    model: (model, name, _other, { dir }) => model.live.push({ name: name.normalize(), dir }),
  },
  rename: {
    allowed: (model, name, other) => live(model, name) && (same(name, other) || !live(model, other)),
    real: rename,
    model: (model, name, other) => (live(model, name).name = other.normalize()),
  },
  remove: {
    allowed: live,
    real: (context, name) => remove(context, () => recordsToRemove(context, [name])),
    model: (model, name) =>
      Object.assign(model, {
        trash: [live(model, name), ...model.trash],
        live: without(model.live, live(model, name)),
      }),
  },
  restore: {
    allowed: (model, name) => removed(model, name) && !live(model, name),
    real: restore,
    model: (model, name) =>
      Object.assign(model, {
        live: [...model.live, removed(model, name)],
        trash: without(model.trash, removed(model, name)),
      }),
  },
  choose: {
    allowed: live,
    real: (context, name) => useGlobally(context, requireProfile(context, name)),
    model: (model, name) => (model.chosen = live(model, name)),
  },
  gc: {
    allowed: () => true,
    real: (context) => collect(context, planGc(context, { olderThan: 0 }).garbage, {}),
    model: (model) => (model.trash = []),
  },
};

function expectAlike(model, context) {
  const rows = (profiles) => profiles.map(({ name, dir }) => `${name} ${dir}`).sort();
  expect(rows(liveRecords(context.store).records)).toEqual(rows(model.live));
  expect(rows(removedRecords(context.store))).toEqual(rows(model.trash));
  const dirs = fs.readdirSync(`${context.store}/dirs`).map((id) => `${context.store}/dirs/${id}`);
  expect(dirs.sort()).toEqual([...model.live, ...model.trash].map(({ dir }) => dir).sort());
  if (model.live.includes(model.chosen)) expect(selectProfile(context).profile.dir).toBe(model.chosen.dir);
  else if (model.chosen) expect(() => selectProfile(context)).toThrow('global choice');
}

const command = ([kind, name, other]) => ({
  check: () => true,
  toString: () => `${kind} ${name} ${other}`,
  async run(model, context) {
    const action = ACTIONS[kind];
    const attempt = Promise.resolve().then(() => action.real(context, name, other));
    if (action.allowed(model, name, other)) action.model(model, name, other, await attempt);
    else await expect(attempt).rejects.toMatchObject({ name: 'CcpError' });
    expectAlike(model, context);
  },
});

test('any series of commands does to the store what it does to the model', async ({ box, context }) => {
  const name = fc.constantFrom('a', 'A', 'é', 'E\u0301');
  const commands = fc.commands([fc.tuple(fc.constantFrom(...Object.keys(ACTIONS)), name, name).map(command)], {
    maxCommands: 60,
    size: 'max',
  });
  const property = fc.asyncProperty(commands, async (series) => {
    const store = fs.mkdtempSync(`${box.root}/store-`);
    fs.mkdirSync(`${store}/dirs`);
    await fc.asyncModelRun(() => ({ model: { live: [], trash: [] }, real: { ...context, store } }), series);
  });
  await fc.assert(property, runs(60));
});
