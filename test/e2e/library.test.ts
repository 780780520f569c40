import { expect } from 'vitest';
import { instructions } from '../support/fixtures.js';
import { envOf, gateway, signedIn, test, throughSdk } from '../support/test.js';
import { repo } from '../support/tools.js';

const env = { ANTHROPIC_API_KEY: 'exported' };

test('the library gives what the commands give, without loading oclif', async ({ box }) => {
  await signedIn(box, 'work');
  await box.ccp('use work');
  const script = `import fs from 'node:fs';
    import { register } from 'node:module';
    register('data:text/javascript,import fs from "node:fs"; export const load = (url, c, next) => (fs.appendFileSync("loaded", url + "\\\\n"), next(url, c))');
    const ccp = await import('${repo}/dist/index.js');
    const created = await ccp.createProfile('copy', { from: 'work', share: ['login'] });
    const error = await ccp.launchEnvironment({ profile: 'wrok' }).catch(({ code, hint }) => ({ code, hint }));
    console.log(JSON.stringify({ created, error, current: ccp.currentProfile(), list: ccp.listProfiles(), env: await ccp.launchEnvironment() }));`;
  const result = JSON.parse((await box.ok('node', ['--input-type=module', '-e', script], { env })).stdout);
  expect(result).toEqual({
    created: await box.ccpJson('path copy'),
    error: { code: 'unknown_profile', hint: expect.stringContaining('ccp list') },
    current: { ...(await box.ccpJson('path work')), origin: 'ccprofile' },
    list: await box.ccpJson('list'),
    env: await envOf(box, [], { env }),
  });
  const loaded = box
    .read('project/loaded')
    .split('\n')
    .filter((url) => url.startsWith('file:'));
  expect(loaded.length).toBeGreaterThan(0);
  for (const url of loaded) expect(box.read(new URL(url).pathname)).not.toContain('oclif');
});

test('sdkOptions put a real SDK query in the profile, without the local source', async ({ box, api }) => {
  box.write(instructions('own'), await signedIn(box, 'work'));
  box.write({ 'CLAUDE.md': 'project-memory', 'CLAUDE.local.md': 'local-memory' }, 'project');
  expect(await throughSdk(box, { prompt: 'hello', ccp: { profile: 'work' } }, { env })).toBe('pong');
  expect(api.credentials()).toEqual(['token-work']);
  expect(api.requests.at(-1).raw.match(/(own|project|local)-memory/g)).toEqual(['own-memory', 'project-memory']);
});

test.for(['library', 'wrapper'])(
  "through the %s, the SDK keeps a profile's gateway, and bad settings stop it",
  async (route, { box, api }) => {
    const own = await gateway();
    const dir = await box.create('work');
    await box.ccp(['login', 'work', '--key-command', 'echo key', '--base-url', own.url]);
    await box.ccp('use work');
    await box.ccp('init bash');
    const ask = (settingSources) => {
      const wrapper = {
        pathToClaudeCodeExecutable: `${box.store}/shims/claude-wrapper`,
        settingSources,
        settings: { model: 'made-up-model' },
      };
      return throughSdk(
        box,
        { prompt: 'hello', ...(route === 'library' ? { ccp: { settingSources } } : wrapper) },
        { env },
      );
    };
    for (const sources of [['user'], []]) expect(await ask(sources)).toBe('pong');
    if (route === 'wrapper') expect(own.requests.at(-1).body.model).toBe('made-up-model');
    box.write({ 'settings.json': { ...box.json(dir, 'settings.json'), model: 5 } }, dir);
    await expect(ask(['user'])).rejects.toThrow(route === 'library' ? 'Expected string' : '125');
    expect([own.credentials(), own.requests.length, api.requests]).toEqual([['key'], 2, []]);
  },
);
