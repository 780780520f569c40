import fs from 'node:fs';
import { describe, expect } from 'vitest';
import { hook, hooksRun, login, server, writeMarketplace } from '../support/fixtures.js';
import { test } from '../support/source.js';
import { changeSettings, expectFailure, signedIn, snapshot } from '../support/test.js';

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
    expect(await box.tryCcp('doctor')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^(.* \(in step\)\n)+All is well.\n$/),
    });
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
    'fault skipped_setting': (box, dir) =>
      changeSettings(box, dir, { permissions: { ...box.json(dir, 'settings.json').permissions, deny: ['Bash(('] } }),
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
    'fault foreign_link, mended': async (box, dir) => fs.symlinkSync(await box.create('other'), `${dir}/projects`),
    'warning reads_default, in a status script': (box, dir) => {
      box.write({ 'line.sh': '#!/bin/sh\njq .oauthAccount "$HOME/.claude.json"\n' }, dir);
      changeSettings(box, dir, { statusLine: { type: 'command', command: 'sh "$CLAUDE_CONFIG_DIR/line.sh"' } });
    },
    "warning reads_default, in a plugin's hook": async (box) => {
      writeMarketplace(box, 'market', ['foo']);
      const hooks = hook('node ${CLAUDE_PLUGIN_ROOT}/a.js');
      box.write({ 'hooks/hooks.json': { hooks }, 'a.js': "join(homedir(), '.claude', 'notes')" }, 'market/plugins/foo');
      await box.ccp('add-marketplace work ~/market');
      await box.ccp('install-plugin work foo');
    },
    'warning dangling_link': (_box, dir) => {
      fs.mkdirSync(`${dir}/skills`);
      fs.symlinkSync('../../.agents/skills/pdf', `${dir}/skills/pdf`);
    },
    'warning unset_variable': (box) => box.ccp('add-mcp work a -e A=${UNSET} -e B=${ALSO:-x} -e C=${HOME} -- node'),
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
    'warning home_excludes, mended': (box, dir) => changeSettings(box, dir, { claudeMdExcludes: undefined }),
    'warning home_guard, mended': (box, dir) => changeSettings(box, dir, { permissions: undefined }),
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
