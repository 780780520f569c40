import fs from 'node:fs';
import { describe, expect } from 'vitest';
import { login, oldNode } from '../support/fixtures.js';
import { shellScenarios } from '../support/shell-scenarios.js';
import { expectFailure, inTerminal, test as base, signedIn } from '../support/test.js';
import { realClaude, repo } from '../support/tools.js';

const test = base.extend({
  shim: async ({ box }, use) => {
    await signedIn(box, 'work');
    await box.ccp('use work');
    await box.ccp('init bash');
    await use(`${box.store}/shims/claude`);
  },
});

const editShim = (shim, from, to) => fs.writeFileSync(shim, fs.readFileSync(shim, 'utf8').replace(from, to));

function fakeClaude(box, script) {
  box.write({ 'fake/claude': `#!/bin/sh\n${script}\n` });
  box.link('claude', box.path('fake/claude'));
}

// The other shells run the same scenarios in test/programs.
describe('in bash', () => shellScenarios('bash'));

test('cron gets the same choice by its path, with no PATH and another HOME', async ({ box, api, shim }) => {
  box.write(login('token-other'), 'other/.claude');
  await box.ok(shim, ['-p', 'hello'], {
    env: { PATH: undefined, LANG: undefined, HOME: box.path('other'), CCP_CLAUDE: realClaude() },
  });
  await box.ok(shim, ['-p', 'hello'], { env: { PATH: '/no/such/dir' } });
  expect(api.credentials()).toEqual(['token-work']);
});

test('on PATH twice, by a link and as a copy, it runs the real claude once', async ({ box, shim }) => {
  fakeClaude(box, 'echo "real $CCP_PROFILE"');
  fs.symlinkSync(`${box.store}/shims`, box.path('linked'));
  box.write({ 'copied/claude': fs.readFileSync(shim, 'utf8') });
  const env = {
    PATH: [`${box.store}/shims`, box.path('linked'), box.path('copied'), `${box.store}/shims`, box.bin].join(':'),
  };
  expect((await box.ok('claude', [], { env })).stdout).toBe('real work\n');
  expect((await box.ccp(['exec', 'default', '--', shim], { env })).stdout).toBe('real default\n');
  expectFailure(await box.run(shim, [], { env: { CCP_CLAUDE: shim } }), 127, 'CCP_CLAUDE');
});

test("someone's wrapper that calls claude by name does not loop for ever", async ({ box, shim }) => {
  fakeClaude(box, 'exec claude "$@"');
  expectFailure(
    await box.run(shim, [], { env: { PATH: `${box.store}/shims:${box.bin}` } }),
    125,
    'keep calling each other',
  );
});

test('with nothing chosen it runs claude untouched, and on a terminal it says what it chose', async ({
  box,
  api,
  shim,
}) => {
  await box.ok(shim, ['-p', 'hello'], { cwd: box.root, env: { ANTHROPIC_API_KEY: 'exported' } });
  expect(api.credentials()).toEqual(['exported']);
  fakeClaude(box, 'echo "${CCP_PROFILE-}${CCP_LAUNCH-}${CLAUDE_CONFIG_DIR-}[$*]"');
  const options = { env: { NO_COLOR: '1' } };
  expect((await inTerminal(box, `cd; ${shim} a`, options).done).stdout).toBe('[a]\r\n');
  expect((await inTerminal(box, shim, options).done).stdout).toMatch(
    /^ccp: work \(from ~\/project\/.ccprofile\)\r\nwork/,
  );
  expect((await box.ok(shim, [])).stderr).toBe('');
});

test('it survives an old pinned Node and a moved one, or says how to mend it', async ({ box, shim }) => {
  fakeClaude(box, 'echo "real $CCP_PROFILE"');
  box.write({
    'pinned/node': '#!/bin/sh\nexit 99\n',
    ...oldNode(box),
  });
  expect((await box.ok(shim, [], { env: { PATH: `${box.path('pinned')}:${box.bin}` } })).stdout).toBe('real work\n');
  editShim(shim, process.execPath, '/gone/node');
  editShim(shim, repo, '/gone');
  expect((await box.ok(shim, [])).stdout).toBe('real work\n');
  expectFailure(await box.run(shim, [], { env: { PATH: `${box.path('old')}:${box.bin}` } }), 125, 'needs 20.19');
  box.link('node');
  expectFailure(await box.run(shim, []), 125, 'Install ccp again');
});

test("the editor wrapper runs the editor's bundled Claude in the project's profile", async ({ box, api, shim }) => {
  box.link('claude');
  await box.ok(`${shim}-wrapper`, [realClaude(), '-p', 'hello'], { env: { ANTHROPIC_API_KEY: 'exported' } });
  expect(api.credentials()).toEqual(['token-work']);
  box.write({ 'project/.ccprofile': 'wrok' });
  expectFailure(await box.run(`${shim}-wrapper`, [realClaude(), '-p', 'hello']), 125, 'Did you mean work?');
});

test('completion knows commands, flags, profiles and plugins', async ({ box, market }) => {
  await box.create('work');
  await box.ccp(`add-marketplace work ${market.url}`);
  await box.ccp('install-plugin work foo@market');
  const cases = {
    'ccp un': 'undo uninstall-plugin unshare',
    'ccp exec --on': '--only-plugin --only-mcp --only-skill --on-breach',
    'ccp create x --from ': 'work default',
    'ccp create ': '',
    'ccp install-plugin work,': 'work,work work,default work,all',
    'ccp install-plugin work foo@market b': 'bar@market',
    'ccp exec work --without-plugin ': 'foo@market',
    'ccp rm W': 'work',
    'ccp apply work ': 'work default lean review',
    'ccp exec work -- ': '',
  };
  for (const [line, expected] of Object.entries(cases))
    expect((await box.ccp(['__complete', line])).stdout.trim().replaceAll('\n', ' ')).toBe(expected);
});
