import fs from 'node:fs';
import { describe, expect } from 'vitest';
import {
  clearLogs,
  components,
  hook,
  hooksRun,
  instructions,
  login,
  server,
  serversStarted,
} from '../support/fixtures.js';
import {
  changeSettings,
  expectFailure,
  ODD_HOME,
  requestOf,
  sandbox,
  signedIn,
  profileFiles,
  snapshot,
  test,
} from '../support/test.js';
import { program } from '../support/tools.js';

const KEY = { env: { ANTHROPIC_API_KEY: 'made-up' } };
const startClaude = (box, dir) => box.run('claude', ['-p', 'hello'], { env: { CLAUDE_CONFIG_DIR: dir } });

test('a clone loads everything offline, with and without its source, and then updates', async ({
  box,
  api,
  market,
}) => {
  const source = box.path('.claude');
  await box.claude(undefined, `plugin marketplace add ${market.url}`);
  for (const id of ['foo@market', 'bar@market']) await box.claude(undefined, `plugin install ${id}`);
  await box.claude(undefined, ['mcp', 'add-json', '--scope=user', 'notes', JSON.stringify(server('notes'))]);
  box.write(
    { ...components('own'), ...instructions('own'), 'hooks/a.sh': '#!/bin/sh\necho "own $0" >> ~/hooks.log\n' },
    source,
  );
  changeSettings(box, source, { hooks: hook('~/.claude/hooks/a.sh') });
  market.close();

  const before = snapshot(source);
  const dir = await signedIn(box, 'work', '--from', 'default');
  expect(snapshot(source)).toEqual(before);

  const expectAllFromClone = async (version) => {
    clearLogs(box);
    const { raw } = await requestOf(box, api, ['work']);
    for (const name of ['own-skill', 'own-agent', 'own-memory', 'own-rule', 'foo-skill', 'bar-agent', 'dep-command'])
      expect(raw).toContain(name);
    expect(serversStarted(box)).toEqual(['bar-srv', 'dep-srv', 'foo-srv', 'notes']);
    const plugins = ['bar', 'dep', 'foo'].map(
      (name) => `${name} ${version} ${dir}/plugins/cache/market/${name}/${version}`,
    );
    expect(hooksRun(box).sort()).toEqual([...plugins, `own ${dir}/hooks/a.sh`]);
  };
  await expectAllFromClone('1.0.0');
  fs.rmSync(source, { recursive: true });
  fs.rmSync(box.path('.claude.json'));
  await expectAllFromClone('1.0.0');

  await market.publish('2.0.0');
  await market.reopen();
  await box.ccp('update-plugins work');
  await expectAllFromClone('2.0.0');
  expect(box.exists('.claude')).toBe(false);
});

test('a clone of a `cp -r` copy uses its own plugin files, and needs no claude', async ({ box, market }) => {
  await box.claude(undefined, `plugin marketplace add ${market.url}`);
  await box.claude(undefined, 'plugin install foo@market');
  box.write({ 'plugins/cache/market/foo/0.9.0/old': '', 'plugins/cache/temp_git_1/x': '' }, '.claude');
  await box.ok('cp', ['-r', box.path('.claude'), box.path('copy')]);
  box.link('claude');

  const dir = await box.create('work', '--from', '~/copy');
  expect(box.read(dir, 'plugins/installed_plugins.json')).toContain(`"${dir}/plugins/cache/market/foo/1.0.0"`);
  expect(box.json(dir, 'plugins/known_marketplaces.json').market.installLocation).toBe(
    `${dir}/plugins/marketplaces/market`,
  );
  expect(fs.readdirSync(`${dir}/plugins/cache`)).toEqual(['market']);
  expect(fs.readdirSync(`${dir}/plugins/cache/market/foo`)).toEqual(['1.0.0']);
});

