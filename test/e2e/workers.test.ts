import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect } from 'vitest';
import {
  clearLogs,
  components,
  hook,
  hooksRun,
  instructions,
  loggingHook,
  login,
  server,
  serversStarted,
  serverStarts,
  writeMarketplace,
} from '../support/fixtures.js';
import { callTool, startAnthropic } from '../support/mock-api.js';
import {
  changeSettings,
  closing,
  expectFailure,
  gateway,
  isRunning,
  processesIn,
  requestOf,
  signedIn,
  snapshot,
  test,
  toolsOf,
  untilAsked,
  untilPrinted,
} from '../support/test.js';

const SERVERS = ['s0', 's1', 's2', 's3', 's4'];

/** `work` has 200 MCP tools in five servers and three plugins, of which bar needs dep. The project has a server too. */
const withWork = test.extend({
  work: [
    async ({ box }, use) => {
      const dir = await signedIn(box, 'work');
      await box.claude(dir, [
        'plugin',
        'marketplace',
        'add',
        writeMarketplace(box, 'market', ['foo', 'bar', 'dep', 'late'], { dependencies: { bar: ['dep'] } }),
      ]);
      for (const id of ['foo', 'bar']) await box.claude(dir, `plugin install ${id}`);
      const mcpServers = Object.fromEntries(SERVERS.map((name) => [name, server(name, 40)]));
      box.write(
        {
          ...components('own'),
          ...instructions('own'),
          '.claude.json': { ...box.json(dir, '.claude.json'), mcpServers },
        },
        dir,
      );
      changeSettings(box, dir, { hooks: loggingHook('own') });
      box.write({ '.mcp.json': { mcpServers: { proj: server('proj') } }, 'CLAUDE.md': 'project-memory' }, 'project');
      box.write(components('project'), 'project/.claude');
      await use(dir);
      await expect.poll(() => serverStarts(box).filter(({ pid }) => isRunning(pid))).toEqual([]);
    },
    { auto: true },
  ],
});

/** What one call sent and started. */
async function call(box, api, options, claudeArgs) {
  clearLogs(box);
  const request = await requestOf(box, api, ['work', ...options.split(' ').filter(Boolean)], claudeArgs);
  const plugins = ['bar', 'dep', 'foo', 'late'].filter((name) => request.raw.includes(`${name}-skill`));
  return {
    ...request,
    plugins,
    tools: toolsOf(request),
    servers: serversStarted(box),
    hooks: hooksRun(box).map((line) => line.split(' ')[0]),
  };
}

describe('--lean', () => {
  withWork("sends at most 3,000 bytes on the profile's login, and starts nothing", async ({ box, api, work }) => {
    const settings = box.read(work, 'settings.json');
    expect((await call(box, api, '')).bytes).toBeGreaterThan(50_000);
    const lean = await call(box, api, '--lean');
    expect(lean).toMatchObject({ credentials: ['token-work'], tools: [], servers: [], hooks: [], stderr: '' });
    expect(lean.bytes).toBeLessThanOrEqual(3000);
    expect(lean.raw).not.toMatch(/-(memory|rule|skill)/);
    expect(box.read(work, 'settings.json')).toBe(settings);
  });

  withWork('adds back just what the caller names', async ({ box, api }) => {
    const read = await call(box, api, '--lean', ['--tools', 'Read', '--system-prompt', 'my-prompt']);
    expect(read).toMatchObject({
      tools: ['Read'],
      servers: [],
      hooks: ['own'],
      plugins: [],
      stderr: '',
      raw: expect.stringContaining('my-prompt'),
    });
    const one = await call(box, api, '--lean --only-mcp s1');
    expect(one).toMatchObject({ servers: ['s1'], tools: expect.arrayContaining(['ToolSearch']), stderr: '' });
    expect(one.bytes).toBeLessThan(6000);
    expect((await call(box, api, '--lean --only-mcp plugin:foo:srv', ['--tools=Read'])).servers).toEqual(['foo-srv']);
  });

  withWork.for(['a hook', "a plugin's hook", 'a rule', 'nothing'])(
    'with a tool back, %s guards it',
    async (guard, { box, work }) => {
      const api = await closing(startAnthropic(box, { reply: callTool('Bash', { command: 'touch ran' }) }));
      const hooks = hook('exit 2', 'PreToolUse');
      if (guard === 'a hook') changeSettings(box, work, { hooks });
      if (guard === 'a rule') changeSettings(box, work, { permissions: { deny: ['Bash(touch *)'] } });
      if (guard === "a plugin's hook") box.write({ 'market/plugins/foo/hooks/hooks.json': { hooks } });
      await call(box, api, '--lean', ['--tools=Bash', '--allowedTools=Bash']);
      expect(box.exists('project/ran')).toBe(guard === 'nothing');
    },
  );
});

