// What containers do: a user with no name, a store that is mounted read-only, and another HOME.
import fs from 'node:fs';
import { expect } from 'vitest';
import { hook, hooksRun } from '../support/fixtures.js';
import { changeSettings, expectFailure, signedIn, snapshot, test } from '../support/test.js';
import { program } from '../support/tools.js';

const asNobody = (box, line) =>
  box.run(program('unshare'), ['--map-user=54321', '--map-group=54321', 'sh', '-c', line]);

function readOnly(box, line) {
  box.link('mount', program('mount'));
  const mount = 'mount --bind "$0" "$0" && mount -o remount,ro,bind "$0"';
  return box.run(program('unshare'), ['--map-root-user', '--mount', 'sh', '-ec', `${mount}\n${line}`, box.store]);
}

test('a user with no passwd entry and no SHELL can do everything', async ({ box }) => {
  const line =
    'ccp --help && ccp create work && ccp list && ccp init bash && ccp exec work -- printenv CCP_PROFILE SHELL';
  expect(await asNobody(box, line)).toMatchObject({ stderr: '', stdout: expect.stringMatching(/\nwork\n$/) });
});

test('with a read-only store, throwaways and alarms use the temporary folder', async ({ box, api, market }) => {
  changeSettings(box, await signedIn(box, 'work'), { model: 'haiku' });
  box.write({ 'team/ccp.json': { marketplaces: { market: market.url }, plugins: { 'foo@market': {} } } }, 'project');
  await box.ccp('lock team');
  fs.rmSync(`${box.store}/cache`, { recursive: true, force: true });
  const before = snapshot(box.store);
  const watched = `ccp exec work --temp --token-ceiling 1 --on-breach 'echo alarm' -- -p hi --output-format json > /dev/null`;
  const { code, stdout, stderr } = await readOnly(
    box,
    `${watched}; ${watched}
    ccp exec work --temp -- ccp exec -- printenv CLAUDE_CONFIG_DIR
    ccp exec work --template ./team --yes -- -p hi; ccp exec work --template lean -- -p hi`,
  );
  expect([code, stderr.match(/alarm/g)], stderr).toEqual([0, ['alarm']]);
  expect(stdout).toMatch(new RegExp(`^${box.env.TMPDIR}/ccp-.*/dirs/temp-\\w+\npong\npong\n$`));
  expect([api.credentials(), hooksRun(box).length, snapshot(box.store)]).toEqual([['token-work'], 1, before]);
  const standIn = stdout.split('/dirs/')[0];
  expect(fs.readdirSync(`${standIn}/dirs`)).toEqual([]);

  fs.chmodSync(standIn, 0o777);
  expectFailure(await readOnly(box, 'ccp exec work --temp -- true'), 125, 'not a private folder');
});

test("under another HOME, a launch is refused rather than run without a hook's script", async ({ box }) => {
  box.write(
    { 'hooks/guard.sh': '#!/bin/sh\n', 'settings.json': { hooks: hook('"$HOME"/.claude/hooks/guard.sh') } },
    '.claude',
  );
  await box.create('work', '--from', 'default');
  await box.create('plain');
  const env = { HOME: box.env.TMPDIR, CCP_HOME: box.store };
  for (const line of ['exec work -- -p hi', 'exec work --temp -- -p hi'])
    expectFailure(await box.tryCcp(line, { env }), 125, 'guard.sh', `Set HOME=${box.home}`);
  await box.ccp('exec plain --temp -- true', { env });
});