describe('a clone is signed out', () => {
  test('of a login and of keys in settings, wherever links put them', async ({ box }) => {
    const settings = {
      apiKeyHelper: 'echo SECRET',
      env: {
        ANTHROPIC_API_KEY: 'SECRET',
        ANTHROPIC_BASE_URL: 'http://SECRET',
        ANTHROPIC_MODEL: 'SECRET',
        CLAUDE_CONFIG_DIR: '/SECRET',
        EDITOR: 'vi',
      },
    };
    box.write({
      'dotfiles/login.json': login('SECRET')['.credentials.json'],
      'dotfiles/settings.json': settings,
      'dotfiles/kept.md': 'kept',
      'data/p/a.jsonl': 'SECRET',
    });
    box.write({
      '.claude.json': {
        oauthAccount: { emailAddress: 'SECRET' },
        primaryApiKey: 'SECRET',
        userID: 'SECRET',
        theme: 'dark',
      },
    });
    box.write(
      {
        'backups/.claude.json.backup.1': 'SECRET',
        'channels/chat/.env': 'SECRET',
        'settings.json.bak': 'SECRET',
        'settings.local.json': settings,
        'other-settings.json': settings,
        'credentials.json.bak': 'SECRET',
      },
      '.claude',
    );
    const links = {
      '.credentials.json': '../dotfiles/login.json',
      'settings.json': '../dotfiles/settings.json',
      dot: '../dotfiles',
      projects: '../data',
      chats: '../data/p',
      state: '../.claude.json',
      me: '../.claude.json',
    };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, box.path('.claude', name));

    const { stdout } = await box.ccp('create work --from default');
    const dir = (await box.ccpJson('path work')).dir;
    expect(JSON.stringify(snapshot(dir)) + stdout).not.toContain('SECRET');
    expect(box.json(dir, 'settings.json').env).toEqual({ EDITOR: 'vi', ANTHROPIC_CONFIG_DIR: `${dir}/anthropic` });
    expect(box.json(dir, '.claude.json')).toEqual({ theme: 'dark' });
    expect(box.read(dir, 'dot/kept.md')).toBe('kept');
    expect(JSON.parse((await box.tryCcp('exec work -- claude auth status')).stdout).loggedIn).toBe(false);
  });

  test('and names the secrets that came along or are needed again', async ({ box }) => {
    box.write({ '.claude.json': { mcpServers: { notes: { command: 'x', env: { TOKEN: 'SECRET' } } } } });
    box.write(
      { '.credentials.json': { mcpOAuth: { 'tracker|1a2b': { accessToken: 'SECRET' } } }, 'skills/x/.env': 'A=SECRET' },
      '.claude',
    );
    const { stdout } = await box.ccp('create work --from default');
    expect(stdout).toMatch(/Secrets copied +notes: env.TOKEN, skills\/x\/.env/);
    expect(stdout).toMatch(/Need a secret or sign-in +tracker\n/);
    expect(stdout).not.toContain('SECRET');
  });
});

test('local servers come along, those switched off stay off, and trust only comes with --history', async ({
  box,
  api,
}) => {
  const project = { mcpServers: { local: server('local') }, disabledMcpServers: ['off'], hasTrustDialogAccepted: true };
  box.write({
    '.claude.json': { mcpServers: { on: server('on'), off: server('off') }, projects: { [box.project]: project } },
  });
  box.write(
    {
      'projects/p/a.jsonl': '{}',
      'history.jsonl': '{}',
      'cache/x': '',
      'local/claude': '',
      '.git/HEAD': '',
      'skills/synced/a': '',
      'my/yarn.lock': '',
    },
    '.claude',
  );
  fs.utimesSync(box.path('.claude/projects/p/a.jsonl'), 1000, 1000);

  const dir = await box.create('work', '--from', 'default');
  expect(Object.keys(snapshot(dir)).sort()).toEqual(['.claude.json', 'my/yarn.lock', 'settings.json']);
  expect(box.json(dir, '.claude.json').projects[box.project]).not.toHaveProperty('hasTrustDialogAccepted');
  await requestOf(box, api, ['work'], [], KEY);
  expect(serversStarted(box)).toEqual(['local', 'on']);

  const full = await box.create('full', '--from', 'default', '--history');
  expect(box.json(full, '.claude.json').projects[box.project]).toEqual(project);
  expect(fs.statSync(`${full}/projects/p/a.jsonl`).mtimeMs).toBe(1_000_000);
});

test('an install in the clone leaves linked dotfiles alone', async ({ box, market }) => {
  box.write({ 'dotfiles/settings.json': { model: 'opus' }, '.claude/CLAUDE.md': '' });
  fs.symlinkSync('../dotfiles/settings.json', box.path('.claude/settings.json'));
  await box.create('work', '--from', 'default');
  await box.ccp(`add-marketplace work ${market.url}`);
  await box.ccp('install-plugin work foo@market');
  expect(box.json('dotfiles/settings.json')).toEqual({ model: 'opus' });
});

