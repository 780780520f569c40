import { expect, test } from 'vitest';
import { fileValue } from '../../src/contents/kinds/file.ts';
import { settingEntries } from '../../src/contents/kinds/setting.ts';
import { sealed, seenValue } from '../../src/contents/seen.ts';
import { sourceIdentity } from '../../src/sync/layer.ts';
import { mergeSources } from '../../src/sync/merge.ts';
import { parseAddress } from '../../src/template/remote.ts';

const merged = (...sides) => mergeSources(...sides, (entry) => entry);

function mergedText(base, ours, theirs, name = 'CLAUDE.md') {
  const [old, own, wanted] = [base, ours, theirs].map((text) => fileValue(0o644, () => Buffer.from(text)));
  const { changes, conflicts } = merged(
    ...[seenValue(name, old), own, wanted].map((value) => [{ kind: 'file', name, value }]),
  );
  return conflicts.length > 0 ? 'conflict' : changes[0]?.after.bytes().toString();
}

test.for([
  ['edits far apart', 'a\nb\nc\nd\n', 'A\nb\nc\nd\n', 'a\nb\nc\nD\n', 'A\nb\nc\nD\n'],
  ['the same line', 'a\nb\n', 'A\nb\n', 'x\nb\n', 'conflict'],
  ['both add at the end', 'a\n', 'a\nb\n', 'a\nc\n', 'conflict'],
  ['ours saved with CRLF and a BOM', 'a\nb\nc\n', '\ufeffA\r\nb\r\nc\r\n', 'a\nb\nC\n', 'A\r\nb\r\nC\r\n'],
  ['theirs saved as UTF-16', 'a\nb\nc\n', 'A\nb\nc\n', Buffer.from('\ufeffa\nb\nÇ', 'utf16le'), 'A\nb\nÇ\n'],
  ['bytes that are not UTF-8', 'a\nb\nc\n', Buffer.from('\xe9\nb\nc\n', 'latin1'), 'a\nb\nC\n', 'conflict'],
])('CLAUDE.md: %s', ([, base, ours, theirs, result]) => expect(mergedText(base, ours, theirs)).toBe(result));

test('no other file is merged by lines', () => {
  expect(mergedText('a\nb\nc\n', 'A\nb\nc\n', 'a\nb\nC\n', 'hooks/a.sh')).toBe('conflict');
});

const plugin = (version, more) =>
  version ? [{ kind: 'plugin', name: 'p@m', value: { version, enabled: true, ...more } }] : [];

test.for([
  [
    'switched off here, updated there',
    plugin('1', { enabled: false }),
    plugin('2'),
    [{ version: '2', enabled: false }],
    0,
  ],
  ['removed here, updated there', plugin(), plugin('2'), [], 0],
  ['updated here, removed there', plugin('2'), plugin(), [undefined], 0],
  ['set up here, removed there', plugin('1', { options: { a: 1 } }), plugin(), [], 1],
  [
    'other options on each side',
    plugin('1', { options: { a: 1 } }),
    plugin('1', { options: { b: 2 } }),
    [{ options: { a: 1, b: 2 } }],
    0,
  ],
  ['another version on each side', plugin('2'), plugin('3'), [], 1],
])('a plugin: %s', ([, ours, theirs, after, conflicts]) => {
  const result = merged(plugin('1'), ours, theirs);
  expect([result.changes.map((change) => change.after), result.conflicts.length]).toMatchObject([after, conflicts]);
});

test('a hook that both sides have edited is a conflict, rather than two hooks', () => {
  const hooks = (...commands) =>
    settingEntries({ hooks: { Stop: [{ hooks: commands.map((command) => ({ command })) }] } });
  expect(merged(hooks('old'), hooks('mine'), hooks('new'))).toMatchObject({
    changes: [],
    conflicts: [{ forTheirs: { length: 2 } }],
  });
  expect(merged(hooks('old'), hooks(), hooks('new'))).toMatchObject({ changes: [], conflicts: { length: 1 } });
  expect(merged(hooks('old'), hooks('old', 'mine'), hooks('new'))).toMatchObject({
    changes: { length: 2 },
    conflicts: [],
  });
});

test('sealing hides a secret, tells two apart, and can be repeated', () => {
  const server = (token) => ({
    kind: 'server',
    name: 's',
    value: { url: 'https://a.example', headers: { Authorization: `Bearer ${token}` } },
  });
  const [one, other] = ['q7Rzk2mXv9LpT4wYc8Nb', 'z7Rzk2mXv9LpT4wYc8Nb'].map((token) => sealed(server(token)));
  expect(JSON.stringify(one)).not.toContain('Rzk2');
  expect([sealed(one), other]).toEqual([one, expect.not.objectContaining(one)]);
});

test('a git address is a URL, a ref and a folder, and stays one source at another ref', () => {
  expect(parseAddress('git@host:a/b.git#release/1:x/y')).toEqual({
    url: 'git@host:a/b.git',
    ref: 'release/1',
    folder: 'x/y',
  });
  expect(parseAddress('https://host/a#:x')).toEqual({ url: 'https://host/a', ref: 'HEAD', folder: 'x' });
  const holders = (...ids) => new Set(ids.map((id) => sourceIdentity({ type: 'git', id }))).size;
  expect(holders('https://h/a.git#v1:x', 'https://me:pw@h/a#v2:x/', 'https://h/a/#:./x')).toBe(1);
  expect(holders('https://h/a', 'https://h/a.git#main')).toBe(1);
  expect(holders('https://h/a#v1:x', 'https://h/a#v1:y', 'https://h/b#v1:x', 'https://h/a')).toBe(4);
});
