import fs from 'node:fs';
import { describe, expect } from 'vitest';
import { envOf, expectFailure, test } from '../support/test.js';
import { program } from '../support/tools.js';

const current = async (box, options) => {
  const { name, origin, error } = await box.ccpJson('current', options);
  return error?.code ?? `${name} ${origin}`;
};

test('each rule comes before the next', async ({ box }) => {
  const dirs = {};
  for (const name of ['global', 'file', 'variable', 'dir']) dirs[name] = await box.create(name);
  expect(await current(box)).toBe('default default');
  await box.ccp('use global --global');
  expect(await current(box)).toBe('global global');
  await box.ccp('use file');
  box.write({ 'project/deep/er/x': '' });
  expect(await current(box, { cwd: box.path('project/deep/er') })).toBe('file ccprofile');
  expect(await current(box, { env: { CCP_PROFILE: 'variable' } })).toBe('variable CCP_PROFILE');
  const env = { CCP_PROFILE: 'variable', CLAUDE_CONFIG_DIR: `${dirs.dir}/` };
  expect(await current(box, { env })).toBe('dir CLAUDE_CONFIG_DIR');
  expect((await envOf(box, ['global'], { env })).CLAUDE_CONFIG_DIR).toBe(dirs.global);

  await box.ccp('use --unset');
  await box.ccp('use --unset --global');
  expect(await current(box)).toBe('default default');
});

test('an exported CLAUDE_CONFIG_DIR wins with one line, until it is adopted as default', async ({ box }) => {
  await box.create('work');
  box.write({ 'project/.ccprofile': 'work', 'mine/settings.json': {} });
  const env = { CLAUDE_CONFIG_DIR: box.path('mine') };
  const { stdout, stderr } = await box.ccp('exec -- printenv CLAUDE_CONFIG_DIR', { env });
  expect(stdout).toBe(`${box.path('mine')}\n`);
  expect(stderr).toMatch(/^ccp: CLAUDE_CONFIG_DIR overrides .*ccp adopt default.*\n$/);
  await box.ccp(['adopt', 'default', box.path('mine')], { env });
  expect(await current(box, { env })).toBe('work ccprofile');
  expect((await envOf(box, ['default'])).CLAUDE_CONFIG_DIR).toBe(box.path('mine'));
});

describe('.ccprofile', () => {
  const utf16 = Buffer.from('\ufeffwork\r\n', 'utf16le');

  test('gives the same profile however it was saved', async ({ box }) => {
    await box.create('work');
    for (const content of [
      'work',
      'work\r\n',
      '\ufeffwork\n',
      utf16,
      Buffer.from(utf16).swap16(),
      '  WORK\t\n\n',
      '# ours\r\rwork# why\r',
      'work\u00a0',
    ]) {
      box.write({ 'project/.ccprofile': content });
      expect(await current(box)).toBe('work ccprofile');
    }
  });

  test('starts nothing when in doubt, and names the file', async ({ box }) => {
    await box.create('work');
    await box.ccp('use work --global');
    const file = box.path('project/.ccprofile');
    const faults = [
      ['wrok', 'Did you mean work?'],
      ['../work', 'no profile'],
      ['$(touch x)', 'more than one'],
      ['# none\n', 'names no profile'],
      ['work\ndefault', 'more than one'],
      [`work${' '.repeat(5000)}`, '4 KiB'],
      [utf16.subarray(2), 'byte order mark'],
    ];
    for (const [content, cause] of faults) {
      box.write({ [file]: content });
      expectFailure(await box.tryCcp('exec -- touch ran'), 125, file, cause);
    }
    fs.rmSync(file);
    fs.symlinkSync('nowhere', file);
    expectFailure(await box.tryCcp('exec -- touch ran'), 125, file, 'leads nowhere');
    fs.rmSync(file);
    await box.ok(program('mkfifo'), [file]);
    expectFailure(await box.tryCcp('exec -- touch ran'), 125, file);
    expect(box.exists('project/ran')).toBe(false);
    expect((await box.ccp('exec -- claude --version')).stdout).toContain('Claude Code');
  });

  test("another tool's directory of that name is skipped", async ({ box }) => {
    await box.create('work');
    box.write({ 'project/.ccprofile/config': '', '.ccprofile': 'work' });
    expect(await current(box)).toBe('work ccprofile');
  });

  test('`use` keeps comments and a link, and writes through no link to another file', async ({ box }) => {
    await box.create('work');
    box.write({ shared: '# ours\ndefault\n', notes: 'my notes' });
    fs.symlinkSync('../shared', box.path('project/.ccprofile'));
    await box.ccp('use WORK');
    expect(box.read('shared')).toBe('# ours\nwork\n');
    await box.ccp('use --unset');
    fs.symlinkSync('../notes', box.path('project/.ccprofile'));
    expectFailure(await box.tryCcp('use work'), 1, 'is a link');
    expect(box.read('notes')).toBe('my notes');
  });

  test('a worktree follows its main checkout, then its own parent', async ({ box }) => {
    for (const name of ['main', 'parent']) await box.create(name);
    const cwd = box.path(box.root, 'elsewhere/tree');
    await box.ok('sh', ['-c', `git init -q && git commit -qm x --allow-empty && git worktree add -q ${cwd}`]);
    box.write({ '../elsewhere/.ccprofile': 'parent' });
    expect(await current(box, { cwd })).toBe('parent ccprofile');
    await box.ccp('use main');
    expect(await current(box, { cwd })).toBe('main ccprofile');
  });
});

describe('inside a launch', () => {
  test('the profile holds, until another project names another', async ({ box }) => {
    for (const name of ['a', 'b', 'c']) await box.create(name);
    box.write({ 'project/.ccprofile': 'a', 'other/.ccprofile': 'b', 'same/.ccprofile': 'C' });
    const env = await envOf(box, ['c']);
    for (const folder of ['project', 'same', '.'])
      expect(await current(box, { env, cwd: box.path(folder) })).toBe('c CCP_PROFILE');
    const cwd = box.path('other');
    expectFailure(
      await box.tryCcp('exec -- true', { env, cwd }),
      125,
      'inside the profile c',
      'other/.ccprofile names b',
    );
    expect(await current(box, { env: { ...env, CCP_PROFILE: 'a' }, cwd })).toBe('a CCP_PROFILE');
    expect(await current(box, { env: await envOf(box, ['default']), cwd })).toBe('profile_conflict');
    expect(await current(box, { env: await envOf(box, [], { env: { CCP_PROFILE: 'c' } }), cwd })).toBe('c CCP_PROFILE');
  });

  test('it follows a rename, not a new profile of the old name', async ({ box }) => {
    await box.create('a');
    const env = await envOf(box, ['a']);
    await box.ccp('rename a b');
    await box.create('a');
    expect(await current(box, { env })).toBe('b CCP_PROFILE');
  });

  test.for([{}, { CLAUDE_CONFIG_DIR: '/own', CLAUDE_CODE_PLUGIN_CACHE_DIR: '/cache' }])(
    'default is as if ccp had never run: %o',
    async (own, { box }) => {
      await box.create('a');
      expect(await envOf(box, [], { env: own })).toEqual({ ...box.env, ...own });
      const inside = await envOf(box, ['a'], { env: own });
      expect(inside).not.toHaveProperty('CLAUDE_CODE_PLUGIN_CACHE_DIR');
      expect(await envOf(box, ['default'], { env: inside })).toEqual({
        ...box.env,
        ...own,
        CCP_PROFILE: 'default',
        CCP_LAUNCH: expect.not.stringContaining('/dirs/'),
      });
    },
  );
});