test('odd entries are reported in one line; inner links and modes are kept', async ({ box }) => {
  box.write({ 'scripts/run.sh': '#!/bin/sh\n', 'locked/file': 'x' }, '.claude');
  const at = (name) => box.path('.claude', name);
  for (let n = 0; n < 85; n++) fs.symlinkSync(`gone-${n}`, at(`dangling-${n}`));
  fs.symlinkSync('..', at('scripts/up'));
  fs.symlinkSync(box.home, at('home'));
  fs.symlinkSync(at('scripts/run.sh'), at('run'));
  await box.ok(program('mkfifo'), [at('pipe')]);
  fs.chmodSync(at('locked/file'), 0o444);
  // macOS allows no such name.
  const oddNames = process.platform === 'darwin' ? [] : ['1 non-UTF-8 name'];
  if (oddNames[0]) fs.writeFileSync(Buffer.from(at('caf\xe9'), 'latin1'), '');

  const { stdout } = await box.ccp('create work --from default');
  const skipped = stdout.split('\n').find((line) => line.startsWith('Skipped'));
  for (const words of ['85 dangling links', '2 looping links', '1 socket or pipe', ...oddNames])
    expect(skipped).toContain(words);
  const { dir } = await box.ccpJson('path work');
  expect(fs.readlinkSync(`${dir}/run`)).toBe('scripts/run.sh');
  expect(['scripts/run.sh', 'locked/file'].map((name) => fs.statSync(`${dir}/${name}`).mode & 0o777)).toEqual([
    0o755, 0o644,
  ]);
  expect(fs.statSync(dir).mode & 0o777).toBe(0o700);
});

test.for([
  { place: 'the usual store', homeName: 'home' },
  { place: 'a store with a space, in the home', homeName: 'home', store: 'home/my store' },
  { place: 'a store with quotes, outside the home', homeName: 'home', store: ODD_HOME },
  { place: 'an odd home', homeName: ODD_HOME },
])('hooks run from the clone, and from its clone, in $place', async ({ homeName, store }) => {
  const box = sandbox({ homeName });
  if (store) box.env.CCP_HOME = box.path(box.root, store);
  const absolute = `'${box.home.replaceAll("'", "'\\''")}/.claude`;
  const commands = [
    'bash "$HOME/.claude/hooks/a.sh"',
    '"$HOME"/.claude/hooks/a.sh',
    'echo logged >> ~/.claude/a.log',
    `${absolute}/hooks/a.sh'`,
    `PYTHONPATH=${absolute}/a':${absolute}/b' printenv PYTHONPATH >> ~/hooks.log`,
    'sh -c "$(cat "${HOME}/.claude/hooks/inner.sh")"',
  ];
  box.write(
    { 'hooks/a.sh': '#!/bin/sh\nprintf "%s\\n" "$0" >> ~/hooks.log\n', 'hooks/inner.sh': '~/.claude/hooks/a.sh\n' },
    '.claude',
  );
  changeSettings(box, '.claude', {
    hooks: { SessionStart: [{ hooks: commands.map((command) => ({ type: 'command', command })) }] },
  });

  const first = await box.create('first', '--from', 'default');
  for (const dir of [first, await box.create('second', '--from', 'first')]) {
    clearLogs(box);
    await startClaude(box, dir);
    expect(hooksRun(box).sort()).toEqual([`${dir}/a:${dir}/b`, ...Array(4).fill(`${dir}/hooks/a.sh`)]);
    expect(box.read(dir, 'a.log')).toBe('logged\n');
  }
});

test('rules that deny gain a twin, and rules that allow move with their scripts', async ({ box }) => {
  box.write(
    {
      'skills/s/SKILL.md': 'Run ~/.claude/scripts/x.sh',
      'scripts/x.py': 'base = Path.home() / ".claude"',
      'scripts/node_modules/a.js': '~/.claude/a',
    },
    '.claude',
  );
  changeSettings(box, '.claude', {
    permissions: { deny: ['Read(~/.claude/.credentials.json)'], allow: ['Bash(~/.claude/scripts/*)'] },
    statusLine: { type: 'command', command: '~/.claude/local/claude' },
  });
  const { dir, clone } = await box.ccpJson('create work --from default');
  const tilde = dir.replace(box.home, '~');
  expect(box.json(dir, 'settings.json').permissions).toEqual({
    deny: ['Read(~/.claude/.credentials.json)', `Read(${tilde}/.credentials.json)`],
    ask: ['Edit(~/.claude/[s]ettings.json)'],
    allow: [`Bash(${tilde}/scripts/*)`],
  });
  expect(box.read(dir, 'skills/s/SKILL.md')).toBe(`Run ${tilde}/scripts/x.sh`);
  for (const name of ['scripts/x.py', 'scripts/node_modules/a.js'])
    expect(box.read(dir, name)).toBe(box.read('.claude', name));
  expect(clone.pointAtSource).toEqual(['settings.json: statusLine.command', 'scripts/x.py']);
});

