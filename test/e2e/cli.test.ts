import fs from 'node:fs';
import { expect } from 'vitest';
import { generatedFiles } from '../../scripts/generate.js';
import { expectFailure, inTerminal, sandbox, snapshot, test } from '../support/test.js';
import { repo } from '../support/tools.js';

test('the manifest and the reference are fresh (else: npm run generate)', async () => {
  for (const [name, text] of Object.entries(await generatedFiles()))
    expect(fs.readFileSync(`${repo}/${name}`, 'utf8')).toBe(text);
});

test('every command has help with examples', async ({ box }) => {
  const commands = Object.keys(box.json(repo, '.oclif.manifest.json').commands);
  const { stdout } = await inTerminal(box, 'ccp help', { env: { NO_COLOR: '1' } }).done;
  // Grouped, with the daily ones first, and each on one line of 80 columns.
  expect(stdout).toMatch(/Every day\s+exec /);
  expect(stdout.match(/^ {2}.*/gm)).toHaveLength(commands.length);
  for (const [index, id] of commands.entries()) {
    expect(stdout).toContain(`  ${id} `);
    expect(
      (
        await box.ccp(
          [
            [id, '--help'],
            [id, '-h'],
            ['help', id],
          ][index % 3],
        )
      ).stdout,
    ).toMatch(new RegExp(`EXAMPLES[^]*ccp ${id}`));
  }
});

test('with no ~/.claude, every look makes sense and makes none', async ({ box }) => {
  expect((await box.ccp('')).stdout).toContain('ccp create work ');
  expect(await box.ccpJson('list')).toMatchObject([
    { name: 'default', dir: box.path('.claude'), account: null, current: true },
  ]);
  expect(await box.ccpJson('current')).toEqual({ name: 'default', dir: box.path('.claude'), origin: 'default' });
  for (const command of ['show', 'doctor', 'gc', 'diff default default', 'create work --from default'])
    await box.ccp(command);
  expect(box.exists('.claude') || box.exists('.claude.json')).toBe(false);
});

test('slips get a suggestion, and wrong usage exits 2', async ({ box }) => {
  await box.create('work');
  expectFailure(await box.tryCcp('craete x'), 2, 'Did you mean create?');
  expectFailure(await box.tryCcp('create x --form work'), 2, 'Did you mean --from?');
  expectFailure(await box.tryCcp('exec --laen'), 2, 'Did you mean --lean?');
  expectFailure(await box.tryCcp('exec work --continue'), 2, 'ccp exec work claude');
  expectFailure(await box.tryCcp('path wrok'), 1, 'Did you mean work?');
  expectFailure(await box.tryCcp('create', { input: 'piped\n' }), 2, 'Missing');
  expect(await box.ccpJson('path nope')).toEqual({
    error: { code: 'unknown_profile', message: expect.any(String), hint: expect.any(String) },
  });
  expect((await box.ccpJson('rename')).error.code).toBe('usage');
});

test('names: any script, no case, nothing that is a path', async ({ box }) => {
  for (const name of ['', '../x', 'a/b', '.x', 'a b', 'a,b', 'x'.repeat(65), 'default', 'ALL'])
    expectFailure(await box.tryCcp(['create', name]), 2);
  expect(box.exists(box.store)).toBe(false);
  for (const name of ['Café', '仕事'.repeat(32), 'हिन्दी', 'Straße']) await box.create(name);
  for (const name of ['CAFE\u0301', 'STRASSE']) expectFailure(await box.tryCcp(['create', name]), 1, 'already');
  expect((await box.ccpJson(['path', 'cafe\u0301'])).name).toBe('Café');
});

test('CCP_HOME has one absolute spelling, however it is given', async ({ box }) => {
  fs.mkdirSync(box.path('real'));
  fs.symlinkSync('real', box.path('link'));
  const spellings = ['~/real/store', '../real/store/', box.path('link/store')];
  for (const [index, CCP_HOME] of spellings.entries()) {
    expect((await box.ccpJson(`create p${index}`, { env: { CCP_HOME } })).dir).toMatch(
      `${box.path('real/store/dirs')}/p${index}-`,
    );
  }
  expect(fs.readdirSync(box.project)).toEqual([]);
  expect(fs.statSync(box.path('real/store')).mode & 0o777).toBe(0o700);
  const nested = await box.ccp(['exec', 'p1', '--', 'sh', '-c', 'cd / && ccp current'], {
    env: { CCP_HOME: spellings[1] },
  });
  expect(nested.stdout).toBe('p1\n');
});

test('a damaged or newer record is named and left alone, and the others still work', async ({ box }) => {
  for (const name of ['a', 'b', 'c']) await box.create(name);
  box.write({ 'profiles/a.json': '{"format": 1, "na', 'profiles/b.json': { format: 2 } }, box.store);
  const before = snapshot(box.store);
  expectFailure(await box.tryCcp('exec a -- true'), 125, 'a.json is damaged');
  for (const command of ['remove b', 'rename b d', 'path b'])
    expectFailure(await box.tryCcp(command), 1, 'format 2', 'Upgrade ccp');
  expectFailure(await box.tryCcp('create b'), 1, 'already');
  expect((await box.ccpJson('list')).map(({ name }) => name)).toEqual(['default', 'c']);
  expect((await box.ccpJson('gc --older-than 0 --yes')).garbage).toEqual([]);
  expect(snapshot(box.store)).toEqual(before);
});

test('text from files never reaches the terminal as codes', async ({ box }) => {
  box.write({
    '.claude.json': { primaryApiKey: 'x', oauthAccount: { emailAddress: '\x1b[2J\u009b' } },
    'project/.ccprofile': '\x1b]0;x\x07',
  });
  for (const command of ['list', 'list --json', 'current']) {
    const { stdout, stderr } = await box.tryCcp(command);
    expect(stdout + stderr).toContain('\\u001b');
    for (const code of ['\x1b', '\x07', '\u009b']) expect(stdout + stderr).not.toContain(code);
  }
});

test('on a terminal there is colour unless NO_COLOR is set, and tables fit', async () => {
  const box = sandbox();
  box.write({
    '.claude.json': {
      primaryApiKey: 'x',
      oauthAccount: { emailAddress: 'someone.with.a.long.name@a-long-company.example' },
    },
  });
  await box.create('a-rather-long-profile');
  expect((await inTerminal(box, 'ccp list').done).stdout).toContain('\x1b[');
  const { stdout } = await inTerminal(box, 'ccp list', { env: { NO_COLOR: '1' } }).done;
  expect(stdout).not.toContain('\x1b[');
  expect(Math.max(...stdout.split('\r\n').map((line) => line.length))).toBeLessThanOrEqual(80);
});
