import { setTimeout } from 'node:timers/promises';
import { describe, expect } from 'vitest';
import { server, writeMarketplace } from '../support/fixtures.js';
import { expectFailure, inTerminal, snapshot, test } from '../support/test.js';
import { realClaude } from '../support/tools.js';

const listed = async (box, dir) =>
  JSON.parse((await box.claude(dir, 'plugin list --json')).stdout)
    .map(({ id }) => id)
    .filter((id) => !id.endsWith('@builtin'));
const serversOf = (box, dir) => box.json(dir, '.claude.json').mcpServers ?? {};

/** Puts a script before the real claude. */
function wrapClaude(box, script) {
  box.write({ 'wrapper/claude': `#!/bin/sh\n${script}\nexec '${realClaude()}' "$@"\n` });
  box.link('claude', box.path('wrapper/claude'));
}

describe('plugins', () => {
  test('go into several profiles and out again, and nowhere else', async ({ box, market }) => {
    const [a, b] = [await box.create('a'), await box.create('b')];
    box.write({ 'project/.claude/settings.json': { enabledPlugins: { 'foo@market': false } } });
    const project = snapshot(box.project);
    await box.ccp(`add-marketplace all ${market.url}`);
    await box.ccp('install-plugin a,b foo@market bar');
    for (const dir of [a, b]) expect(await listed(box, dir)).toEqual(['bar@market', 'dep@market', 'foo@market']);
    expect((await box.ccp('install-plugin a foo@market')).stdout).toContain('already installed');

    box.write({ 'plugins/data/foo-market/db': 'mine', 'plugins/data/bar-market/db': 'mine' }, a);
    await box.ccp('uninstall-plugin a foo');
    await box.ccp('uninstall-plugin a foo');
    await box.ccp('remove-marketplace a market');
    expect(await listed(box, a)).toEqual([]);
    expect(Object.values(snapshot(`${a}/plugins/data`))).toEqual(['mine', 'mine']);
    expect(await listed(box, b)).toHaveLength(3);
    expect(snapshot(box.project)).toEqual(project);
    expect(box.exists('.claude')).toBe(false);
  });

  test('a failure names its profile and cause, and the rest finish', async ({ box }) => {
    const [a] = [await box.create('a'), await box.create('b')];
    writeMarketplace(box, 'project/market', ['foo']);
    await box.ccp('add-marketplace a ./market');
    expectFailure(
      await box.tryCcp('install-plugin all fooo@market foo@market'),
      1,
      'a: There is no plugin fooo in market. Did you mean foo?',
      'b: There is no marketplace named market',
    );
    expect(await listed(box, a)).toEqual(['foo@market']);
    const codes = (await box.ccpJson('install-plugin all fooo@market')).map(({ errors }) => errors[0].code);
    expect(codes).toEqual(['unknown_plugin', 'unknown_marketplace']);
  });

  test('an unreachable remote is not "up to date"', async ({ box, market }) => {
    await box.create('a');
    await box.ccp(`add-marketplace a ${market.url}`);
    await box.ccp('install-plugin a foo@market');
    market.close();
    const result = await box.tryCcp('update-plugins a');
    expectFailure(result, 1, 'a: Failed to refresh');
    expect(result.stdout).not.toContain('up to date');
    expect((await box.tryCcp(`add-marketplace a ${market.url.replace('//', '//me:SECRET@')}`)).stderr).not.toContain(
      'SECRET',
    );
  });

  test('show progress on a terminal, and keep it out of the results', async ({ box, market }) => {
    await box.create('a');
    const { stdout } = await inTerminal(box, `ccp add-marketplace a ${market.url} > out`).done;
    expect(stdout).toContain(' a');
    expect(box.read('project/out')).toBe('a: added the marketplace market\n');
  });

  test('with no claude, the error says how to get it', async ({ box }) => {
    await box.create('a');
    box.link('claude');
    expectFailure(await box.tryCcp('install-plugin a foo@market'), 1, 'npm install -g @anthropic-ai/claude-code');
  });
});

