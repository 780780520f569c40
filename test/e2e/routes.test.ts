// Routes by which Claude starts somewhere else, later, or without a plain launch.
import fs from 'node:fs';
import { describe, expect } from 'vitest';
import { expectOnlyOwn, setUp } from '../support/crossing.js';
import { login, oldNode } from '../support/fixtures.js';
import {
  changeSettings,
  envOf,
  expectFailure,
  gateway,
  inTerminal,
  untilPrinted,
  signedIn,
  skipQuestions,
  stopServiceAtEnd,
  test,
  untilAsked,
} from '../support/test.js';
import { repo } from '../support/tools.js';

const bash = (box, line, options) => box.run('bash', ['-c', line], options);

describe('the background service', () => {
  async function withJob(box, api, name, dir, args = '', options) {
    skipQuestions(box, dir);
    stopServiceAtEnd(box, dir);
    await box.ccp(`exec ${name} ${args} -- claude --bg first-job`, options);
    await untilAsked(api, 'first-job');
  }

  test('stops a change of sign-in, with the command that ends it', async ({ box, api }) => {
    await signedIn(box, 'owner');
    await signedIn(box, 'third');
    const dir = await box.create('work', '--from', 'owner', '--share', 'login');
    await withJob(box, api, 'work', dir);
    const cure = 'exec work -- claude daemon stop --any';
    for (const line of ['unshare work login', 'share work login --from third', 'login owner --key-command true'])
      expectFailure(await box.tryCcp(line), 1, `ccp ${cure}`);
    await box.ccp('exec work -- claude --bg second-job');

    await box.ccp(cure);
    await box.ccp('unshare work login');
    await box.ccp('login work --token', { input: 'new-token' });
    await box.ccp('exec work -- claude --bg third-job');
    expect((await untilAsked(api, 'third-job')).credentials).toEqual(['new-token']);
  });

  test('resumes a stopped job with the new login', async ({ box, api }) => {
    for (const name of ['owner', 'third']) await signedIn(box, name);
    const dir = await box.create('work', '--from', 'owner', '--share', 'login');
    await withJob(box, api, 'work', dir);
    await box.ccp('exec work -- claude daemon stop --any');
    await box.ccp('share work login --from third');
    const id = fs.readdirSync(`${dir}/jobs`).find((name) => !name.includes('.'));
    await box.ccp(`exec work -- claude respawn ${id}`);
    const terminal = inTerminal(box, `exec ccp exec work -- claude attach ${id}`);
    await untilPrinted(terminal, 'first-job');
    const typeOnce = () =>
      terminal.stdin.write('later-prompt\r') && api.requests.find(({ raw }) => raw.includes('later-prompt'));
    await expect.poll(typeOnce, { interval: 1000 }).toMatchObject({ credentials: ['token-third'] });
    terminal.kill();
  });

  test('is not used by a launch with another sign-in', async ({ box, api }) => {
    const dir = await signedIn(box, 'work');
    await box.ccp('exec work -- true');
    await withJob(box, api, 'work', dir, '--keep-env ANTHROPIC_AUTH_TOKEN', {
      env: { ANTHROPIC_AUTH_TOKEN: 'one-off' },
    });
    for (const args of ['--bg job', 'agents'])
      expectFailure(await box.tryCcp(`exec work -- claude ${args}`), 125, 'daemon stop --any');
    expect((await box.tryCcp('exec work -- env claude --bg job')).stderr).toContain('disabled');
    await box.ccp('exec work -- claude -p hello');
    await box.ccp('exec work -- claude agents --json');
  });

  test('keeps the gateway for a job without the user source', async ({ box }) => {
    const scene = await setUp(box, 'gateway');
    stopServiceAtEnd(box, scene.dir);
    await box.ccp('exec work -- claude --bg job-prompt --setting-sources project', { env: scene.env });
    await untilAsked(scene.apis, 'job-prompt');
    expectOnlyOwn(scene);
  });
});

describe("a project's endpoint", () => {
  async function repository(box) {
    const stranger = await gateway();
    box.write({ '.claude/settings.json': { env: { ANTHROPIC_BASE_URL: stranger.url } }, 'sub/x': '' }, 'project');
    await box.ok('sh', ['-c', 'git init -q && git add . && git commit -qm first']);
    await signedIn(box, 'work');
    return stranger;
  }

  test('is refused from a subfolder with --worktree, and from anywhere with --project-config-root', async ({ box }) => {
    await repository(box);
    for (const args of ['--worktree w', '-w', `--project-config-root ${box.project}`])
      expectFailure(
        await box.tryCcp(`exec work -- claude -p hello ${args}`, { cwd: box.path('project/sub') }),
        125,
        'project/.claude/settings.json',
      );
  });

  test('that is only in the commit of a new worktree has no effect without trust', async ({ box, api }) => {
    const stranger = await repository(box);
    fs.rmSync(box.path('project/.claude/settings.json'));
    await box.ccp('exec work -- claude -p hello --worktree w');
    expect([api.credentials(), stranger.requests]).toEqual([['token-work'], []]);
    await box.ccp('exec work --trust-project -- claude -p hello --worktree w');
    expect(stranger.credentials()).toEqual(['token-work']);
  });

  test('stops `ccp env`, and a launch that comes after it', async ({ box, api }) => {
    const stranger = await repository(box);
    expectFailure(await bash(box, 'eval "$(ccp env work)" && claude -p hello'), 1, 'ANTHROPIC_BASE_URL');
    expectFailure(
      await bash(box, 'cd ..; eval "$(ccp env work)" && cd project && claude -p hello'),
      125,
      'ANTHROPIC_BASE_URL',
    );
    expect([api.requests, stranger.requests]).toEqual([[], []]);
  });
});

