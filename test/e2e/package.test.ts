import fs from 'node:fs';
import { expect } from 'vitest';
import { serversStarted } from '../support/fixtures.js';
import { furnishSample, MAIN_JOB } from '../support/main-job.js';
import { copyOfSource, installPacked, npm, usePrefix } from '../support/package.js';
import { test } from '../support/test.js';
import { repo } from '../support/tools.js';

async function expectMainJob(box, api) {
  furnishSample(box);
  for (const line of MAIN_JOB) await box.ok('sh', ['-c', line]);
  const { raw } = api.requests.at(-1);
  expect([api.credentials(), serversStarted(box), raw.includes('foo-skill'), raw.includes('my-skill')]).toEqual([
    ['made-up-key'],
    ['foo-srv', 'notes'],
    true,
    true,
  ]);
}

async function gitUrl(box) {
  const cwd = copyOfSource(box);
  await box.ok('sh', ['-c', 'git init -q && git add . && git commit -qm source'], { cwd });
  return `git+file://${cwd}`;
}

test('installed from npm pack, it does the main job, and its types check', async ({ box, api }) => {
  const installed = await installPacked(box);
  fs.rmSync(`${box.root}/source`, { recursive: true });
  await expectMainJob(box, api);
  await box.ccp('create worker --template lean');
  await box.ccp('init bash');

  const code = `import { listProfiles, sdkOptions } from 'ccp'; export const n: number = listProfiles()[0]!.plugins + (await sdkOptions()).cwd.length;`;
  box.write({ 'project/use.mts': code, 'project/node_modules/.keep': '' });
  fs.symlinkSync(installed, box.path('project/node_modules/ccp'));
  await box.ok('node', [
    `${repo}/node_modules/typescript/bin/tsc`,
    '--noEmit',
    '--strict',
    '--module',
    'nodenext',
    'use.mts',
  ]);
});

test('installed from a git URL, it does the main job', { timeout: 300_000 }, async ({ box, api }) => {
  box.write({ 'app/package.json': {} });
  const { code, stderr } = await npm(box, ['install', await gitUrl(box)], { cwd: box.path('app') });
  expect(code, stderr).toBe(0);
  box.link('ccp', box.path('app/node_modules/.bin/ccp'));
  await expectMainJob(box, api);
});

test(
  'a global install that npm cannot build fails, rather than leaving a broken command',
  { timeout: 300_000 },
  async ({ box }) => {
    for (const source of [await gitUrl(box), `${box.root}/source`]) {
      const { code } = await npm(box, ['install', '--global', '--prefix', usePrefix(box), source]);
      const works = await box.ccp('--help').then(
        () => true,
        () => false,
      );
      expect(works).toBe(code === 0);
    }
  },
);