describe('add-mcp', () => {
  test('takes a file, JSON, standard input, a URL and a command, and no secret goes on a command line', async ({
    box,
  }) => {
    const dir = await box.create('a');
    wrapClaude(box, 'echo "$@" >> ~/args.log');
    const secret = { command: 'x', env: { TOKEN: 'SECRET' } };
    box.write({
      'project/servers.json': Buffer.from(`\ufeff${JSON.stringify({ mcpServers: { file: secret } })}`, 'utf16le'),
    });
    await box.ccp('add-mcp a servers.json');
    await box.ccp(['add-mcp', 'a', 'json', '{"command":"y"}']);
    await box.ccp('add-mcp a -', { input: '"piped": {"command": "z"},' });
    await box.ccp('add-mcp a web http://127.0.0.1:9/mcp');
    await box.ccp('add-mcp a line -- npx -y --json -- pkg');
    expect(serversOf(box, dir)).toMatchObject({
      file: secret,
      json: { command: 'y' },
      piped: { command: 'z' },
      web: { type: 'http', url: 'http://127.0.0.1:9/mcp' },
      line: { command: 'npx', args: ['-y', '--json', '--', 'pkg'] },
    });
    expect((await box.ccp('add-mcp a servers.json')).stdout).toContain('already there');
    expect(box.read('args.log')).not.toContain('SECRET');
    await box.ccp('remove-mcp a file json piped web');
    expect(Object.keys(serversOf(box, dir))).toEqual(['line']);
  });

  test("takes Claude's own options, as READMEs write them", async ({ box }) => {
    const [a, b] = [await box.create('a'), await box.create('b')];
    const lines = [
      '--transport http notion http://127.0.0.1:9/mcp --header "Authorization: Bearer a:b" -H "X-Team: web"',
      '-t sse -s user events http://127.0.0.1:9/sse',
      'air -e KEY=a=b OTHER= -- npx -y air --env x',
      '--env KEY=1 --transport stdio constructor -- node x.js',
    ];
    for (const line of lines)
      await box.ok('sh', [
        '-c',
        `ccp add-mcp a ${line} && CLAUDE_CONFIG_DIR='${b}' claude mcp add -s user ${line.replace('constructor', 'c')}`,
      ]);
    const { c, ...others } = serversOf(box, b);
    const typed = Object.entries(serversOf(box, a)).map(([name, server]) => [name, { type: 'stdio', ...server }]);
    expect(typed).toEqual(Object.entries({ ...others, constructor: c }));
    for (const [line, words] of [
      ['x -e SECRET -- y', 'NAME=VALUE'],
      ['x -H A:SECRET -- y', 'not --header'],
      ['x -t http -- y', 'one URL'],
    ]) {
      const result = await box.tryCcp(`add-mcp a ${line}`);
      expectFailure(result, 2, words);
      expect(result.stderr).not.toContain('SECRET');
    }
  });

  test.for([
    ['cwd', { bad: { command: 'x', cwd: '/srv' } }],
    ['excludeTools', { bad: { command: 'x', excludeTools: ['delete'] } }],
    ['oauth.clientSecret', { bad: { url: 'http://127.0.0.1:9', oauth: { clientId: 'a', clientSecret: 'SECRET' } } }],
    ['workspace', { workspace: { command: 'x' } }],
  ])('adds none if Claude would drop or refuse %s', async ([word, bad], { box }) => {
    const dir = await box.create('a');
    const result = await box.tryCcp(['add-mcp', 'a', JSON.stringify({ good: server('good'), ...bad })]);
    expectFailure(result, 1, word);
    expect(result.stderr).not.toContain('SECRET');
    expect(box.exists(dir, '.claude.json')).toBe(false);
  });

  test('replaces only when asked, and a failed replace leaves the old server', async ({ box }) => {
    const dir = await box.create('a');
    await box.ccp('add-mcp a notes -- old');
    expectFailure(await box.tryCcp('add-mcp a notes -- new'), 1, '--replace');
    wrapClaude(
      box,
      `case "$2$CLAUDE_CONFIG_DIR" in add-json*/dirs/*) if mkdir ~/once; then echo refused >&2; exit 1; fi;; esac`,
    );
    expectFailure(await box.tryCcp('add-mcp a notes --replace -- new'), 1, 'refused');
    expect(serversOf(box, dir).notes.command).toBe('old');
    await box.ccp('add-mcp a notes --replace -- new');
    expect(serversOf(box, dir).notes.command).toBe('new');
  });

  test.for(['SIGINT', 'SIGKILL'])(
    'a replace is finished although Ctrl-C and then %s come in the middle of it',
    async (signal, { box }) => {
      const dir = await box.create('a');
      await box.ccp('add-mcp a notes -- old');
      wrapClaude(box, `case "$2$CLAUDE_CONFIG_DIR" in add-json*/dirs/*) touch ~/between; sleep 1;; esac`);
      const child = box.start('ccp', 'add-mcp a notes --replace -- new'.split(' '), { detached: true });
      await expect.poll(() => box.exists('between')).toBe(true);
      process.kill(-child.pid, 'SIGINT');
      await setTimeout(100);
      process.kill(-child.pid, signal);
      const { stderr } = await child.done;
      await expect.poll(() => serversOf(box, dir).notes?.command).toBe('new');
      if (signal === 'SIGINT') expect(stderr).toContain('a, done: replace server notes');
      await box.ccp('undo --yes');
      expect(serversOf(box, dir).notes.command).toBe('old');
    },
  );

  test('leaves a damaged .claude.json as it is', async ({ box }) => {
    const dir = await box.create('a');
    box.write({ '.claude.json': '{"mcpSer' }, dir);
    expectFailure(await box.tryCcp('add-mcp a notes -- x'), 1, `${dir}/.claude.json`, 'backups');
    expect(box.read(dir, '.claude.json')).toBe('{"mcpSer');
  });

  test('20 at once, beside native ones, all arrive', async ({ box }) => {
    const dir = await box.create('a');
    const names = Array.from({ length: 30 }, (_, n) => `s${n}`);
    await Promise.all(
      names.map((name, n) =>
        n < 20 ? box.ccp(`add-mcp a ${name} -- x`) : box.claude(dir, `mcp add --scope user ${name} -- x`),
      ),
    );
    expect(Object.keys(serversOf(box, dir)).sort()).toEqual(names.sort());
  });
});
