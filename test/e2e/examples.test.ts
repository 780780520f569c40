import fs from 'node:fs';
import { expect } from 'vitest';
import { serversStarted } from '../support/fixtures.js';
import { setUpOrchestrator, tickets } from '../support/orchestrator.js';
import { closing, expectFailure, processesIn, signedIn, test, toolsOf } from '../support/test.js';
import { program, repo } from '../support/tools.js';

test('the orchestrator gives each worker its account and tools, and leaves nothing behind', async ({ box }) => {
  const api = await closing(setUpOrchestrator(box));
  const env = { PATIENCE_SECONDS: '15', ANTHROPIC_API_KEY: 'exported' };
  const { stdout } = await box.ok('node', ['orchestrator.mjs', ...tickets(10)], { env });
  expect(stdout.trim().split('\n').sort()).toEqual(
    tickets(10)
      .map((ticket) => `${ticket}: ${ticket.startsWith('slow') ? 'cancelled' : 'solved'}`)
      .sort(),
  );

  const messages = api.requests.filter(({ isMessage }) => isMessage);
  expect(messages).toHaveLength(20);
  for (const request of messages) {
    const { raw, bytes, credentials } = request;
    const seen = [credentials, toolsOf(request).sort(), raw.includes('mcp__other')];
    if (!raw.includes('Look into')) expect([...seen, bytes < 3500]).toEqual([['token-triage'], [], false, true]);
    else if (/crash-\d/.test(raw)) expect(seen).toEqual([['token-backend'], ['Grep', 'Read', 'ToolSearch'], false]);
    else expect(seen).toEqual([['token-support'], ['Read'], false]);
  }
  await expect.poll(() => processesIn(box)).toEqual([]);
  expect(serversStarted(box)).toEqual(['logs']);
  expect(['dirs', 'trash', 'scratch'].map((area) => fs.readdirSync(`${box.store}/${area}`).length)).toEqual([3, 0, 0]);
});

test('the Python example starts Claude on the right account, or says why not', async ({ box, api }) => {
  const run = () =>
    box.run(program('python3'), [`${repo}/docs/examples/worker.py`], { env: { ANTHROPIC_API_KEY: 'exported' } });
  expectFailure(await run(), 1, 'cron');
  await signedIn(box, 'cron');
  expect(await run()).toMatchObject({ code: 0, stdout: 'pong\n' });
  expect([api.credentials(), toolsOf(api.requests.at(-1))]).toEqual([['token-cron'], []]);
});