describe('masks', () => {
  withWork('leave out what they name, and --only everything else', async ({ box, api, work }) => {
    const pluginServers = ['bar-srv', 'dep-srv', 'foo-srv'];
    expect(await call(box, api, '--without-plugin foo --without-mcp s0 --without-mcp plugin:dep:srv')).toMatchObject({
      plugins: ['bar', 'dep'],
      servers: ['bar-srv', 'proj', ...SERVERS.slice(1)],
    });
    expect(await call(box, api, '--only-mcp s2 --only-mcp proj')).toMatchObject({
      plugins: ['bar', 'dep', 'foo'],
      servers: ['proj', 's2'],
    });
    expect((await call(box, api, '--only-mcp plugin:bar:srv')).servers).toEqual(['bar-srv']);
    expect((await call(box, api, '--no-connectors')).servers).toEqual([...pluginServers, 'proj', ...SERVERS]);

    const { raw } = await call(box, api, '--no-mcp --without-skill own-skill --without-skill project-skill');
    expect(raw).not.toMatch(/(own|project)-skill/);
    expect(raw).toContain('own-command');

    await box.claude(work, 'plugin install late --scope project');
    changeSettings(box, work, { allowedMcpServers: [{ serverName: 's0' }] });
    expect(await call(box, api, '--only-plugin bar --no-mcp')).toMatchObject({ plugins: ['bar', 'dep'], servers: [] });
  });

  withWork('--no-plugins, --only-skill and one connector, which show takes too', async ({ box, api }) => {
    const { plugins, servers, raw } = await call(box, api, '--no-plugins --only-skill own-skill');
    expect([plugins, servers]).toEqual([[], ['proj', ...SERVERS]]);
    expect(raw.match(/- (\w+-(skill|command)|update-config)/g)).toEqual(['- own-skill']);
    const shown = await box.ccpJson('show work --only-plugin foo --only-mcp s1 --without-skill own-skill');
    const names = (list) => list.filter(({ status }) => status !== 'disabled').map(({ name }) => name);
    expect([names(shown.plugins), names(shown.servers)]).toEqual([['foo@market'], ['s1']]);
    expect(JSON.stringify(shown)).not.toContain('own-skill');
    expect(JSON.stringify(await box.ccpJson('show work --lean'))).not.toMatch(/-skill|CLAUDE\.md/);
  });

  test('a connector can be left out by name, and counts for the ToolSearch trap', async ({ box }) => {
    const api = await closing(startAnthropic(box, { connectors: ['Mail', 'Drive'] }));
    const dir = await signedIn(box, 'work');
    const { claudeAiOauth } = box.json(dir, '.credentials.json');
    box.write(
      {
        '.credentials.json': {
          claudeAiOauth: { ...claudeAiOauth, scopes: [...claudeAiOauth.scopes, 'user:mcp_servers'] },
        },
      },
      dir,
    );
    const shown = async (...masks) => {
      const { stdout } = await box.ccp([
        'exec',
        'work',
        ...masks,
        ...'-- -p hi --output-format stream-json --verbose'.split(' '),
      ]);
      return [...new Set(stdout.match(/claude\.ai (Mail|Drive)/g))].sort();
    };
    // Claude does not wait for connectors, so a busy machine may miss one.
    const patiently = { timeout: 30_000 };
    await expect.poll(shown, patiently).toEqual(['claude.ai Drive', 'claude.ai Mail']);
    await expect.poll(() => shown('--without-mcp', 'claude.ai Mail'), patiently).toEqual(['claude.ai Drive']);
    expectFailure(await box.tryCcp(['exec', 'work', '--only-mcp', 'claude.ai Mail']), 2, '--without-mcp');
    expect((await requestOf(box, api, ['work'], ['--tools', ''])).stderr).toContain('claude.ai connectors');
    expect((await requestOf(box, api, ['work', '--no-connectors'], ['--tools', ''])).stderr).toBe('');
  });

  withWork('refuse what Claude would ignore', async ({ box, work }) => {
    const refusals = [
      ['--only-plugin fooo -- claude -p x', 125, 'no plugin named'],
      ['--without-mcp prj -- claude -p x', 125, 'Did you mean proj?'],
      ['--without-skill nope -- claude -p x', 125, 'no skill named'],
      ['--without-skill foo:foo-skill -- claude -p x', 125, '--without-plugin foo@market'],
      ['--without-plugin dep -- claude -p x', 125, 'bar@market needs it'],
      ['--only-mcp srv -- claude -p x', 2, 'could be'],
      ['--no-mcp --only-mcp s0 -- claude -p x', 2, 'both'],
      ['--lean -- node -e 0', 2, "Claude's flags"],
      ['--no-mcp -- claude mcp list', 2, 'no conversation'],
    ];
    for (const [words, code, cause] of refusals) expectFailure(await box.tryCcp(`exec work ${words}`), code, cause);
    expect(box.exists(work, 'projects')).toBe(false);
  });

  withWork("merge with the caller's --settings, whose secrets stay off the command line", async ({ box, api }) => {
    const settings = {
      env: { TOKEN: 'SECRET' },
      deniedMcpServers: [{ serverName: 's1' }],
      hooks: hook('ps -ww -o args= -p $PPID > ~/cmdline'),
    };
    box.write({ 'project/mine.json': settings });
    const { servers } = await call(box, api, '--without-mcp s0 --only-plugin dep', ['--settings', 'mine.json']);
    expect(servers).toEqual(['dep-srv', 'proj', 's2', 's3', 's4']);
    expect(serverStarts(box)[0].token).toBe('SECRET');
    expect(box.read('cmdline')).toContain('--settings=');
    expect(box.read('cmdline')).not.toContain('SECRET');
    expect(fs.readdirSync(`${box.store}/scratch`)).toEqual([]);
  });

  withWork("the caller's ToolSearch trap gets one line, and the arguments stay", async ({ box, api }) => {
    const sprung = await call(box, api, '', ['--tools', '']);
    expect(sprung.tools.length).toBeGreaterThan(200);
    expect(sprung.stderr).toMatch(/^ccp: --tools leaves out ToolSearch.*add ToolSearch.*\n$/);
    for (const [options, args] of [
      ['--no-mcp', ['--tools=']],
      ['', ['--tools=', '--strict-mcp-config']],
      ['', ['--tools=Read,ToolSearch']],
    ]) {
      expect((await call(box, api, options, args)).stderr).toBe('');
    }
  });

  withWork('16 workers over two profiles do not mix', async ({ box, api, work }) => {
    box.write(login('token-twin'), await box.create('twin', '--from', work));
    const workers = Array.from({ length: 16 }, (_, n) => ({
      n,
      profile: n % 2 ? 'work' : 'twin',
      plugin: n % 4 < 2 ? 'foo' : 'dep',
      mcp: SERVERS[n % 5],
    }));
    await Promise.all(
      workers.map(({ n, profile, plugin, mcp }) =>
        box.ccp(`exec ${profile} --only-plugin ${plugin} --only-mcp ${mcp} -- claude -p worker-${n}.`, {
          env: { TOKEN: `${n}` },
        }),
      ),
    );
    for (const { n, profile, plugin, mcp } of workers) {
      const { raw, credentials } = api.requests.find((request) => request.raw.includes(`worker-${n}.`));
      expect([
        credentials,
        raw.match(/(foo|bar|dep)-skill/g)[0],
        new Set(raw.match(/(foo|bar|dep)-skill/g)).size,
      ]).toEqual([[`token-${profile}`], `${plugin}-skill`, 1]);
      expect(
        serverStarts(box)
          .filter(({ token }) => token === `${n}`)
          .map(({ name }) => name),
      ).toEqual([mcp]);
    }
  });
});

