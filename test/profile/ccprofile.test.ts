import fs from 'node:fs';
import { expect, onTestFinished, vi } from 'vitest';
import { readProfileFile } from '../../src/profile/ccprofile.ts';
import { test } from '../support/test.js';

test("another user's file counts, except in a folder that anyone can write to", ({ box }) => {
  box.write({ 'project/.ccprofile': 'work' });
  const read = () => readProfileFile(box.path('project/.ccprofile'));
  const me = vi.spyOn(process, 'getuid').mockReturnValue(54_321);
  onTestFinished(() => me.mockRestore());
  expect(read()).toBe('work');
  fs.chmodSync(box.project, 0o1777);
  expect(read).toThrow('another user');
  me.mockRestore();
  expect(read()).toBe('work');
});
