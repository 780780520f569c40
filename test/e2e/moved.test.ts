// A home or a store that was copied names the original everywhere.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { clearLogs, components, hook, hooksRun, login } from '../support/fixtures.js';
import {
  changeSettings,
  changeState,
  expectFailure,
  ODD_HOME,
  scale,
  signedIn,
  snapshot,
  test,
} from '../support/test.js';
import { folderOf, jsonLines, said, writeConversation } from '../support/transcripts.js';

async function furnish(box) {
  const work = await signedIn(box, 'work');
  box.write(
    { ...components('work'), 'hooks/start.sh': `#!/bin/sh\necho "$0 ${work}/data" >> "$HOME/hooks.log"\n` },
    work,
  );
  changeSettings(box, work, { hooks: hook(`${work}/hooks/start.sh`) });
  await box.create('acme', '--from', 'work', '--share', 'login,skills');
  box.write({ ...login('token-old'), 'settings.json': {} }, '.claude-old');
  for (const line of [
    'adopt old ~/.claude-old',
    'use acme --private',
    'use work --global',
    'statusline --install work',
    'create gone',
    'remove gone',
  ])
    await box.ccp(line);
  return work;
}

/** Returns a check that the original has stayed as it was. */
async function copyHome(box, name) {
  const [old, before] = [box.home, snapshot(box.home)];
  const home = path.join(box.root, name);
  await box.ok('cp', ['-a', old, home]);
  Object.assign(box, { home, project: `${home}/project`, store: `${home}/.local/share/ccp` });
  box.env.HOME = home;
  return () => expect(snapshot(old)).toEqual(before);
}

const mentionsOf = (dir, text) =>
  Object.entries(snapshot(dir)).flatMap(([name, content]) =>
    `${name} ${content}`.includes(text) && !/(^|\/)(cache|\.cache|backups\/\.claude)|\.tmp\./.test(name) ? [name] : [],
  );

test.for(['home2', ODD_HOME])('doctor --fix mends a home copied to %s, whole', async (name, { box, api, market }) => {
  await furnish(box);
  await box.ccp(`add-marketplace work ${market.url}`);
  await box.ccp('install-plugin work foo@market');
  await box.ccp('exec work -- claude -p old-words');
  await box.ccp(['config', 'work', 'env.DATA', box.path('data')]);
  await box.ccp('config work env.DATA --unset');
  box.write(
    {
      [`projects/${folderOf(box.project)}/memory/MEMORY.md`]: 'old-memory',
      'history.jsonl': jsonLines([{ project: box.project }]),
    },
    '.claude',
  );
  writeConversation(box, '.claude', box.project, [said('user', 'mine')], { daysAgo: 9 });
  changeState(box, '', { projects: { [box.project]: { hasTrustDialogAccepted: true } } });
  const old = box.home;
  const expectUntouched = await copyHome(box, name);

  for (const line of [
    'exec -- claude -p hi',
    'exec old -- claude -p hi',
    'config work model opus',
    'remove acme --purge --yes',
    'gc --older-than 0 --yes',
    'create new',
    'undo --yes',
  ])
    expectFailure(await box.tryCcp(line), line.startsWith('exec') ? 125 : 1, 'ccp doctor --fix');
  expect(await box.ccpJson('doctor')).toMatchObject({ findings: [{ code: 'moved_store' }] });
  const { findings } = await box.ccpJson('doctor --fix');
  expect(findings.filter(({ level }) => level === 'fault')).toEqual([]);
  clearLogs(box);
  expect(mentionsOf(box.home, `${old}/`)).toEqual([]);

  await box.ccp('exec work -- claude -p more --continue');
  expect(api.requests.at(-1).raw).toContain('old-words');
  expect(hooksRun(box)).toEqual(
    expect.arrayContaining([
      expect.stringContaining(`foo 1.0.0 ${box.store}`),
      expect.stringContaining(`start.sh ${box.store}`),
    ]),
  );
  await box.ccp('exec -- claude -p hi');
  expect(api.requests.at(-1)).toMatchObject({
    credentials: ['token-work'],
    raw: expect.stringContaining('work-skill'),
  });
  expect(await box.ccpJson('current')).toMatchObject({ name: 'acme', origin: 'private' });
  expect((await box.ccpJson('path old')).dir).toBe(box.path('.claude-old'));
  expect((await box.ccp('history default --here')).stdout).toContain('9d ago');
  expect(box.read('.claude/projects', folderOf(box.project), 'memory/MEMORY.md')).toBe('old-memory');
  await box.ccp('restore gone');
  await box.ccp('sync acme --yes');
  expectUntouched();
});

