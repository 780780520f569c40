import fs from 'node:fs';
import { describe, expect } from 'vitest';
import { hook, login } from '../support/fixtures.js';
import { expectFailure, inTerminal, snapshot, test, untilPrinted } from '../support/test.js';

const MADE_UP_KEY = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
const OTHER_KEY = MADE_UP_KEY.replace('a1B2', 'z9Y8');
const exported = (box) =>
  Object.keys(snapshot(box.path('project/out')))
    .filter((name) => !name.startsWith('ccp.'))
    .sort();

test.for([
  ['skills/s/notes.md', `Use ${MADE_UP_KEY}`],
  ['scripts/a.ps1', Buffer.from(`\ufeff$key = "${MADE_UP_KEY}"`, 'utf16le')],
  ['scripts/a.sh', 'curl -H "X: the-servers-token"'],
  ['scripts/b.sh', 'echo the-logins-token'],
  ['settings.json', { hooks: hook(`curl -H "Authorization: Bearer ${MADE_UP_KEY}"`) }],
])('stops at a key in %s', async ([name, content], { box }) => {
  box.write({
    [`.claude/${name}`]: content,
    '.claude.json': { mcpServers: { a: { command: 'a', env: { TOKEN: 'the-servers-token' } } } },
  });
  box.write(login('the-logins-token'), '.claude');
  const result = await box.tryCcp('export default out');
  expectFailure(result, 1, name);
  expect([result.stderr.includes(MADE_UP_KEY), box.exists('project/out')]).toEqual([false, false]);
});

test('leaves out passwords in URLs, rules and files that are known to hold them', async ({ box }) => {
  const env = {
    HOOK: 'https://example.com/hooks/1/a1B2c3D4e5F6g7H8i9J0k1SECRET',
    API: 'https://example.com?api_key=SECRET',
    DOCS: 'https://example.com/docs',
  };
  const allow = ['Bash(PGPASSWORD=SECRET psql:*)', 'Bash(curl -u me:SECRET *)', 'Bash(npm test:*)'];
  const servers = { mcpServers: { db: { command: 'db', env: { A: 'SECRET-1' } } } };
  box.write(
    { 'settings.json': { env, permissions: { allow } }, 'mcp.json': servers, 'skills/a/credentials.json': 'SECRET' },
    '.claude',
  );
  await box.ccp('export default out');
  expect(JSON.stringify(snapshot(box.path('project/out')))).not.toContain('SECRET');
  expect(box.json('project/out/settings.json')).toEqual({
    env: { DOCS: env.DOCS },
    permissions: { allow: allow.slice(2) },
  });
});

test('is refused inside the profile', async ({ box }) => {
  box.write({ '.claude/CLAUDE.md': '' });
  expectFailure(await box.tryCcp('export default ~/.claude/out'), 1, 'overlaps');
});

test('overwrites only a template, keeping its repository and a backup', async ({ box }) => {
  box.write({ '.claude/CLAUDE.md': 'new', 'project/mine/Makefile': '', 'project/mine/rules/notes.md': 'mine' });
  expectFailure(await box.tryCcp('export default mine'), 1, 'not a template');
  box.write({ 'ccp.json': { description: 'Ours' }, '.git/HEAD': 'x', 'README.md': 'x' }, 'project/mine');
  const { backup } = await box.ccpJson('export default mine');
  expect(Object.keys(snapshot(box.path('project/mine'))).sort()).toEqual([
    '.git/HEAD',
    'CLAUDE.md',
    'Makefile',
    'README.md',
    'ccp.json',
    'ccp.lock.json',
    'ccp.schema.json',
  ]);
  expect([box.json('project/mine/ccp.json').description, box.read(backup, 'rules/notes.md')]).toEqual(['Ours', 'mine']);
});

