// The right account on Windows, where names of variables and paths have any letter case.
import { expect } from 'vitest';
import { expectOnlyOwn, setUp } from '../support/crossing.js';
import { realClaude } from '../support/tools.js';
import { signedIn, test, throughSdk } from '../support/test.js';

const inLowerCase = (env) =>
  Object.fromEntries(Object.entries(env).map(([name, value]) => [name.toLowerCase(), value]));

test.for(['subscription', 'Console', 'gateway', 'Bedrock', 'shared', 'from the environment', 'signed out'])(
  "%s, with a stranger's variables in lower case",
  async (kind, { box }) => {
    const scene = await setUp(box, kind);
    const { stdout, stderr } = await box.tryCcp('exec work claude -p hello', { env: inLowerCase(scene.env) });
    expect(stdout, stderr).toContain(scene.expected.isSignedOut ? 'Not logged in' : 'pong');
    expectOnlyOwn(scene);
  },
);

test('a rule holds however its folder is typed, and a project cannot slip a key in by its case', async ({ box }) => {
  await box.create('work');
  await box.ccp('use work --private');
  expect(await box.ccpJson('current', { cwd: box.project.toUpperCase() })).toMatchObject({ name: 'work' });
  box.write({ '.claude/settings.json': { env: { anthropic_api_key: 'project' } } }, 'project');
  expect(await box.tryCcp('exec -- -p hello')).toMatchObject({
    code: 125,
    stderr: expect.stringContaining('ANTHROPIC_API_KEY'),
  });
});

test('the Agent SDK can start the wrapper, and the library starts its workers', async ({ box, api }) => {
  await signedIn(box, 'work');
  for (const line of ['use work', 'init powershell']) await box.ccp(line);
  const routes = [
    { pathToClaudeCodeExecutable: `${box.store}/shims/claude-wrapper.mjs` },
    { pathToClaudeCodeExecutable: realClaude(), ccp: { lean: true } },
  ];
  for (const route of routes)
    expect(await throughSdk(box, { prompt: 'hello', ...route }, { env: { Anthropic_Api_Key: 'exported' } })).toBe(
      'pong',
    );
  expect(api.credentials()).toEqual(['token-work']);
});