describe('--token-ceiling', () => {
  const usage = { input_tokens: 100, cache_creation_input_tokens: 20, cache_read_input_tokens: 3 };
  const watched = (box, ceiling, format, alarm = []) =>
    box.tryCcp([
      'exec',
      'work',
      '--token-ceiling',
      ceiling,
      ...alarm,
      '--',
      'claude',
      '-p',
      'hello',
      '--output-format',
      ...format.split(' '),
    ]);

  test('counts cache tokens in each format, and leaves output and status alone', async ({ box }) => {
    await closing(startAnthropic(box, { usage }));
    await signedIn(box, 'work');
    for (const format of ['json', 'json --verbose', 'stream-json --verbose']) {
      expect(await watched(box, '122', format)).toMatchObject({
        code: 0,
        stderr: 'ccp: work used 123 input tokens, over the ceiling of 122.\n',
        stdout: expect.stringContaining('pong'),
      });
    }
    expect(await watched(box, '123', 'json')).toMatchObject({ code: 0, stderr: '' });
    expectFailure(await watched(box, '123', 'text'), 2, '--output-format json');
    expectFailure(await watched(box, 'many', 'json'), 2, 'whole number');
  });

  test('does not hold streaming up', async ({ box }) => {
    let answer;
    const answered = new Promise((resolve) => (answer = resolve));
    await closing(startAnthropic(box, { reply: () => answered }));
    await signedIn(box, 'work');
    const child = box.start(
      'ccp',
      'exec work --token-ceiling 1 -- claude -p hello --output-format stream-json --verbose'.split(' '),
    );
    await untilPrinted(child, '"subtype":"init"');
    answer({ type: 'text', text: 'late' });
    expect((await child.done).code).toBe(0);
  });

  const LOOP = { type: 'tool_use', name: 'Glob', input: { pattern: 'x' } };
  const STREAM = 'stream-json --verbose';

  test.for(['json', STREAM])("counts a subagent's tokens in %s", async (format, { box }) => {
    const delegate = callTool('Agent', { description: 'Help', prompt: 'sub-prompt', run_in_background: false });
    const reply = (request) =>
      request.raw.includes('hello') ? delegate(request) : callTool(LOOP.name, LOOP.input)(request);
    await closing(startAnthropic(box, { usage: { input_tokens: 1000 }, reply }));
    await signedIn(box, 'work');
    expect((await watched(box, '3500', format)).stderr).toContain('used 4,000 input tokens');
  });

  test('does not count what a resumed conversation used before', async ({ box }) => {
    await closing(startAnthropic(box, { usage }));
    await signedIn(box, 'work');
    const { session_id: id } = JSON.parse((await watched(box, '123', 'json -n nightly')).stdout);
    for (const resume of ['--continue', '--resume nightly', `--resume ${id}`, `--resume ${id} --fork-session`])
      expect((await watched(box, '122', `json ${resume}`)).stderr).toContain('used 123 input');
  });

  test('--stop-at-ceiling ends a loop with 124', async ({ box }) => {
    const api = await closing(startAnthropic(box, { usage, reply: () => sleep(50, LOOP) }));
    await signedIn(box, 'work');
    expectFailure(await watched(box, '300', STREAM, ['--stop-at-ceiling']), 124, 'used 369 input tokens', 'stopped');
    expect(api.requests.filter(({ isMessage }) => isMessage).length).toBeLessThan(8);
    expectFailure(await watched(box, '300', 'json', ['--stop-at-ceiling']), 2, 'stream-json');
  });

  test('a loop that is killed has raised its alarm, and one that failed is tried again', async ({ box }) => {
    await closing(startAnthropic(box, { usage, reply: () => LOOP }));
    await signedIn(box, 'work');
    const args = (alarm) => [
      'exec',
      'work',
      '--token-ceiling=300',
      '--on-breach',
      alarm,
      ...`-- -p hi --output-format ${STREAM}`.split(' '),
    ];
    const failing = box.start('ccp', args('touch ~/tried; exit 3'));
    await expect.poll(() => box.exists('tried')).toBe(true);
    failing.kill();
    expect((await failing.done).stderr).toContain('ended with 3');
    const killed = box.start('ccp', args('touch ~/begun; sleep 0.3; touch ~/raised'), { detached: true });
    await expect.poll(() => box.exists('begun')).toBe(true);
    process.kill(-killed.pid, 'SIGKILL');
    await expect.poll(() => box.exists('raised')).toBe(true);
  });

  test('raises the alarm once among 20 workers', async ({ box }) => {
    await closing(startAnthropic(box, { usage }));
    await signedIn(box, 'work');
    const alarm = [
      '--on-breach',
      'echo $CCP_BREACH_PROFILE $CCP_BREACH_TOKENS $CCP_BREACH_CEILING $CCP_BREACH_CACHE_READ >> ~/alarms; echo noise',
    ];
    const results = await Promise.all(Array.from({ length: 20 }, () => watched(box, '50', 'json', alarm)));
    for (const { code, stdout, stderr } of results)
      expect([code, JSON.parse(stdout).result, stderr.includes('over the ceiling')]).toEqual([0, 'pong', true]);
    expect(box.read('alarms')).toBe('work 123 50 3\n');
  });
});

