import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diff, mergeContents } from '../../src/contents/diff.ts';
import { keyOf, sideOf } from '../../src/contents/entry.ts';
import { fileValue } from '../../src/contents/kinds/file.ts';
import { settingEntries, withChanges } from '../../src/contents/kinds/setting.ts';
import { portableView } from '../../src/contents/read.ts';
import { runs } from '../support/test.js';

const word = fc.constantFrom('a', 'b', 'c.d', 'constructor', '__proto__');
const some = (keys) => fc.record(keys, { requiredKeys: [], noNullPrototype: true });
const table = (value) => fc.array(fc.tuple(word, value), { maxLength: 3 }).map(Object.fromEntries);
const words = fc.array(word, { maxLength: 3 });
const hookGroup = fc.record({
  matcher: word,
  hooks: words.map((commands) => commands.map((command) => ({ command }))),
});

const settings = some({
  model: word,
  env: table(word),
  permissions: some({ allow: words, deny: words, defaultMode: word }),
  hooks: some({ Stop: fc.array(hookGroup, { maxLength: 3 }) }),
  statusLine: some({ command: word, padding: fc.nat(1) }),
  availableModels: words,
  fallbackModel: words,
  unknown: fc.oneof(word, words, fc.constant(null), table(fc.oneof(word, table(word)))),
});

const entries = (kind, value) =>
  table(value).map((byName) => Object.entries(byName).map(([name, one]) => ({ kind, name, value: one })));
const contents = fc
  .tuple(
    settings.map(settingEntries),
    entries(
      'file',
      fc.tuple(fc.constantFrom(0o644, 0o755), word).map(([mode, text]) => fileValue(mode, () => Buffer.from(text))),
    ),
    entries('plugin', fc.record({ version: word, enabled: fc.boolean() })),
    entries('marketplace', fc.record({ source: word })),
    entries('server', fc.record({ command: word })),
  )
  .map((lists) => lists.flat());

function patched(before, changes) {
  const changed = new Set(changes.map(keyOf));
  return [...before.filter((entry) => !changed.has(keyOf(entry))), ...sideOf(changes, 'after')];
}
const keys = (changes) => changes.map(keyOf).sort();
const holds = (...args) => fc.assert(fc.property(...args), runs(500));

test('a diff turns one side into the other, and names the same entries both ways', () =>
  holds(contents, contents, (a, b) => {
    expect([diff(a, a), diff(patched(a, diff(a, b)), b)]).toEqual([[], []]);
    expect(keys(diff(a, b))).toEqual(keys(diff(b, a)));
  }));

test('writing a diff into settings gives the other settings', () =>
  holds(settings, settings, (a, b) => {
    const written = withChanges(a, diff(settingEntries(a), settingEntries(b)));
    expect(diff(settingEntries(written), settingEntries(b))).toEqual([]);
    expect({}.a).toBeUndefined();
  }));

test('a merge loses no edit of ours, brings each of theirs or names it, and is then done', () =>
  holds(contents, contents, contents, (base, ours, theirs) => {
    const { changes, conflicts } = mergeContents(base, ours, theirs);
    const merged = patched(ours, changes);
    const [byUs, byThem] = [keys(diff(base, ours)), keys(diff(base, theirs))];
    expect(keys(diff(ours, merged)).filter((key) => byUs.includes(key))).toEqual([]);
    expect(keys(diff(merged, theirs)).filter((key) => byThem.includes(key))).toEqual(keys(conflicts));
    expect(keys(changes).filter((key) => !byThem.includes(key))).toEqual([]);
    expect(mergeContents(base, merged, theirs).changes).toEqual([]);
    expect(keys(mergeContents(base, theirs, ours).conflicts)).toEqual(keys(conflicts));
    expect(conflicts.filter(({ isMember }) => isMember)).toEqual([]);
  }));

test('merging what was there before takes a change back', () =>
  holds(contents, contents, (before, after) => {
    const { changes, conflicts } = mergeContents(after, after, before);
    expect([diff(patched(after, changes), before), conflicts]).toEqual([[], []]);
  }));

test('a rule and a hook are each an entry, and a status line is one', () => {
  const [x, y] = [{ command: 'x' }, { command: 'y' }];
  const a = {
    permissions: { deny: ['A', 'B'] },
    hooks: { Stop: [{ hooks: [x, y] }] },
    statusLine: { ...x, padding: 0 },
    fallbackModel: ['a', 'b'],
  };
  const b = {
    permissions: { deny: ['B', 'A'] },
    hooks: { Stop: [{ hooks: [y] }, { hooks: [x] }] },
    statusLine: { ...x, padding: 1 },
    fallbackModel: ['b', 'a'],
    allowedMcpServers: [],
  };
  expect(diff(settingEntries(a), settingEntries(b)).map(({ name }) => name)).toEqual([
    'statusLine',
    'fallbackModel',
    'allowedMcpServers',
  ]);
});

test('a path into the profile is the same however it is spelled, and a change has it as it is stored', () => {
  const allowing = (...allow) => settingEntries({ permissions: { allow } });
  const view = portableView('/home/me', ['/home/me/a']);
  expect(diff(allowing('Read(~/a/x)', 'Read(~/a/y)'), allowing('Read(//home/me/a/x)'), view)).toMatchObject([
    { before: 'Read(~/a/y)' },
  ]);
});
