import fs from 'node:fs';
import { describe, expect } from 'vitest';
import {
  components,
  hook,
  hooksRun,
  instructions,
  loggingHook,
  login,
  server,
  serversStarted,
  serverStarts,
} from '../support/fixtures.js';
import {
  backdate,
  changeSettings,
  expectFailure,
  inTerminal,
  isRunning,
  signedIn,
  snapshot,
  test as base,
} from '../support/test.js';

/** A `default` with a login, a plugin, servers with secrets, and a hook in its own directory. */
const test = base.extend({
  source: async ({ box, market }, use) => {
    const dir = box.path('.claude');
    const mcpServers = {
      notes: { ...server('notes', 20), env: { TOKEN: 'SECRET' } },
      web: { type: 'http', url: 'http://127.0.0.1:9/mcp?key=SECRET', headers: { Authorization: 'Bearer SECRET' } },
      script: { command: 'sh', args: [`${dir}/hooks/a.sh`, '--token', 'SECRET'] },
    };
    box.write({ '.claude.json': { oauthAccount: { emailAddress: 'me@example.com' }, mcpServers } });
    box.write(
      {
        ...components('own'),
        ...instructions('own'),
        ...login('SECRET'),
        'hooks/a.sh': '#!/bin/sh\nls ~/.claude/hooks\n',
      },
      dir,
    );
    changeSettings(box, dir, {
      hooks: hook('~/.claude/hooks/a.sh >> ~/hooks.log'),
      env: { DB: 'SECRET' },
      permissions: { deny: ['Read(~/.claude/.credentials.json)'], allow: ['Read(~/.claude/hooks/**)'] },
    });
    await box.claude(undefined, `plugin marketplace add ${market.url}`);
    await box.claude(undefined, 'plugin install foo@market');
    await use(dir);
  },
});

describe('show', () => {
  test('fits a screen, and runs, sweeps and reveals nothing', async ({ box, api, source }) => {
    changeSettings(box, source, { apiKeyHelper: 'echo helper >> ~/hooks.log', cleanupPeriodDays: 1 });
    box.write(
      {
        '.claude/settings.json': { hooks: loggingHook('project') },
        '.mcp.json': { mcpServers: { proj: server('proj') } },
      },
      'project',
    );
    box.write(
      {
        'projects/p/0e1f.jsonl': '{}',
        'skills/manual/SKILL.md': '---\ndescription: x\ndisable-model-invocation: true\n---\nx',
      },
      source,
    );
    backdate(`${source}/projects/p/0e1f.jsonl`, 400);

    const shown = await box.ccpJson('show');
    expect(shown).toMatchObject({
      account: 'key command',
      settingSources: ['user', 'project', 'local'],
      contextTokens: expect.any(Number),
    });
    expect(shown.servers.map(({ name, from }) => `${from} ${name}`)).toEqual([
      'profile notes',
      'profile web',
      'profile script',
      'project proj',
      'plugin plugin:foo:srv',
    ]);
    expect(shown.skills).toContainEqual({ name: 'manual', from: 'profile' });
    const { stdout } = await inTerminal(box, 'ccp show', { env: { NO_COLOR: '1' } }).done;
    expect(stdout.split('\n').length).toBeLessThanOrEqual(24);
    expect(stdout + JSON.stringify(shown)).not.toContain('SECRET');
    expect([hooksRun(box), serversStarted(box), box.exists(source, 'projects/p/0e1f.jsonl')]).toEqual([[], [], true]);
    expect(api.requests.filter(({ url }) => url.includes('messages'))).toEqual([]);
    expectFailure(await box.tryCcp('show --setting-sources usr'), 2, 'usr');
  });

  test('--connect measures the servers, and leaves none running', async ({ box, source }) => {
    changeSettings(box, source, { hooks: loggingHook('own') });
    const { servers } = await box.ccpJson('show --connect');
    const byName = Object.fromEntries(servers.map((entry) => [entry.name, entry]));
    expect(byName).toMatchObject({
      notes: { status: 'connected', tools: 20 },
      web: { status: 'failed' },
      'plugin:foo:srv': { tools: 1, from: 'plugin' },
    });
    expect(byName.notes.tokens).toBeGreaterThan(10 * byName['plugin:foo:srv'].tokens);
    expect(JSON.stringify(servers)).not.toContain('SECRET');
    expect((await inTerminal(box, 'ccp show --connect').done).stdout).toContain('████████');
    expect([serverStarts(box).filter(({ pid }) => isRunning(pid)), hooksRun(box)]).toEqual([[], []]);
  });
});

