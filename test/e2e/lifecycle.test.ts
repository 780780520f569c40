import fs from 'node:fs';
import { describe, expect } from 'vitest';
import { components, login, writeMarketplace } from '../support/fixtures.js';
import { callTool, startAnthropic } from '../support/mock-api.js';
import {
  backdate,
  closing,
  expectFailure,
  inTerminal,
  requestOf,
  runningClaude,
  signedIn,
  profileFiles,
  snapshot,
  test,
  untilPrinted,
} from '../support/test.js';

const names = async (box, flags = '') => (await box.ccpJson(`list ${flags}`)).map(({ name }) => name);

describe('remove and restore', () => {
  test('bring back the newest of a name whole, unless the name is taken', async ({ box, api }) => {
    await box.create('work');
    await box.ccp('remove work');
    const dir = await signedIn(box, 'work');
    const before = snapshot(dir);
    await box.ccp('use work');
    await box.ccp('rm work');
    expect([await names(box), await names(box, '--trash')]).toEqual([['default'], ['work', 'work']]);
    expectFailure(await box.tryCcp('exec'), 125, '.ccprofile', 'was removed', 'ccp restore work');

    await box.ccp('restore WORK');
    expect(snapshot(dir)).toEqual(before);
    expect((await requestOf(box, api, [])).credentials).toEqual(['token-work']);
    expectFailure(await box.tryCcp('restore work'), 1, 'already', 'ccp rename');
  });

  test('a removed global choice is a refusal, even when its name is used again', async ({ box }) => {
    await box.create('work');
    await box.ccp('use work --global');
    expect((await box.ccp('remove work')).stderr).toContain('global choice');
    await box.create('work');
    expectFailure(await box.tryCcp('exec -- true'), 125, 'global choice', 'was removed');
  });

  test('refuse default, a running profile and one that is shared from, and then remove none', async ({ box }) => {
    for (const name of ['idle', 'busy', 'owner']) await box.create(name);
    await box.create('borrower', '--from', 'owner', '--share', 'skills');
    const claude = await runningClaude(box, 'busy');
    expect((await box.ccpJson('list')).filter(({ running }) => running).map(({ name }) => name)).toEqual(['busy']);
    expectFailure(await box.tryCcp('remove idle busy'), 1, 'Claude is running in busy');
    expectFailure(await box.tryCcp('remove idle owner'), 1, 'borrower', 'ccp unshare borrower skills');
    expectFailure(await box.tryCcp('remove default'), 2);
    await claude.stop();
    await box.ccp('remove idle busy owner borrower');
    expect(await names(box)).toEqual(['default']);
    expectFailure(await box.tryCcp('restore borrower'), 1, 'ccp restore owner');
  });

  test('--purge needs a yes', async ({ box }) => {
    const dir = await box.create('work');
    expectFailure(await box.tryCcp('remove work --purge'), 1, '--yes');
    for (const [answer, remains] of [
      ['\r', true],
      ['y', false],
    ]) {
      const terminal = inTerminal(box, 'ccp remove work --purge');
      await untilPrinted(terminal, 'for good');
      terminal.stdin.write(answer);
      await terminal.done;
      expect(box.exists(dir)).toBe(remains);
    }
    expect(profileFiles(box)).toEqual([]);
  });
});

test('after a rename, each profile keeps its own plugins and login', async ({ box, api }) => {
  await signedIn(box, 'work');
  await box.ccp(['add-marketplace', 'work', writeMarketplace(box, 'market', ['foo'])]);
  await box.ccp('install-plugin work foo@market');
  await box.ccp('use work --global');
  await box.ccp('use work');
  await box.ccp('rename work acme');
  expectFailure(await box.tryCcp('exec'), 125, '.ccprofile', 'renamed to acme');
  box.write(login('token-new'), await box.create('work'));
  expectFailure(await box.tryCcp('rename work ACME'), 1, 'already');

  const [old, fresh] = [await requestOf(box, api, [], [], { cwd: box.root }), await requestOf(box, api, ['work'])];
  expect([old.credentials, old.raw.includes('foo-skill')]).toEqual([['token-work'], true]);
  expect([fresh.credentials, fresh.raw.includes('foo-skill')]).toEqual([['token-new'], false]);
  await box.ccp('rename acme Acme');
  expect(await names(box)).toEqual(['default', 'Acme', 'work']);
});

