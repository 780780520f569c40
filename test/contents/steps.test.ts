import { expect, test } from 'vitest';
import { stepsOf } from '../../src/contents/steps.ts';

test('what others rest on comes first and goes last, and settings are one write', () => {
  const plugin = { enabled: true };
  const changes = [
    { kind: 'link', name: 'skills', after: { target: '/x' } },
    { kind: 'plugin', name: 'new@m', after: plugin },
    { kind: 'setting', name: 'model', after: 'opus' },
    { kind: 'marketplace', name: 'old', before: { source: 'a/b' } },
    { kind: 'marketplace', name: 'm', after: { source: 'a/c' } },
    { kind: 'plugin', name: 'needed@old', before: { ...plugin, installed: { row: { auto: true } } } },
    { kind: 'plugin', name: 'main@old', before: plugin },
    { kind: 'setting', name: 'theme', before: 'dark' },
    { kind: 'link', name: 'rules', before: { target: '/y' }, after: {} },
  ];
  expect(stepsOf(changes).map(({ title, writes }) => `${title}: ${writes.length}`)).toEqual([
    'replace link rules: 1',
    'remove plugin main@old: 1',
    'remove plugin needed@old: 1',
    'remove marketplace old: 1',
    'change 2 settings: 1',
    'add marketplace m: 1',
    'add plugin new@m: 1',
    'add link skills: 1',
  ]);
});
