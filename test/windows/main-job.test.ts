import { parse } from 'shell-quote';
import { expect } from 'vitest';
import { furnishSample, MAIN_JOB } from '../support/main-job.js';
import { test } from '../support/test.js';

test('the main job', async ({ box, api }) => {
  furnishSample(box);
  for (const line of MAIN_JOB) await box.ccp(parse(line).slice(1));
  expect(api.credentials()).toEqual(['made-up-key']);
  expect(api.requests.at(-1).raw).toMatch(/my-skill[^]*foo-skill|foo-skill[^]*my-skill/);
});