describe('adopt', () => {
  test('takes a directory as it is and as it is spelled, and removing only forgets it', async ({ box, api }) => {
    box.write({ ...login('token-mine'), '.claude.json': {}, 'cache/x': '' }, '.claude-work');
    const dir = `${box.path('.claude-work')}/`;
    const before = snapshot(dir);
    for (const command of ['', 'doctor'])
      expect((await box.ccp(command)).stdout).toContain('ccp adopt work ~/.claude-work');
    await box.ccp(['adopt', 'work', dir]);
    await box.ccp('gc --yes --unused 0');
    expect((await box.ccp('exec work -- printenv CLAUDE_CONFIG_DIR')).stdout).toBe(`${dir}\n`);
    await box.ccp('remove work --purge --yes');
    expect(snapshot(dir)).toEqual(before);

    await box.ccp('adopt job ~/.claude-work');
    await box.ccp('rename job work');
    const env = { CLAUDE_CONFIG_DIR: dir, ANTHROPIC_API_KEY: 'exported' };
    expect((await requestOf(box, api, [], [], { env })).credentials).toEqual(['token-mine']);
  });

  test("refuses default's directory, one that is taken, and one that is no config directory", async ({ box }) => {
    box.write({ '.claude/settings.json': {}, 'project/main.c': '' });
    const dir = await box.create('work');
    fs.symlinkSync(dir, box.path('link'));
    expectFailure(await box.tryCcp('adopt mine ~/.claude'), 1, 'directory of default');
    for (const name of ['mine', 'default']) expectFailure(await box.tryCcp(`adopt ${name} ~/link`), 1, 'profile work');
    expectFailure(await box.tryCcp('adopt mine .'), 1, 'not a Claude config directory');
    await box.ccp('remove work');
    expectFailure(await box.tryCcp(['adopt', 'mine', dir]), 1, 'ccp restore work');
  });
});

describe('share', () => {
  test('links, sets aside what was there, and unshares into an independent copy', async ({ box, api }) => {
    const owner = await box.create('owner');
    const dir = await signedIn(box, 'work');
    box.write(
      { ...components('shared'), 'CLAUDE.md': 'shared-memory', 'skills/s/run.md': `${owner}/skills/s/x.sh` },
      owner,
    );
    box.write(components('own'), dir);
    const { setAside } = await box.ccpJson('share work skills,claude.md --from owner');
    expect(box.exists(setAside, 'skills/own-skill/SKILL.md')).toBe(true);
    expect(await box.ccpJson('share work skills --from owner')).not.toHaveProperty('setAside');
    expectFailure(await box.tryCcp('share owner skills --from work'), 1, 'already');
    box.write({ 'CLAUDE.md': 'changed-memory' }, owner);

    const expectLoaded = async () => {
      const { raw } = await requestOf(box, api, ['work']);
      for (const marker of ['shared-skill', 'changed-memory', 'own-agent']) expect(raw).toContain(marker);
    };
    await expectLoaded();
    await box.ccp('unshare work skills CLAUDE.md');
    await box.ccp('remove owner --purge --yes');
    await expectLoaded();
    expect(box.read(dir, 'skills/s/run.md')).toBe(`${dir}/skills/s/x.sh`);
  });

  test.for([
    ['plugins', 'install-plugin all'],
    ['settings.json', 'ccp apply'],
    ['history', 'ccp resume'],
    ['skils', 'Did you mean skills?'],
  ])('refuses %s', async ([part, pointer], { box }) => {
    await box.create('work');
    expectFailure(await box.tryCcp(`share work ${part} --from default`), 2, pointer);
  });
});