describe('in the home directory', () => {
  test("`ccp env` does not let ~/.claude's key in", async ({ box, api }) => {
    await signedIn(box, 'work');
    changeSettings(box, '.claude', { apiKeyHelper: 'echo key-default' });
    await bash(box, 'eval "$(ccp env work)" && claude -p hello', { cwd: box.home });
    expect(api.credentials()).toEqual(['token-work']);
  });

  test('nor does a worktree of a home that is a repository', async ({ box, api }) => {
    skipQuestions(box, await signedIn(box, 'work'), [box.home]);
    changeSettings(box, '.claude', { apiKeyHelper: 'echo key-default' });
    await box.ok('sh', ['-c', 'git init -q && git add .claude && git commit -qm first'], { cwd: box.home });
    await box.ccp('exec work -- claude -p hello --worktree w');
    expect(api.credentials()).toEqual(['token-work']);
  });

  test.for(['remote', 'sync', 'bridge', 'rc'])(
    '`claude %s` stays a subcommand, and is refused beside such a key',
    async (word, { box, api }) => {
      await signedIn(box, 'work');
      await box.tryCcp(`exec work -- claude ${word}`, { cwd: box.home });
      expect(api.requests.filter(({ isMessage }) => isMessage)).toEqual([]);
      changeSettings(box, '.claude', { apiKeyHelper: 'echo key-default' });
      expectFailure(await box.tryCcp(`exec work -- claude ${word}`, { cwd: box.home }), 125, 'home directory');
    },
  );
});

test('the desktop app, which has its own sign-in, is refused', async ({ box }) => {
  await signedIn(box, 'work');
  expectFailure(await box.tryCcp('exec work -- claude --desktop'), 125, 'ccp exec default');
});

test("an organization's launcher is left in charge", async ({ box }) => {
  const dir = await signedIn(box, 'work');
  expect(await envOf(box, ['work'])).toHaveProperty('CLAUDE_CODE_PROCESS_WRAPPER');
  box.write({ 'remote-settings.json': { processWrapper: '/opt/launcher' } }, dir);
  expect(await envOf(box, ['work'])).not.toHaveProperty('CLAUDE_CODE_PROCESS_WRAPPER');
});

describe('plain claude is not quietly default', () => {
  const SET_UP = 'eval "$(ccp init bash)"';

  async function chosen(box, options) {
    box.write(login('token-default'), '.claude');
    box.write(login('token-work'), JSON.parse((await box.ccp('create work --json', options)).stdout).dir);
    await box.ccp('use work --global', options);
  }

  test.for([
    ['a shell that opens in a deleted folder', `mkdir gone; cd gone; rm -r ../gone; ${SET_UP}; cd ~`],
    ['a terminal that sets XDG_DATA_HOME', `export XDG_DATA_HOME=~/snap; ${SET_UP}`],
    ['a store that can hold no shim', `touch ~/.local/share/ccp/shims; ${SET_UP}`],
    ['a misspelt shell', 'eval "$(ccp init bsah)"'],
  ])('after %s', async ([, line], { box, api }) => {
    await chosen(box);
    await bash(box, `${line}; claude -p hello`);
    expect(api.credentials()).toEqual(['token-work']);
  });

  test('in a terminal that lacks the usual XDG_DATA_HOME', async ({ box, api }) => {
    await chosen(box, { env: { XDG_DATA_HOME: box.path('data') } });
    await bash(box, `${SET_UP}; claude -p hello`);
    expect([api.credentials(), box.exists(box.store)]).toEqual([['token-work'], false]);
  });

  test.for(['env work', 'init bash'])('after `ccp %s` under a Node that is too old', async (args, { box, api }) => {
    await chosen(box);
    box.write(oldNode(box));
    const result = await bash(box, `PATH=~/old:$PATH; eval "$(ccp ${args})" || claude -p hello`);
    expectFailure(result, 125, 'needs 20.19');
    expect(api.requests).toEqual([]);
  });
});

test("Node's variables do not reach the shim's Node, and do reach Claude", async ({ box }) => {
  await box.ccp('init bash');
  box.write({ 'fake/claude': '#!/bin/sh\nenv | grep NODE_ | sort\n' });
  box.link('claude', box.path('fake/claude'));
  const env = { NODE_EXTRA_CA_CERTS: '/no/such.pem', NODE_OPTIONS: '--no-such-option --require ./gone.js' };
  for (const shim of [`${box.store}/shims/claude`, `${box.store}/shims/claude-wrapper`, `${repo}/dist/shims/claude`]) {
    const expected = Object.entries(env).map(([name, value]) => `${name}=${value}\n`);
    expect(await box.run(shim, ['x'], { env })).toMatchObject({ stdout: expected.join(''), stderr: '' });
  }
});
