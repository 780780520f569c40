// Following sources, and jobs from a locked template.
import fs from 'node:fs';
import { program } from '../test/support/tools.js';
import { race, runSync } from './measure.js';
import { writeConfiguration } from './set-ups.js';

const NODE = 'node -e 0';

/** Ten profiles that follow one of 1,000 files. */
async function* manyProfiles({ box, stub }) {
  const names = Array.from({ length: 10 }, (_, n) => `f${n}`);
  const base = await box.create('base', '--from', 'default', '--no-follow');
  writeConfiguration(box, 1000, base);
  for (const name of names) await box.create(name, '--from', 'base', '--follow');
  const [node, idle] = await race(box, 15, [NODE, `ccp sync ${names}`]);
  yield ['sync of 10 profiles of 1,000 files, nothing to do', idle, NODE, node, '≤ 10'];
  const before = () => box.write({ 'skills/skill-1/SKILL.md': String(Math.random()) }, base);
  const [node2, edited] = await race(box, 5, [NODE, `ccp sync ${names} --yes`], { before });
  yield ['the same, with one file edited', edited, NODE, node2];

  await box.ccp('sync f0 --auto');
  // In one terminal, so that opening it is no part of either time.
  const lines = [
    ['node', '-e', '0'],
    ['ccp', 'exec', 'f0'],
  ];
  box.write({
    'at-terminal.mjs': `import { spawnSync } from 'node:child_process';
    const time = ([command, ...args], began = performance.now()) => (spawnSync(command, args, { stdio: 'inherit' }), performance.now() - began);
    const rounds = Array.from({ length: 41 }, () => ${JSON.stringify(lines)}.map((line) => time(line)));
    console.log(JSON.stringify([0, 1].map((at) => rounds.map((round) => round[at]).sort((a, b) => a - b)[20])));`,
  });
  const { stdout } = runSync(box, [program('script'), '-qec', 'node ~/at-terminal.mjs', '/dev/null'], {
    ...stub,
    SHELL: '/bin/sh',
  });
  const [node3, launch] = JSON.parse(stdout);
  yield ['a launch with --auto, 1,000 files, nothing to do', launch, NODE, node3, '≤ 2.5'];
  await box.ccp(`remove ${names.join(' ')} base --purge --yes`);
}

async function* manyFiles({ box }) {
  await box.ccp('export work team');
  const dir = await box.create('follower', '--from', 'default');
  const rsync = [program('rsync'), '-a', box.path('.claude/skills'), box.path('rsynced')];
  const [plain, idle] = await race(box, 5, [rsync, 'ccp sync follower']);
  yield ['sync, nothing to do', idle, 'rsync -a', plain, '≤ 2.5'];
  const before = () => box.write({ '.claude/rules/edited.md': String(Math.random()) });
  const [plain2, edited] = await race(box, 3, [rsync, 'ccp sync follower --yes'], { before });
  yield ['sync, with one file edited', edited, 'rsync -a', plain2];
  await box.ccp('apply follower team --yes');
  const [plain3, applied] = await race(box, 5, [rsync, 'ccp apply follower team']);
  yield ['apply, nothing to do', applied, 'rsync -a', plain3, '≤ 2.5'];
  await box.ccp('remove follower --purge --yes');
  for (const left of [dir, box.path('rsynced')]) fs.rmSync(left, { recursive: true, force: true });
}

export const sync = (home, { size }) => (size === 'small' ? manyProfiles(home) : manyFiles(home));

export async function* fleet({ box, market, pluginIds }, { size }) {
  if (size !== 'small') return;
  // Each plugin gets a repository of its own.
  const git = `${box.root}/git`;
  const listed = pluginIds
    .map((id) => id.split('@')[0])
    .map((name) => ({ name, source: { source: 'url', url: market.url.replace('tools', name) } }));
  box.write(
    { 'fleet/.claude-plugin/marketplace.json': { name: 'market', owner: { name: 'ccp' }, plugins: listed } },
    git,
  );
  for (const { name } of listed) fs.cpSync(`${git}/tools/plugins/${name}`, `${git}/${name}`, { recursive: true });
  for (const { name } of [...listed, { name: 'fleet' }])
    await box.ok('sh', ['-c', 'git init -q -b main && git add . && git commit -qm release --allow-empty'], {
      cwd: `${git}/${name}`,
    });
  const url = market.url.replace('tools', 'fleet');
  const plugins = Object.fromEntries(pluginIds.map((id) => [id, {}]));
  box.write({ 'project/fleet/ccp.json': { marketplaces: { market: url }, plugins } });
  await box.ccp('lock fleet');
  const scratch = box.path('scratch');
  const native = async () => {
    await box.claude(scratch, `plugin marketplace add ${url}`);
    for (const id of pluginIds) await box.claude(scratch, `plugin install ${id}`);
  };
  const before = () => fs.rmSync(scratch, { recursive: true, force: true });
  const [ours, installs] = await race(box, 7, [() => box.ccp('exec --template fleet --yes -- true'), native], {
    before,
  });
  yield ['a later exec --template, 10 git plugins', ours, 'native installs', installs, '≥ 12'];
}
