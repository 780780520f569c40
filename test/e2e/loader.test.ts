// bin/ccp.cjs keeps compiled code, which must never stop ccp or run the wrong code.
import fs from 'node:fs';
import { expect } from 'vitest';
import { test as base } from '../support/test.js';
import { repo } from '../support/tools.js';

const test = base.extend({
  /** A copy of the package, which can be damaged. */
  dist: async ({ box }, use) => {
    for (const entry of ['bin', 'dist', 'templates', 'package.json', '.oclif.manifest.json'])
      fs.cpSync(`${repo}/${entry}`, box.path('ccp', entry), { recursive: true });
    box.link('ccp', box.path('ccp/bin/ccp.cjs'));
    await box.ccp('current');
    await use(box.path('ccp/dist'));
  },
});

const edit = (file, change) => fs.writeFileSync(file, change(fs.readFileSync(file)));
const scramble = (from, to) => (bytes) => bytes.fill(7, Math.floor(bytes.length * from), Math.floor(bytes.length * to));

test.for([
  ['cut short', (file) => edit(file, (bytes) => bytes.subarray(0, -1001))],
  ['empty', (file) => edit(file, () => '')],
  ['damaged early', (file) => edit(file, scramble(0.2, 0.4))],
  ['damaged late', (file) => edit(file, scramble(0.7, 0.9))],
  ['unreadable', (file) => (fs.rmSync(file), fs.mkdirSync(file))],
])('ccp runs with a cache that is %s', async ([, damage], { box, dist }) => {
  const stem = `${dist}/main.cjs.${process.version}-${process.platform}-${process.arch}`;
  for (const file of [`${stem}.cache`, `${stem}.current.cache`]) damage(file);
  for (const line of ['current', 'current', 'path', 'path'])
    expect((await box.ccp(line)).stdout).toMatch(/(default|claude)\n/);
});

test('a bundle that changes and keeps its length runs as it is now', async ({ box, dist }) => {
  edit(`${dist}/main.cjs`, (bytes) => bytes.toString().replace('nothing else is chosen', 'NOTHING ELSE IS CHOSEN'));
  expect((await box.ccp('current')).stderr).toContain('NOTHING');
});

test.for(['current', 'list'])('an unexpected error in `%s` names its source file', async (command, { box, dist }) => {
  box.write({ 'bug.cjs': "const fs = require('node:fs'); fs.lstatSync = () => { throw new TypeError('planted'); };" });
  const { code, stderr } = await box.tryCcp(command, { env: { NODE_OPTIONS: `--require ${box.path('bug.cjs')}` } });
  expect([code, stderr.includes(dist)]).toEqual([1, false]);
  expect(stderr).toMatch(/planted.*src\/system\/files\.ts:\d+.*src\/profile\/ccprofile\.ts:\d+/s);
});
