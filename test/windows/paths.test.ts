// Paths in every way that Windows lets people spell them.
import { expect } from 'vitest';
import { hook } from '../support/fixtures.js';
import { changeSettings, test } from '../support/test.js';

const hooks = (commands) => ({ Stop: commands.flatMap((command) => hook(command).SessionStart) });
const commandsOf = (settings) => settings.hooks.Stop.map(({ hooks: [{ command }] }) => command);

test('a clone, a sync and an export follow them all, and keep to one kind of slash', async ({ box }) => {
  const slashed = box.home.replaceAll('\\', '/');
  const inBash = slashed.replace(/^(\w):/, (_all, drive) => `/${drive.toLowerCase()}`);
  const homes = [slashed.toLowerCase(), inBash, '$USERPROFILE', '~'].map((home) => [home, '/']);
  homes.push(...[box.home.toUpperCase(), '%userprofile%', '${env:USERPROFILE}'].map((home) => [home, '\\']));
  const spelled = (inHome) =>
    homes.map(([home, slash]) => `node "${[home, ...inHome.split('/'), 'hooks', 'x.js'].join(slash)}"`);
  const settings = { hooks: hooks(spelled('.Claude')), permissions: { allow: [`Read(/${inBash}/.claude/x/**)`] } };
  box.write(
    { 'settings.json': settings, 'hooks/x.js': 'old', 'CLAUDE.md': `See ${box.home}\\.CLAUDE\\hooks\\x.js` },
    '.claude',
  );

  const dir = await box.create('work', '--from', 'default');
  const inHome = dir.slice(box.home.length + 1).replaceAll('\\', '/');
  expect(commandsOf(box.json(dir, 'settings.json'))).toEqual(spelled(inHome));
  expect(box.json(dir, 'settings.json').permissions.allow).toEqual([`Read(/${inBash}/${inHome}/x/**)`]);
  expect(box.read(dir, 'CLAUDE.md')).toBe(`See ${dir}\\hooks\\x.js`);

  box.write({ 'hooks/x.js': 'new' }, '.claude');
  expect(await box.ccpJson('sync work --yes')).toMatchObject([{ changes: [{ name: 'hooks/x.js' }], conflicts: [] }]);
  await box.ccp('undo --yes');
  expect(box.read(dir, 'hooks/x.js')).toBe('old');

  await box.ccp('export work team');
  const exported = box.read('project/team/settings.json') + box.read('project/team/CLAUDE.md');
  expect(exported).not.toMatch(/ccp-\w{6}|appdata/i);
  const other = await box.create('other', '--template', './team', '--yes');
  expect(box.read(other, 'CLAUDE.md')).toBe(`See ${other}\\hooks\\x.js`);
  expect(box.json(other, 'settings.json').permissions.allow[0]).toMatch(
    `Read(/${inBash}/AppData/Local/ccp/dirs/other-`,
  );
});

test('doctor misses only what is missing', async ({ box }) => {
  box.write({ 'tools/n.exe': '', '.claude/hooks/x.sh': '' });
  const sound = [
    box.path('tools/n.exe'),
    box.path('tools/n'),
    'Write-Host hi',
    '~/.claude/hooks/x.sh',
    '/usr/bin/env true',
    '%APPDATA%\\x.exe',
  ];
  changeSettings(box, '.claude', { hooks: hooks([...sound, `node ${box.path('gone.js')}`]) });
  const { findings } = await box.ccpJson('doctor default');
  expect(findings.filter(({ code }) => code === 'missing_command')).toMatchObject([
    { message: expect.stringContaining('gone.js') },
  ]);
});
