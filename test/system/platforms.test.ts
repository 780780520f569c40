// What Wine can't show of Windows, with the platform passed in.
import fs from 'node:fs';
import { expect, vi } from 'vitest';
import { policyFiles } from '../../src/claude/policy.ts';
import { checkSharedFiles } from '../../src/doctor/machine.ts';
import { makeLink } from '../../src/system/links.ts';
import { isAlive } from '../../src/system/processes.ts';
import { findProgram, spawnLine } from '../../src/system/programs.ts';
import { test } from '../support/test.js';

const platform = 'win32';

test('Windows finds a program by PATH and PATHEXT', ({ box }) => {
  box.write({ 'a/claude': '#!', 'b/claude.cmd': '#!', 'b/claude.exe': '#!' });
  const find = (command, PATHEXT) =>
    findProgram(command, { platform, cwd: box.home, env: { PATH: `${box.path('a')};"${box.path('b')}"`, PATHEXT } });
  expect([find('claude'), find('claude', '.CMD;.EXE'), find('claude.cmd')]).toEqual(
    ['exe', 'cmd', 'cmd'].map((ending) => box.path(`b/claude.${ending}`)),
  );
});

test('Windows starts a batch file through cmd.exe, with its arguments as text', () => {
  const start = (file, ...args) => spawnLine(file, args, { platform, env: { COMSPEC: 'C:\\cmd.exe' } });
  expect(start('C:\\a b\\claude.cmd', 'x & y', 'say "hi"', '%PATH%', '')).toEqual({
    file: 'C:\\cmd.exe',
    args: [
      '/d',
      '/e:on',
      '/v:off',
      '/s',
      '/c',
      '""C:\\a b\\claude.cmd" "x & y" "say ""hi""" "%%cd:~,%PATH%%cd:~,%" """',
    ],
    windowsVerbatimArguments: true,
  });
  expect(() => start('claude.cmd', 'a\nb')).toThrow('line break');
  expect(start('claude.exe', 'a\nb')).toEqual({ file: 'claude.exe', args: ['a\nb'] });
});

test('a folder is shared by a junction, and a link that is not permitted is a failure', () => {
  const symlink = vi.fn((_target, _at, type) => {
    if (type !== 'junction') throw Object.assign(new Error(), { code: 'EPERM' });
  });
  makeLink('../b/skills', '/a/skills', true, platform, symlink);
  expect(symlink).toHaveBeenCalledWith('/b/skills', '/a/skills', 'junction');
  expect(() => makeLink('/b/CLAUDE.md', '/a/CLAUDE.md', false, platform, symlink)).toThrow('not permitted');
});

test('a process in another container is left to the caller', () => {
  expect([true, false].map((ifUnseen) => isAlive({ pid: 1, namespace: 'other' }, ifUnseen))).toEqual([true, false]);
});

test('doctor reports managed policy', ({ box, context }) => {
  expect(policyFiles(platform)).toContain('C:\\Program Files\\ClaudeCode\\managed-settings.json');
  fs.writeFileSync(box.path('policy.json'), '{}');
  expect(checkSharedFiles(context, [box.path('policy.json'), box.path('absent')])).toMatchObject([
    { code: 'managed_policy' },
  ]);
});
