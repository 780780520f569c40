import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { OLDEST_TESTED } from '../../src/claude/binary.ts';
import { parseManifest } from '../../src/template/manifest.ts';
import { codeBlocks, followAlong, PAGES } from '../support/docs.js';
import { signedIn, test } from '../support/test.js';
import { repo } from '../support/tools.js';

// The block that needs GNU parallel is run in test/programs.
const commandsOf = (page) => codeBlocks(page, 'sh').filter((block) => !block.includes('| parallel'));

test.for(PAGES.filter((page) => commandsOf(page).length > 0))('the commands in %s work', async (page, { box, api }) => {
  const { code, stderr } = await followAlong(box, commandsOf(page));
  expect(code, stderr).toBe(0);
  if (/claude( -p|$)/m.test(commandsOf(page).join('').replaceAll('.claude', '')))
    expect(api.requests.length).toBeGreaterThan(0);
});

test("the library's example works", async ({ box, api }) => {
  await signedIn(box, 'cron');
  box.write({ 'worker.mjs': codeBlocks('docs/library.md', 'js')[0], 'node_modules/.keep': '' }, 'project');
  fs.symlinkSync(repo, box.path('project/node_modules/ccp'));
  fs.symlinkSync(`${repo}/test/tools/node_modules/@anthropic-ai`, box.path('project/node_modules/@anthropic-ai'));
  expect((await box.ok('node', ['worker.mjs'])).stdout).toContain('result');
  expect(api.credentials()).toEqual(['token-cron']);
});

test('the example ccp.json is valid, links lead somewhere, and the oldest Claude is the one that doctor asks for', () => {
  expect(parseManifest(codeBlocks('docs/formats.md', 'json')[0], 'ccp.json').variables).toEqual(['NOTES_TOKEN']);
  for (const page of PAGES) {
    for (const [, link] of fs.readFileSync(`${repo}/${page}`, 'utf8').matchAll(/\]\(([^#)]+)/g))
      expect(fs.existsSync(path.join(repo, page, '..', link)), link).toBe(true);
  }
  expect(fs.readFileSync(`${repo}/README.md`, 'utf8')).toContain(OLDEST_TESTED);
});