describe('suspects', () => {
  const suspectsOf = async (box, flags = '') => (await box.ccpJson(`export default out ${flags}`)).error?.suspects;

  test('are all listed, and nothing is written until each is settled', async ({ box }) => {
    const hooks = { ...hook('say done', 'Stop'), ...hook(`curl -u me:Gl4cier-fjord https://example.com`) };
    box.write(
      { 'settings.json': { hooks }, 'skills/a/SKILL.md': `# A\n\n${MADE_UP_KEY}\n`, 'hooks/n.sh': `use ${OTHER_KEY}` },
      '.claude',
    );
    box.write({
      '.claude.json': {
        mcpServers: {
          a: { type: 'http', url: 'https://a.example', headersHelper: 'curl -u a:Gl4cier-pine x' },
          b: { command: 'b' },
        },
      },
    });
    const lineOf = (file) =>
      box
        .read(file)
        .split('\n')
        .findIndex((line) => line.includes('Gl4cier')) + 1;
    expect(await suspectsOf(box)).toEqual([
      { path: 'settings.json', line: lineOf('.claude/settings.json') },
      { path: '.claude.json', line: lineOf('.claude.json') },
      { path: 'hooks/n.sh', line: 1 },
      { path: 'skills/a/SKILL.md', line: 3 },
    ]);
    const result = await box.tryCcp('export default out --allow skills');
    expectFailure(result, 1, 'hooks/n.sh:1  use ***', '--exclude PATH');
    expect([/Gl4cier|ghp_/.test(result.stderr), box.exists('project/out')]).toEqual([false, false]);

    await box.ccp(
      'export default out --allow skills --exclude ./hooks/n.sh --exclude settings.json --exclude .claude.json',
    );
    expect(exported(box)).toEqual(['settings.json', 'skills/a/SKILL.md']);
    expect(box.json('project/out/settings.json')).toEqual({ hooks: hook('say done', 'Stop') });
    expect(Object.keys(box.json('project/out/ccp.json').mcpServers)).toEqual(['b']);
  });

  test('stay settled, until an allowed file has a new one', async ({ box }) => {
    box.write({ 'skills/a/SKILL.md': MADE_UP_KEY, 'skills/b/key.sh': OTHER_KEY }, '.claude');
    await box.ccp('export default out --allow skills/a --exclude skills/b/');
    const first = snapshot(box.path('project/out'));
    await box.ccp('export default out');
    expect(snapshot(box.path('project/out'))).toEqual(first);
    await box.ccp('diff default out --exit-code');

    box.write(
      { 'skills/a/SKILL.md': `New line\n${MADE_UP_KEY}\n${OTHER_KEY}`, 'skills/a/more.md': MADE_UP_KEY },
      '.claude',
    );
    expect(await suspectsOf(box)).toEqual([
      { path: 'skills/a/SKILL.md', line: 3 },
      { path: 'skills/a/more.md', line: 1 },
    ]);
    await box.ccp('export default out --exclude skills/a --allow skills/b/key.sh');
    expect(exported(box)).toEqual(['skills/b/key.sh']);
    expectFailure(await box.tryCcp('export default out --exclude skils'), 2, 'has no skils');
  });

  test('are settled at a prompt, where the first answer leaves the file out', async ({ box }) => {
    box.write({ 'rules/a.md': MADE_UP_KEY, 'rules/b.md': OTHER_KEY }, '.claude');
    const terminal = inTerminal(box, 'ccp export default out');
    await untilPrinted(terminal, 'secret in rules/a.md');
    terminal.stdin.write('\r');
    await untilPrinted(terminal, 'secret in rules/b.md');
    terminal.stdin.write('\x1b[B\r');
    expect([(await terminal.done).code, exported(box)]).toEqual([0, ['rules/b.md']]);
    await box.ccp('export default out');
  });
});

test('leaves out and names logs, sessions and loose files, and takes one along on request', async ({ box }) => {
  const held = {
    'hooks/logs/today.json': '{}',
    'notes.txt': 'x',
    'old-login.json': login('SECRET')['.credentials.json'],
    'skills/a/run.log': 'x',
    'skills/a/state.json': { cookies: [{ name: 'a', value: 'SECRET-COOKIE', domain: 'example.com' }] },
  };
  const used = { 'CLAUDE.md': '@style.md', 'style.md': '', 'status.py': 'import colours', 'colours.py': '' };
  box.write(
    { ...held, ...used, 'settings.json': { statusLine: { type: 'command', command: 'python ~/.claude/status.py' } } },
    '.claude',
  );
  expect((await box.ccpJson('export default out')).leftOut.sort()).toEqual(Object.keys(held));
  expect(exported(box)).toEqual([...Object.keys(used), 'settings.json'].sort());

  await box.ccp('export default out --allow notes.txt --allow skills/a/run.log');
  await box.ccp('export default out');
  expect(exported(box)).toEqual(expect.arrayContaining(['notes.txt', 'skills/a/run.log']));
  box.write({ '.claude/skills/a/run.log': 'more' });
  expectFailure(await box.tryCcp('export default out'), 1, 'skills/a/run.log:1');
});

