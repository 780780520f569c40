// A command that ccp suggests has to work when it is pasted.
import fs from 'node:fs';
import { expect } from 'vitest';
import { account, consoleLogin, login, server, writeMarketplace } from '../support/fixtures.js';
import { changeSettings, changeState, signedIn, test } from '../support/test.js';
import { repo } from '../support/tools.js';

const link = (box, dir, name, target) => (
  fs.rmSync(`${dir}/${name}`, { force: true }),
  fs.symlinkSync(box.path(target), `${dir}/${name}`)
);

/** What is wrong, and the command that then complains. The last command that it suggests has to end the complaint. */
const TROUBLES = {
  'a removed profile': [(box) => box.ccp('remove work'), 'exec work -- true'],
  'a missing profile': [() => {}, 'exec nothing-like-it -- true'],
  'a renamed profile': [async (box) => (await box.ccp('use work'), box.ccp('rename work job')), 'exec -- true'],
  "a team's profile": [
    (box) => box.write({ '.ccprofile': 'team', '.ccp/ccp.json': {} }, 'project'),
    'exec -- true',
    ' --yes',
  ],
  'a changed account': [
    async (box, dir) => {
      changeState(box, dir, { oauthAccount: account('ann') });
      await box.ccp('exec work -- true');
      changeState(box, dir, { oauthAccount: account('bob') });
    },
    'exec work -- true',
  ],
  'an owner that is shared from': [(box) => box.create('api', '--from', 'work', '--share', 'login'), 'remove work'],
  "a borrower's login": [
    (box) => box.create('api', '--from', 'work', '--share', 'login'),
    'login api --key-command true',
  ],
  'an owner in the trash': [
    async (box) => (await box.create('api', '--from', 'work', '--share', 'login'), box.ccp('remove api work')),
    'restore api',
  ],
  'settings that are a link to dotfiles': [
    (box, dir) => (box.write({ "it's/settings.json": {} }), link(box, dir, 'settings.json', "it's/settings.json")),
    'login work --key-command true',
  ],
  "settings that are a link to default's": [
    (box, dir) => (
      box.write({ '.claude/settings.json': {} }),
      link(box, dir, 'settings.json', '.claude/settings.json')
    ),
    'config work model opus',
  ],
  'a lock that no longer fits': [
    async (box) => {
      box.write({ 'a team/ccp.json': {} });
      await box.ccp(['lock', '../a team']);
      writeMarketplace(box, 'a team/market', ['foo']);
      box.write({ 'a team/ccp.json': { marketplaces: { market: './market' }, plugins: { 'foo@market': {} } } });
    },
    ['apply', 'work', '../a team', '--yes'],
  ],
  'a plugin that is new': [
    async (box) => {
      await box.ccp(['add-marketplace', 'work', writeMarketplace(box, 'market', ['foo'])]);
      changeSettings(box, (await box.ccpJson('path work')).dir, { enabledPlugins: { 'foo@market': true } });
    },
    'doctor work',
  ],
  'servers where Claude ignores them': [
    (box, dir) => box.write({ 'mcp.json': { mcpServers: { a: server('a') } } }, dir),
    'doctor work',
  ],
  'a server that is gone': [(box) => box.ccp('add-mcp work a -- no-such-program'), 'doctor work'],
  'a copied login': [async (box) => box.write(login('token-work'), await box.create('zed')), 'doctor'],
  'loose permissions': [(box, dir) => fs.chmodSync(dir, 0o755), 'doctor work'],
  'a Console folder elsewhere': [
    (box, dir) => (
      box.write(consoleLogin('x'), 'other'),
      changeSettings(box, dir, { env: { ANTHROPIC_CONFIG_DIR: box.path('other') } })
    ),
    'doctor work',
  ],
  'a directory that is gone': [(box, dir) => fs.rmSync(dir, { recursive: true }), 'doctor'],
  'a share that is gone': [
    async (box, dir) => {
      box.write({ 'skills/a/SKILL.md': '' }, dir);
      await box.create('api', '--from', 'work', '--share', 'skills', '--no-follow');
      fs.rmSync(`${dir}/skills`, { recursive: true });
    },
    'doctor api',
  ],
};

test.for(Object.keys(TROUBLES))('%s', async (name, { box }) => {
  const [cause, line, answer = ''] = TROUBLES[name];
  await box.ccp('init bash');
  box.env.PATH = `${box.store}/shims:${box.bin}`;
  await cause(box, await signedIn(box, 'work'));
  const { code, stdout, stderr } = await box.tryCcp(line);
  expect(code).not.toBe(0);
  const suggested = [...`${stdout}${stderr}`.matchAll(/^(?:(?!ccp:).*: | +)((?:ccp|cp|chmod) .*)$/gm)].at(-1);
  await box.ok('sh', ['-c', suggested[1] + answer]);
  await box.ccp(line);
});

test('every command and flag that the source or the manual names exists', ({ box }) => {
  const { commands } = box.json(repo, '.oclif.manifest.json');
  const files = ['src', 'docs'].flatMap((top) =>
    fs.readdirSync(`${repo}/${top}`, { recursive: true }).map((name) => `${top}/${name}`),
  );
  const unknown = files
    .filter((file) => /\.(ts|md)$/.test(file))
    .flatMap((file) => [
      ...box.read(repo, file).matchAll(/(?:: |[`'"(]|^)ccp ([a-z-]+)((?: (?:\$\{[^}]*\}|[^\s`'",;\\|#)]+))*)/gm),
    ])
    .flatMap(([whole, id, rest]) => {
      const flags = rest.split(/ (?:--|claude|ccp)(?: |$)/)[0].match(/(?<= --)[a-z-]+/g) ?? [];
      const isKnown = (flag) =>
        flag === 'help' || [flag, flag.replace(/^no-/, '')].some((name) => commands[id]?.flags[name]);
      return flags.every(isKnown) ? [] : [whole];
    });
  expect(unknown).toEqual([]);
});
