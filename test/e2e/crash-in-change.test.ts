// A kill or Ctrl-C at any step of a change leaves each entry old or new, and `undo` or the same command finishes the matter.
import fs from 'node:fs';
import fc from 'fast-check';
import { expect } from 'vitest';
import { keyOf } from '../../src/contents/entry.ts';
import { KINDS } from '../../src/contents/kinds/index.ts';
import { readFiles, readSetUp } from '../../src/contents/read.ts';
import { requireProfile } from '../../src/profile/profile.ts';
import { components, login } from '../support/fixtures.js';
import { changeSettings, changeState, scale, seed, test } from '../support/test.js';

const CRASH = `--require ${import.meta.dirname}/../support/crash-at.cjs`;
const KILLS_EACH = 4 * scale;

const COMMANDS = [
  'config a,b permissions.deny New --add',
  'apply a ../template --prune --yes',
  'install-plugin a bar@market',
  'update-plugins a',
  'remove-marketplace a market',
  'add-mcp a notes --replace -- new',
  'login a --key-command true',
  'share a skills --from b',
  'unshare a commands',
  'sync a --yes',
  'undo --yes',
];

async function populate(box, market, line) {
  const settings = { model: 'opus', permissions: { deny: ['Team'] } };
  box.write(
    {
      'ccp.json': { mcpServers: { team: { command: 'team' } } },
      'CLAUDE.md': 'team',
      'rules/t.md': 't',
      'settings.json': settings,
    },
    'template',
  );
  for (const name of ['b', 'a']) {
    const dir = await box.create(name, ...(name === 'a' ? ['--from', 'b', '--share', 'commands', '--follow'] : []));
    const { [`commands/${name}-command.md`]: command, ...rest } = components(name);
    box.write({ ...rest, ...login(name), 'CLAUDE.md': name, ...(name === 'b' && { 'commands/b.md': command }) }, dir);
    changeSettings(box, dir, { model: 'haiku', permissions: { deny: ['Mine'] } });
    changeState(box, dir, { mcpServers: { notes: { command: 'old' } } });
  }
  if (line.startsWith('sync')) {
    await box.ccp('sync a --ours --yes');
    await box.ccp(`add-marketplace b ${market.url}`);
    await box.ccp('install-plugin b foo@market');
    await box.ccp('config b env.NEW 1');
    box.write({ 'rules/new.md': 'new' }, (await box.ccpJson('path b')).dir);
  } else if (!/^(config|login|(un)?share|add-mcp)/.test(line)) {
    await box.ccp(`add-marketplace a ${market.url}`);
    await box.ccp('install-plugin a foo@market');
    await market.publish('2.0.0');
  }
  fs.rmSync(`${box.store}/backups`, { recursive: true, force: true });
  if (line.startsWith('undo')) await box.ccp('apply a ../template --prune --yes');
}

/** Each entry of both profiles, as text. */
function entriesNow(context) {
  const ofProfile = (profile) =>
    [
      ...readFiles(context, profile),
      ...readSetUp(context, profile),
      ...KINDS['sign-in'].read(context, profile),
      ...KINDS.link.read(context, profile, profile.name === 'a' ? ['skills', 'commands'] : []),
    ].map((entry) => [
      `${profile.name} ${keyOf(entry)}`,
      JSON.stringify(entry.kind === 'file' ? entry.value : KINDS[entry.kind].show(entry)),
    ]);
  return Object.fromEntries(['a', 'b'].flatMap((name) => ofProfile(requireProfile(context, name))));
}

test.for(COMMANDS)('`%s`', async (line, { box, context, market }) => {
  await populate(box, market, line);
  const pristine = `${box.root}/pristine`;
  const copy = (from, to) => fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true });
  copy(box.home, pristine);
  const old = entriesNow(context);
  await box.ccp(line, { env: { NODE_OPTIONS: CRASH, CRASH_COUNT_FILE: `${box.root}/steps` } });
  const fresh = entriesNow(context);
  expect(fresh).not.toEqual(old);

  const steps = fc.noBias(fc.integer({ min: 1, max: Number(box.read(box.root, 'steps')) }));
  for (const [round, step] of fc.sample(steps, { seed, numRuns: KILLS_EACH }).entries()) {
    fs.rmSync(box.home, { recursive: true, maxRetries: 5 });
    copy(pristine, box.home);
    const signal = round % 3 === 2 ? 'SIGINT' : 'SIGKILL';
    await box.tryCcp(line, { env: { NODE_OPTIONS: CRASH, CRASH_AT: step, CRASH_SIGNAL: signal } });

    const [now, where] = [entriesNow(context), `${signal} at step ${step}`];
    const neither = Object.keys({ ...old, ...fresh, ...now }).filter(
      (key) => ![old[key], fresh[key]].includes(now[key]),
    );
    // No call swaps a folder for a link. And settings name a plugin just before its registry does, as Claude allows.
    const isBetween = (key) =>
      line.includes('share')
        ? !now[key] || key.includes('link')
        : /^(undo|sync)/.test(line) && /setting (enabledPlugins|extraKnown)/.test(key);
    expect(
      neither.filter((key) => !isBetween(key)),
      where,
    ).toEqual([]);
    const goesBack = round % 2 === 0 && !line.startsWith('undo');
    await box.ccp(goesBack ? 'undo --yes' : line);
    expect(entriesNow(context), `${where}, then ${goesBack ? 'undo' : 'again'}`).toEqual(goesBack ? old : fresh);
  }
});