test.for(['noted', 'not noted, as by 0.1.0'])(
  'a copied store whose place is %s is mended alone',
  async (kind, { box, api }) => {
    await furnish(box);
    if (kind !== 'noted')
      box.write({ 'config.json': { ...box.json(box.store, 'config.json'), place: undefined } }, box.store);
    const [copy, before] = [`${box.root}/copy`, snapshot(box.home)];
    await box.ok('cp', ['-a', box.store, copy]);
    box.env.CCP_HOME = copy;
    for (const name of ['work', 'old'])
      expectFailure(await box.tryCcp(`config ${name} model opus`), 1, 'ccp doctor --fix');
    await box.tryCcp('doctor work --fix');
    await box.ccp('remove acme --purge --yes');
    expect([snapshot(box.home), mentionsOf(copy, `${box.store}/`)]).toEqual([before, []]);
    await box.ccp('exec work -- claude -p hi');
    expect([api.credentials(), hooksRun(box)]).toEqual([
      ['token-work'],
      [expect.stringMatching(`^${copy}/.* ${copy}/`)],
    ]);
  },
);

test('a store that is reached by another path has not moved', async ({ box }) => {
  await box.create('work');
  fs.renameSync(box.store, `${box.root}/disk`);
  fs.symlinkSync(`${box.root}/disk`, box.store);
  expect((await box.tryCcp('exec work -- true')).code).toBe(0);
});

test('mending that is killed can be run again, even for a copy inside the original', async ({ box }) => {
  const work = await furnish(box);
  writeConversation(box, work, box.project, [said('user', 'words')]);
  const home = box.path('new');
  await box.ok('cp', ['-a', box.home, `${box.root}/pristine`]);
  const mended = async (env) => {
    fs.rmSync(home, { recursive: true, force: true });
    await box.ok('cp', ['-a', `${box.root}/pristine`, home]);
    for (const more of env ? [env, {}] : [{}])
      await box.tryCcp('doctor default --fix', { cwd: home, env: { HOME: home, ...more } });
    const files = Object.entries(snapshot(`${home}/.local/share/ccp`));
    return Object.fromEntries(files.filter(([name]) => !/^(cache|scratch)|\.tmp\./.test(name)));
  };
  const whole = await mended();
  expect(whole['config.json']).toContain(home);
  const NODE_OPTIONS = `--require ${import.meta.dirname}/../support/crash-at.cjs`;
  for (let step = 9; step < 90; step += Math.ceil(19 / scale))
    expect(await mended({ NODE_OPTIONS, CRASH_AT: step }), `step ${step}`).toEqual(whole);
});

test("a copied home's shim refuses, and its worktrees keep their rule", async ({ box }) => {
  await box.create('acme');
  await box.ok('sh', [
    '-c',
    'ccp use acme --private; ccp init bash; git init -q; git commit -qm x --allow-empty; git worktree add ../tree',
  ]);
  const expectUntouched = await copyHome(box, 'home2');
  expectFailure(await box.run(`${box.store}/shims/claude`, ['-p', 'hi']), 125, 'ccp doctor --fix');
  await box.tryCcp('doctor acme --fix');
  expect(await box.ccpJson('current', { cwd: box.path('tree') })).toMatchObject({ name: 'acme' });
  expectUntouched();
});

test.for(['becomes a link', 'moves without its store'])(
  'a private rule holds when the home %s',
  async (how, { box }) => {
    if (how !== 'becomes a link') box.env.CCP_HOME = `${box.root}/store`;
    await box.create('acme');
    await box.ccp('use acme --private');
    fs.renameSync(box.home, `${box.root}/data`);
    if (how === 'becomes a link') fs.symlinkSync('data', box.home);
    else box.env.HOME = `${box.root}/data`;
    const there = { cwd: `${box.root}/data/project` };
    expect(await box.ccpJson('current', there)).toMatchObject({ name: 'acme' });
    await box.ccp('use --unset --private', there);
    expect(await box.ccpJson('use --list', there)).toEqual([]);
  },
);