describe('--temp', () => {
  const dirsIn = (box) => fs.readdirSync(`${box.store}/dirs`);

  withWork('loads what its source does, and leaves no trace in it or in the store', async ({ box, api, work }) => {
    const before = snapshot(work);
    expect(await call(box, api, '--temp --only-plugin foo')).toMatchObject({
      credentials: ['token-work'],
      plugins: ['foo'],
    });
    expect((await box.ccp(['exec', 'work', '--temp', '--', 'ccp', 'path'])).stdout).toContain('/dirs/temp-');
    expect([snapshot(work), dirsIn(box).length, fs.readdirSync(`${box.store}/trash`)]).toEqual([before, 1, []]);
  });

  test('does not take the id of a Claude in another container for a process here', async ({ box }) => {
    await signedIn(box, 'work');
    const marker = `mkdir -p "$CLAUDE_CONFIG_DIR/sessions"; echo '{"pidDomain":"linux:other:pid:[1]"}' > "$CLAUDE_CONFIG_DIR/sessions/$0.json"`;
    const bystander = box.start('sleep', ['60']);
    await box.ok('ccp', ['exec', 'work', '--temp', '--', 'sh', '-c', marker, String(bystander.pid)]);
    expect(await Promise.race([bystander.done, 'alive'])).toBe('alive');
    bystander.kill();
  });

  test('ends a Claude that a script left running, before the directory goes', async ({ box }) => {
    const api = await closing(startAnthropic(box, { reply: () => new Promise(() => {}) }));
    await signedIn(box, 'work');
    const child = box.start('ccp', [
      'exec',
      'work',
      '--temp',
      '--',
      'sh',
      '-c',
      'claude -p hello > /dev/null 2>&1; echo after',
    ]);
    await untilAsked(api, 'hello');
    child.kill();
    await child.done;
    expect([processesIn(box), dirsIn(box).length]).toEqual([[], 1]);
  });

  test('is refused for a background job, and with --keep can be restored', async ({ box, api }) => {
    await signedIn(box, 'work');
    expectFailure(await box.tryCcp('exec work --temp -- claude --bg hello'), 125, 'ends with ccp');
    const [, name] = /ccp restore (\S+)/.exec((await box.ccp('exec work --temp --keep -- -p kept-words')).stderr);
    await box.ccp(`restore ${name}`);
    await box.ccp(`exec ${name} claude -p more --continue`);
    expect(api.requests.at(-1)).toMatchObject({
      credentials: ['token-work'],
      raw: expect.stringContaining('kept-words'),
    });
  });

  test('signs in as its source does', async ({ box, api }) => {
    const own = await gateway();
    const env = { ANTHROPIC_API_KEY: 'exported' };
    await box.create('environment');
    box.write({ '.claude.json': { primaryApiKey: 'console-key' } }, await box.create('console'));
    await box.create('gateway');
    await box.ccp(['login', 'gateway', '--key-command', 'echo gateway-key', '--base-url', own.url]);
    for (const [name, key] of [
      ['environment', 'exported'],
      ['default', 'exported'],
      ['console', 'console-key'],
    ]) {
      expect((await requestOf(box, api, [name, '--temp'], [], { env })).credentials).toEqual([key]);
    }
    await box.ccp('exec gateway --temp -- claude -p hello', { env });
    expect(own.credentials()).toEqual(['gateway-key']);
    expect((await box.ccpJson('list')).map(({ dir }) => dir).join()).not.toContain('temp-');
  });

  test.for(['SIGTERM', 'SIGINT', 'SIGKILL'])('is gone after %s, at the latest with gc', async (signal, { box }) => {
    await box.create('work');
    const child = box.start('ccp', ['exec', 'work', '--temp', '--', 'sh', '-c', 'echo ready; exec sleep 60'], {
      detached: true,
    });
    await untilPrinted(child, 'ready');
    await box.ccp('gc');
    expect(dirsIn(box)).toHaveLength(2);
    process.kill(signal === 'SIGKILL' ? -child.pid : child.pid, signal);
    expect((await child.done).signal).toBe(signal);
    if (signal === 'SIGKILL') await box.ccp('gc');
    expect(dirsIn(box)).toHaveLength(1);
  });
});

