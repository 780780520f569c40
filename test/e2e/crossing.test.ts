// The ways that need tmux are in test/programs/panes.test.ts.
import { expect } from 'vitest';
import { cross } from '../support/crossing.js';
import { stopServiceAtEnd, throughSdk, untilAsked } from '../support/test.js';

function byShell(line, cwd = 'project') {
  return async ({ box, env, expected }) => {
    const { stdout, stderr } = await box.run('bash', ['-c', line], { env, cwd: box.path(cwd) });
    expect(stdout, stderr).toContain(expected.isSignedOut ? 'Not logged in' : 'pong');
  };
}

function inBackground(args) {
  return async ({ box, dir, env, apis, expected }) => {
    stopServiceAtEnd(box, dir);
    const { stdout } = await box.ccp(`exec work -- claude --bg job-prompt ${args}`, { env });
    if (!expected.isSignedOut) return untilAsked(apis, 'job-prompt');
    const logs = async () => (await box.claude(dir, ['logs', /· (\w+)/.exec(stdout)[1]])).stdout;
    await expect.poll(logs).toMatch(/Not.+logged.+in/);
  };
}

cross({
  exec: byShell('ccp exec work -- claude -p hello'),
  'the shim': byShell('ccp use work && eval "$(ccp init bash)" && claude -p hello'),
  // By the real path, so that the environment alone has to be right.
  env: byShell('real=$(which claude); eval "$(ccp env work)" && "$real" -p hello'),
  'the library': async ({ box, env, expected }) => {
    const answer = await throughSdk(box, { ccp: { profile: 'work' }, prompt: 'hello' }, { env }).catch(String);
    expect(answer).toContain(expected.isSignedOut ? 'Not logged in' : 'pong');
  },
  '--temp': byShell('ccp exec work --temp -- claude -p hello'),
  'a launch without the user source': byShell('ccp exec work -- claude -p hello --setting-sources project'),
  'a launch in the home directory': byShell('ccp exec work -- claude -p hello', '.'),
  'a background job': inBackground(''),
});