test.for([
  ['its settings', 'work', 'settings.json', 'settings.json'],
  ['a file deep inside it', 'work', 'skills/a/SKILL.md', 'skills/a/SKILL.md'],
  ["another profile's settings", 'other', 'settings.json', 'settings.json'],
])('is refused into a folder that %s links to', async ([, name, link, target], { box }) => {
  const dirs = { work: await box.create('work'), other: await box.create('other') };
  box.write({ 'ccp.json': {}, [target]: { apiKeyHelper: 'echo key' } }, 'dotfiles');
  box.write({ [link]: '' }, dirs[name]);
  fs.rmSync(`${dirs[name]}/${link}`);
  fs.symlinkSync(box.path('dotfiles', target), `${dirs[name]}/${link}`);
  const before = snapshot(box.path('dotfiles'));
  expectFailure(await box.tryCcp('export work ~/dotfiles'), 1, `${link} leads into`);
  expect(snapshot(box.path('dotfiles'))).toEqual(before);
});

test.for(['export default out', 'create copy --from default'])(
  '`%s` passes over files that vanish',
  async (line, { box }) => {
    box.write({ 'skills/a/gone.md': '', 'skills/a/kept.md': '', 'skills/gone/x.md': '' }, '.claude');
    // Whatever is called "gone" is deleted as soon as its folder has been listed.
    const hookFs = `const fs = require('fs'), list = fs.readdirSync;
    fs.readdirSync = (dir, ...rest) => {
      const found = list(dir, ...rest);
      if (/\\.claude.skills/.test(dir) && rest[0]?.withFileTypes && ++fs.looks > ${line.startsWith('export') ? 3 : 0})
        for (const { name } of found) if (name.startsWith('gone')) fs.rmSync(dir + '/' + name, { recursive: true });
      return found;
    };
    fs.looks = 0;`;
    box.write({ 'vanish.cjs': hookFs });
    const { dir } = await box.ccpJson(line, { env: { NODE_OPTIONS: `--require ${box.path('vanish.cjs')}` } });
    expect(Object.keys(snapshot(`${dir}/skills`))).toEqual(['a/kept.md']);
  },
);

test('takes an excluded file out of the template, and names what else it removes or finds there', async ({ box }) => {
  box.write({ 'hooks/n.sh': MADE_UP_KEY, 'tools/old.sh': '', 'skills/a/SKILL.md': '' }, '.claude');
  await box.ccp('export default out --allow hooks');
  fs.rmSync(box.path('.claude/tools'), { recursive: true });
  const manifest = { ...box.json('project/out/ccp.json'), mcpServers: { mate: { command: 'x' } } };
  box.write({ 'skills/mate/SKILL.md': '', 'ccp.json': manifest }, 'project/out');
  expect(await box.ccpJson('export default out --exclude hooks/n.sh')).toMatchObject({
    removed: ['hooks/n.sh', 'skills/mate', 'the server mate'],
    others: ['tools/old.sh'],
  });
  expect(exported(box)).toEqual(['skills/a/SKILL.md', 'tools/old.sh']);
});

test('allowing a folder takes no private file along, and what such a file holds is a suspect elsewhere', async ({
  box,
}) => {
  box.write(
    {
      'skills/a/.env': 'DB_PASSWORD=foxglove9182',
      'skills/a/SKILL.md': 'Run mytool foxglove9182',
      'skills/b/run.log': '',
    },
    '.claude',
  );
  expectFailure(await box.tryCcp('export default out'), 1, 'skills/a/SKILL.md:1');
  await box.ccp('export default out --allow skills');
  expect(exported(box)).toEqual(['skills/a/SKILL.md']);
});

test('a variable that only looks like a secret goes along by its name, until it changes', async ({ box }) => {
  const setEnv = (PROJECT) => box.write({ '.claude/settings.json': { env: { PROJECT, TOKEN: 'SECRET' } } });
  setEnv('acme-prod-4f7a21');
  await box.ccp('export default out --allow settings.json:env.PROJECT');
  await box.ccp('export default out');
  expect(box.json('project/out/settings.json')).toEqual({ env: { PROJECT: 'acme-prod-4f7a21' } });
  setEnv(MADE_UP_KEY);
  expectFailure(await box.tryCcp('export default out'), 1, 'env.PROJECT');
});