test.for(['--lean', '--template lean'])('%s gives structured output', async (options, { box }) => {
  const api = await closing(startAnthropic(box, { reply: callTool('StructuredOutput', { kind: 'bug' }) }));
  await signedIn(box, 'work');
  const { stdout } = await box.ccp(
    `exec work ${options} -- -p hi --output-format json --json-schema {"type":"object"}`,
  );
  expect([JSON.parse(stdout).structured_output, toolsOf(api.requests.at(-1))]).toEqual([
    { kind: 'bug' },
    ['StructuredOutput'],
  ]);
});

test('--dry-run prints a plan with no secret in it that works, or the refusal', async ({ box, api }) => {
  await box.create('work');
  await box.ccp('login work --token', { input: 'sk-ant-oat01-made-up-token' });
  const env = { ANTHROPIC_API_KEY: 'exported' };
  const line = 'exec work --dry-run -- -p $(id) --setting-sources=';
  const { stdout } = await box.ccp(line, { env });
  expect([stdout.includes('made-up'), stdout.includes('exported'), api.requests]).toEqual([false, false, []]);
  await box.ok('sh', ['-c', stdout], { env });
  expect(api.requests.at(-1)).toMatchObject({
    credentials: ['sk-ant-oat01-made-up-token'],
    raw: expect.stringContaining('$(id)'),
  });
  const refused = await box.tryCcp('exec wrok --dry-run --json');
  expect([refused.code, JSON.parse(refused.stdout).error.code]).toEqual([125, 'unknown_profile']);
});