describe('resume', () => {
  test('carries the latest conversation over, leaves the first profile as it was, and outlives it', async ({ box }) => {
    const api = await closing(startAnthropic(box, { reply: callTool('Bash', { command: 'seq 100000' }) }));
    const first = await signedIn(box, 'first');
    const second = await box.create('second');
    await box.ccp(['login', 'second', '--key-command', 'echo key-second']);
    const ask = (text) => box.ccp(`exec first -- claude -p ${text} --output-format json --allowedTools Bash`);
    const { session_id: olderId } = JSON.parse((await ask('older-words')).stdout);
    await ask('latest-words');
    const before = snapshot(first);

    await box.ccp('resume second --from first -- -p more');
    expect(api.requests.at(-1)).toMatchObject({
      credentials: expect.arrayContaining(['key-second']),
      raw: expect.stringContaining('latest-words'),
    });
    expect(api.requests.at(-1).raw).not.toContain(`${first}/projects`);
    await box.ccp(`resume second --from first --id ${olderId.slice(0, 8)} -- -p more`);
    expect(snapshot(first)).toEqual(before);

    await box.ccp('remove first --purge --yes');
    await box.ccp('exec second -- claude -p again --continue');
    const { raw } = api.requests.at(-1);
    expect(raw).toContain('older-words');
    const [toolResult] = raw.match(new RegExp(`${second}/projects/[\\w/-]+/tool-results/[\\w.-]+`));
    expect(box.read(toolResult)).toContain('100000');
  });

  test('says so when there is none', async ({ box }) => {
    await box.create('work');
    expectFailure(await box.tryCcp('resume work --from default'), 1, 'no conversation');
  });
});

test.for([
  ['another container', (domain) => `linux:${/^linux:(\w*):/.exec(domain)?.[1] ?? ''}:pid:[1]`],
  ['another machine', (domain) => `linux:0123:pid:${/\[\d+\]/.exec(domain)?.[0] ?? '[1]'}`],
])('a profile is not deleted under a Claude in %s that has been idle for days', async ([, elsewhere], { box }) => {
  const dir = await box.create('work');
  const claude = await runningClaude(box, 'work');
  const marker = box.json(
    dir,
    'sessions',
    fs.readdirSync(`${dir}/sessions`).find((name) => name.endsWith('.json')),
  );
  expectFailure(await box.tryCcp('remove work'), 1, `Claude is running in work (process ${marker.pid})`);
  await claude.stop();
  const leaveMarker = () => {
    box.write({ [`sessions/${marker.pid}.json`]: { ...marker, pidDomain: elsewhere(marker.pidDomain) } }, dir);
    backdate(`${dir}/sessions/${marker.pid}.json`, 9);
  };

  leaveMarker();
  const refused = await box.tryCcp('remove work --purge --yes');
  expectFailure(refused, 1, 'another container or on another machine');
  await box.ok('sh', ['-c', /Once it has ended: (.*)/.exec(refused.stderr)[1]]);
  await box.ccp('remove work');
  leaveMarker();
  expectFailure(await box.tryCcp('remove work --purge --yes'), 1, 'may be running');
  await box.ccp('gc --older-than 0 --yes');
  expect(box.exists(dir)).toBe(true);
});

test('the same purge twice does not take an earlier profile of that name', async ({ box }) => {
  const earlier = await box.create('work');
  await box.ccp('remove work');
  const later = await box.create('work');
  await box.ccp('remove work --purge --yes');
  expectFailure(await box.tryCcp('remove work --purge --yes'), 1, 'ccp restore work');
  expect([box.exists(earlier), box.exists(later)]).toEqual([true, false]);
  await box.ccp('restore work');
  await box.ccp('remove work --purge --yes');
  expect(box.exists(earlier)).toBe(false);
});