describe('diff', () => {
  test.for(['home/.local/share/ccp', 'a store'])(
    'a fresh clone in %s differs only in its sign-in',
    async (store, { box, source }) => {
      box.env.CCP_HOME = box.path(box.root, store);
      await box.create('work', '--from', source);
      await box.create('again', '--from', 'work');
      expect((await box.ccpJson('diff default work')).differences).toEqual([
        { kind: 'sign-in', name: 'account', a: 'me@example.com', b: 'signed out' },
      ]);
      expect((await box.ccp('diff work again')).stdout).toBe('work and again do not differ.\n');
    },
  );

  test('hides a value that only looks like a secret, under any key', async ({ box }) => {
    const key = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
    changeSettings(box, await box.create('work'), { language: key, permissions: { allow: [`Bash(echo ${key})`] } });
    for (const flags of ['', '--json']) {
      const { stdout } = await box.ccp(`diff default work ${flags}`);
      expect([stdout.includes('language'), stdout.includes(key)]).toEqual([true, false]);
    }
  });

  test('names each difference, and shows no secret', async ({ box, source, market }) => {
    const dir = await box.create('work', '--from', source, '--share', 'login');
    await market.publish('2.0.0');
    await box.ccp('update-plugins work');
    await box.ccp('add-mcp work web http://127.0.0.1:9/?key=SECRET2 --replace');
    await box.ccp('remove-mcp work script');
    changeSettings(box, dir, {
      model: 'opus',
      env: { DB: 'SECRET2' },
      hooks: hook('notify SECRET2'),
      statusLine: { command: 'line SECRET2' },
    });
    box.write({ 'CLAUDE.md': 'SECRET2', 'rules/new.md': '' }, dir);
    const { differences } = await box.ccpJson('diff default work');
    expect(differences.map(Object.values)).toEqual([
      ['setting', 'env.DB', 'differs', 'differs'],
      ['setting', 'hooks.SessionStart', '+ 1 entry', '+ 1 entry'],
      ['setting', 'model', null, 'opus'],
      ['setting', 'statusLine.command', null, 'present'],
      ['plugin', 'foo@market', '1.0.0', '2.0.0'],
      ['server', 'script', 'present', null],
      ['server', 'web', 'differs', 'differs'],
      ['file', 'CLAUDE.md', 'differs', 'differs'],
      ['file', 'rules/new.md', null, 'present'],
    ]);
  });
});