test.for(
  [
    ['.claude.json', '', 'backups'],
    ['.claude.json', '{"mcpServers": {"a', 'backups'],
    ['.claude/settings.json', '{\n"model": "opus",\n}', 'line 3: not valid JSON: a trailing comma'],
    ['.claude/settings.json', '{\n// mine\n}', 'line 2: not valid JSON: a comment'],
    ['.claude/settings.json', `${'{"a":'.repeat(5000)}1${'}'.repeat(5000)}`, '64 levels'],
    ['.claude/plugins/installed_plugins.json', '{"plugins":', 'damaged'],
  ].map(([file, text, cause]) => ({ file, text, cause })),
)('a damaged $file is named, with "$cause", and nothing is made', async ({ file, text, cause }, { box }) => {
  box.write({ '.claude/CLAUDE.md': '', [file]: text });
  expectFailure(await box.tryCcp('create work --from default'), 1, box.path(file), cause);
  expect(box.read(file)).toBe(text);
  expect(profileFiles(box)).toEqual([]);
});

test.for([
  ['a BOM and CRLF', Buffer.from('\ufeff{\r\n"model": "öpus"\r\n}\r\n')],
  ['UTF-16', Buffer.from('\ufeff{"model": "öpus"}', 'utf16le')],
])('settings with %s are cloned', async ([, bytes], { box }) => {
  box.write({ '.claude/settings.json': bytes });
  expect(box.json(await box.create('work', '--from', 'default'), 'settings.json').model).toBe('öpus');
});

test('what is no config directory is refused', async ({ box }) => {
  box.write({ '.claude/CLAUDE.md': '', 'project/src/a.js': '' });
  for (const from of ['~', '.'])
    expectFailure(await box.tryCcp(`create work --from ${from}`), 1, 'not a Claude config directory');
  expectFailure(await box.tryCcp('create work --from defualt'), 1, 'Did you mean default?');
});

test('instructions keep their imports when they are a link, in a clone, an export and after unshare', async ({
  box,
  api,
}) => {
  const imports = {
    'style.md': 'got-style @deep/more.md.',
    'deep/more.md': 'got-more',
    'a b.md': 'got-space',
    'notes.md': 'got-notes',
  };
  box.write({ 'CLAUDE.md': '@style.md @a\\ b.md\n@notes.md @../above.md @missing.md', ...imports }, 'dotfiles');
  box.write({
    'above.md': 'got-above',
    '.claude/notes.md': 'got-wrong',
    ...{ '.claude/.credentials.json': login('t')['.credentials.json'] },
  });
  fs.symlinkSync('../dotfiles/CLAUDE.md', box.path('.claude/CLAUDE.md'));
  const loaded = async (name) => (await requestOf(box, api, [name])).raw.match(/got-\w+/g).sort();
  const expected = await loaded('default');
  expect(expected).toEqual(['got-above', 'got-more', 'got-notes', 'got-space', 'got-style']);

  await signedIn(box, 'copy', '--from', 'default');
  await signedIn(box, 'once', '--from', 'default', '--share', 'CLAUDE.md');
  await box.ccp('unshare once CLAUDE.md');
  await box.ccp('export default out');
  expect([await loaded('once'), box.exists('project/out/deep/more.md')]).toEqual([expected, true]);
  for (const name of ['CLAUDE.md', 'style.md', 'deep', 'a b.md'])
    fs.rmSync(box.path('dotfiles', name), { recursive: true });
  expect(await loaded('copy')).toEqual(expected);
});

test("a hook runs the clone's script wherever the quotes in its path are", async ({ box, api }) => {
  const paths = [
    '~/".claude"/a.sh',
    '~/.claude/"a b"/c.sh',
    `~/'.claude/a b/c.sh'`,
    '"$HOME/.claude"/a.sh',
    `"${box.home}"/.claude/a.sh`,
  ];
  const script = '#!/bin/sh\necho "$0" >> ~/hooks.log\n';
  const hooks = { SessionStart: paths.flatMap((file, at) => hook(`${file} ${at}`).SessionStart) };
  box.write({ 'a.sh': script, 'a b/c.sh': script, 'settings.json': { hooks } }, '.claude');
  box.env.CCP_HOME = box.path("it's a store");
  const dir = await signedIn(box, 'copy', '--from', 'default');
  await requestOf(box, api, ['copy']);
  expect(hooksRun(box).map((file) => file.startsWith(dir))).toEqual(paths.map(() => true));
});
