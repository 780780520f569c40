import { expect } from 'vitest';
import { hook, login } from '../support/fixtures.js';
import { test } from '../support/source.js';
import { changeSettings, changeState, expectFailure, inTerminal } from '../support/test.js';

const rows = async (box, sides) => (await box.ccpJson(`diff ${sides}`)).differences.map(Object.values);

test.for(['home/.local/share/ccp', 'a store'])(
  'a fresh clone in %s differs only in its sign-in',
  async (store, { box, source }) => {
    box.env.CCP_HOME = box.path(box.root, store);
    box.write({ 'settings.local.json': { permissions: { deny: ['Read(~/.claude/x)'] } } }, source);
    await box.create('work', '--from', source);
    await box.create('again', '--from', 'work');
    expect(await rows(box, 'default work')).toEqual([['sign-in', 'account', 'me@example.com', 'signed out']]);
    expect((await box.ccp('diff work again --exit-code')).stdout).toBe('work and again do not differ.\n');
  },
);

test('shows each difference with its values, and lines for text', async ({ box, source, market }) => {
  box.write({ 'CLAUDE.md': 'one\nSee ~/.claude/hooks\ntwo\nthree\nfour\n', 'hooks/.env': 'A=SECRET' }, source);
  const dir = await box.create('work', '--from', source, '--share', 'login');
  await market.publish('2.0.0');
  await box.ccp('update-plugins work');
  await box.ccp('add-mcp work web http://127.0.0.1:9/?key=SECRET2 --replace');
  await box.ccp('remove-mcp work script');
  const { hooks } = box.json(dir, 'settings.json');
  changeSettings(box, dir, { model: 'opus', env: { DB: 'SECRET2' }, hooks: { ...hooks, ...hook('say done', 'Stop') } });
  box.write(
    {
      'CLAUDE.md': box.read(dir, 'CLAUDE.md').replace('four', 'DB_PASSWORD=SECRET2x'),
      'hooks/.env': 'A=SECRET2',
      'rules/new.md': '',
    },
    dir,
  );
  expect(await rows(box, 'default work')).toEqual([
    ['setting', 'env.DB', '***', '***'],
    ['setting', 'hooks.Stop', null, hook('say done').SessionStart[0]],
    ['setting', 'model', null, 'opus'],
    ['plugin', 'foo@market', '1.0.0', '2.0.0'],
    ['server', 'script', { command: 'sh', args: [`${source}/hooks/a.sh`, '--token', '***'] }, null],
    [
      'server',
      'web',
      expect.objectContaining({ headers: { Authorization: '***' } }),
      { type: 'http', url: 'http://127.0.0.1:9/?key=***' },
    ],
    ['file', 'CLAUDE.md', 'present', 'present', ['@@ -4 +4 @@', ' three', '-four', '+DB_PASSWORD=***']],
    ['file', 'hooks/.env', 'present', 'present', 'not shown, since it may hold secrets'],
    ['file', 'rules/new.md', null, 'present'],
  ]);
  const { code, stdout } = await inTerminal(box, 'ccp diff default work --exit-code', { env: { NO_COLOR: '1' } }).done;
  expect([code, stdout.includes('SECRET'), stdout.split('\r\n').filter((line) => line.length > 80)]).toEqual([
    1,
    false,
    [],
  ]);
});

test('either side may be a template, and a profile matches its own export', async ({ box, source }) => {
  await box.create('work', '--from', source);
  await box.ccp('export work team');
  expect([await rows(box, 'work team'), await rows(box, 'team/ccp.json default')]).toEqual([[], []]);
  await box.ccp('config work model opus');
  expect([await rows(box, 'work team'), await rows(box, 'team work')]).toEqual([
    [['setting', 'model', 'opus', null]],
    [['setting', 'model', null, 'opus']],
  ]);
  await box.create('lean');
  expect(await rows(box, 'template:lean review')).toContainEqual(['setting', 'agent', 'lean', expect.anything()]);
  expectFailure(await box.tryCcp('diff work wrok'), 1, 'Did you mean work?');
  expectFailure(await box.tryCcp('diff work ./nowhere'), 1, 'no template');
});

test('every command takes the same things for secrets', async ({ box }) => {
  const token = 'q7RzK2mXv9LpT4wYc8NbD3hJ';
  const settings = {
    language: `ghp_${token}`,
    env: { DATABASE_URL: `postgres://app:${token}@db/app` },
    permissions: { allow: [`Bash(curl https://hooks.slack.com/services/T1/B2/${token}:*)`] },
  };
  box.write({ 'settings.json': settings, 'hooks/work.json': login(token)['.credentials.json'] }, '.claude');
  changeState(box, '.', { mcpServers: { db: { command: 'db', args: [`--password=${token}`] } } });
  const { clone } = await box.ccpJson('create copy --from default');
  const places = ['settings.json: env.DATABASE_URL', 'settings.json: permissions.allow', 'hooks/work.json'];
  expect(clone.secrets.sort()).toEqual([...places, 'settings.json: language', 'db: args'].sort());

  box.write({ 'hooks/work.json': login('other')['.credentials.json'] }, await box.create('empty'));
  for (const line of [
    'diff default empty',
    'config default',
    'export default out',
    'config default env --unset',
    'undo --list',
    'undo --yes',
  ]) {
    const results = [await box.tryCcp(line), await box.tryCcp(`${line} --json`)];
    expect(JSON.stringify(results), line).not.toContain(token);
  }
  expect((await box.ccpJson('export default out --exclude settings.json')).leftOut).toEqual(
    expect.arrayContaining(places),
  );
});

test("a server's token is masked in a hook too, however it looks there", async ({ box }) => {
  const dir = await box.create('work');
  changeState(box, dir, { mcpServers: { a: { command: 'a', env: { TOKEN: 'plain-old-words' } } } });
  changeSettings(box, dir, { hooks: hook('notify plain-old-words') });
  expect((await box.ccp('diff default work')).stdout).toContain('notify ***');
});

test('says why two files differ where lines would not show it', async ({ box }) => {
  box.write({ 'a.md': 'one\n', 'b.md': 'one\n', 'c.bin': '\0', 'd.md': 'one\n' }, '.claude');
  box.write(
    { 'a.md': 'one\r\n', 'b.md': Buffer.from('\ufeffone\n', 'utf16le'), 'c.bin': '\0\0', 'd.md': 'one' },
    await box.create('work'),
  );
  const { differences } = await box.ccpJson('diff default work');
  expect(differences.filter(({ kind }) => kind === 'file').map(({ note, lines }) => note ?? lines.at(-1))).toEqual([
    'the line endings differ',
    'the encodings differ',
    'not text',
    '\\ No newline at the end',
  ]);
});