describe('doctor', () => {
  async function withShim(box) {
    await box.ccp('init bash');
    box.env.PATH = `${box.store}/shims:${box.bin}`;
  }
  const codes = async (box, args = '', options) =>
    (await box.ccpJson(`doctor ${args}`, options)).findings.map(({ code }) => code);

  test('a healthy set-up gets no warnings', async ({ box, source }) => {
    await withShim(box);
    await signedIn(box, 'work', '--from', source);
    await box.create('api', '--from', 'work', '--share', 'login,skills');
    await box.create('lean', '--template', 'lean');
    await box.create('review', '--template', 'review');
    expect(await box.tryCcp('doctor')).toMatchObject({ code: 0, stdout: 'All is well.\n' });
  });

  const fakeClaude = (box, version) => {
    box.write({ 'old/claude': `#!/bin/sh\necho ${version}\n` });
    box.env.CCP_CLAUDE = box.path('old/claude');
  };
  const FINDINGS = {
    'fault command_not_found': (box) => (box.env.CCP_CLAUDE = '/nowhere'),
    'fault claude_old': (box) => fakeClaude(box, '2.0.99'),
    'warning shim_missing': (box) => fs.rmSync(`${box.store}/shims`, { recursive: true }),
    'fault shim_shadowed': (box) => (box.env.PATH = `${box.bin}:${box.store}/shims`),
    'warning shim_stale, mended': (box) => fs.appendFileSync(`${box.store}/shims/claude`, '# old\n'),
    'fault bad_settings': (box, dir) => changeSettings(box, dir, { model: 5 }),
    'fault skipped_setting': (box, dir) => changeSettings(box, dir, { permissions: { deny: ['Bash(('] } }),
    'fault damaged_state': (box, dir) => box.write({ '.claude.json': '' }, dir),
    'fault not_installed': (box, dir) => changeSettings(box, dir, { enabledPlugins: { 'foo@market': true } }),
    'fault ignored_servers, in mcp.json': (box, dir) =>
      box.write({ 'mcp.json': { mcpServers: { a: server('a') } } }, dir),
    'fault ignored_servers, in settings': (box, dir) => changeSettings(box, dir, { mcpServers: { a: server('a') } }),
    'fault missing_command, of a hook': (box, dir) =>
      changeSettings(box, dir, { hooks: hook('A=b bash "$HOME/gone.sh" || true') }),
    'fault missing_command, of a server': (box) => box.ccp('add-mcp work a -- no-such-program'),
    'warning foreign_reference, mended': (box, dir) => {
      for (const where of [dir, '.claude']) box.write({ 'a.sh': '#!/bin/sh\n' }, where);
      changeSettings(box, dir, { hooks: hook('~/.claude/a.sh') });
    },
    'fault foreign_link': async (box, dir) => fs.symlinkSync(await box.create('other'), `${dir}/projects`),
    'fault broken_share, mended': async (box, dir) => {
      await box.ccp('share work skills --from default');
      fs.rmSync(`${dir}/skills`);
    },
    'fault copied_login': (box) => box.write(login('token-work'), '.claude'),
    'fault loose_permissions, mended': (box, dir) => fs.chmodSync(`${dir}/.credentials.json`, 0o644),
    'warning sign_in_variables': (box) => (box.env.ANTHROPIC_API_KEY = 'SECRET'),
    'warning project_sign_in': (box) =>
      box.write({ '.ccprofile': 'work', '.claude/settings.json': { env: { ANTHROPIC_API_KEY: 'SECRET' } } }, 'project'),
    'warning home_wide': (box) => box.write({ 'CLAUDE.md': '' }),
    'warning home_excludes, mended': (box, dir) => box.write({ 'settings.json': {} }, dir),
    'fault unknown_profile': (box) => box.write({ 'project/.ccprofile': 'wrok' }),
  };

  test.for(Object.keys(FINDINGS))('%s', async (title, { box }) => {
    const [level, code] = title.split(/[ ,]/);
    await withShim(box);
    await FINDINGS[title](box, await signedIn(box, 'work'));
    const { code: status, stdout } = await box.tryCcp('doctor --json');
    const { findings } = JSON.parse(stdout);
    expect(findings).toMatchObject([{ level, code, fix: expect.any(String) }]);
    expect([status, stdout.includes('SECRET')]).toEqual([level === 'fault' ? 1 : 0, false]);
    if (code === 'ignored_servers') await box.ok('sh', ['-c', findings[0].fix]);
    expect(await codes(box, '--fix')).toEqual(title.endsWith('mended') || code === 'ignored_servers' ? [] : [code]);
  });

  test('--fix frees an adopted `cp -r` copy from its source, and keeps a backup', async ({ box, source }) => {
    await withShim(box);
    await box.ok('sh', ['-c', 'cp -r ~/.claude ~/copy && rm ~/copy/.credentials.json']);
    await box.ccp('adopt copy ~/copy');
    const before = snapshot(source);
    expect(await codes(box, 'copy')).toContain('foreign_plugins');
    box.write({ [`copy/sessions/${process.pid}.json`]: {} });
    expect(await codes(box, 'copy --fix')).toEqual(['foreign_plugins']);
    fs.rmSync(box.path('copy/sessions'), { recursive: true });
    const { findings, backups } = await box.ccpJson('doctor copy --fix');
    expect([findings, snapshot(source)]).toEqual([[], before]);
    expect(box.read(backups[0], 'plugins/installed_plugins.json')).toContain(`${source}/plugins`);
    await box.tryCcp('exec copy -- claude -p hello');
    expect(hooksRun(box)).toContain(`foo 1.0.0 ${box.path('copy')}/plugins/cache/market/foo/1.0.0`);
  });

  test('--fix follows a home that has moved', async ({ box, api, source }) => {
    await signedIn(box, 'work', '--from', source);
    await box.create('api', '--from', 'work', '--share', 'login,skills');
    const moved = `${box.root}/moved`;
    fs.renameSync(box.home, moved);
    Object.assign(box, { home: moved, project: `${moved}/project`, store: `${moved}/.local/share/ccp` });
    box.env.HOME = moved;
    await withShim(box);
    expectFailure(await box.tryCcp('exec api'), 125, 'ccp doctor');
    await box.tryCcp('doctor --fix');
    await box.ccp('exec api -- claude -p hello');
    expect(api.requests.at(-1)).toMatchObject({
      credentials: ['token-work'],
      raw: expect.stringContaining('own-skill'),
    });
    expect(hooksRun(box).join()).toContain(`foo 1.0.0 ${box.store}/dirs/api-`);
  });
});
