// The isolation suite. The official Agent SDK does the looking, and `ccp show` has to agree with it.
// Every part carries a tag: a and b for the profiles, ap and bp for their plugins, project, local and decoy.
import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  clearLogs,
  components,
  hooksRun,
  instructions,
  loggingHook,
  login,
  server,
  serveMarketplace,
  serverStarts,
} from '../support/fixtures.js';
import { startAnthropic } from '../support/mock-api.js';
import { Sandbox } from '../support/sandbox.js';
import { changeSettings, isRunning, snapshot, throughSdk } from '../support/test.js';

let box, api, market, decoy;
const everyServer = [];

const settingsOf = (tag) => ({ hooks: loggingHook(tag), env: { WINNER: tag, [`FROM_${tag}`]: '1' } });

async function furnish(dir, tag) {
  await box.claude(dir, `plugin marketplace add ${market.url}`);
  await box.claude(dir, `plugin install ${tag}p@market`);
  await box.claude(dir, ['mcp', 'add-json', '--scope=user', `${tag}-srv`, JSON.stringify(server(`${tag}-srv`))]);
  box.write({ ...components(tag), ...instructions(tag), ...login(tag) }, dir ?? '.claude');
  changeSettings(box, dir ?? '.claude', settingsOf(tag));
}

beforeAll(async () => {
  box = new Sandbox();
  api = await startAnthropic(box);
  market = await serveMarketplace(box, ['ap', 'bp', 'decoyp']);
  await furnish(undefined, 'decoy');
  for (const tag of ['a', 'b']) await furnish(await box.create(tag), tag);
  box.write(
    { ...components('project'), ...instructions('project'), 'settings.json': settingsOf('project') },
    'project/.claude',
  );
  box.write({ '.mcp.json': { mcpServers: { 'project-srv': server('project-srv') } }, 'sub/file': '' }, 'project');
  await box.ok('sh', ['-c', 'git init -q && git add . && git commit -qm x && git worktree add -q ../tree']);
  box.write({ 'CLAUDE.local.md': 'local-memory', '.claude/settings.local.json': settingsOf('local') }, 'project');
  decoy = [snapshot(box.path('.claude')), box.read('.claude.json')];
});

afterAll(() => {
  for (const running of [api, market]) running?.close();
  box?.remove();
});

const tagsOf = (names, kind) =>
  [...new Set(names.flatMap((name) => new RegExp(`(\\w+)-${kind}$`).exec(name)?.[1] ?? []))].sort();
const namesOf = (items) => items.map(({ name }) => name);
const memoryTags = (files, kind) =>
  tagsOf(
    files.map((file) => box.read(file).trim()),
    kind,
  );
const serverTags = (servers) =>
  tagsOf(
    namesOf(servers).map((name) => name.replace(':srv', '-srv')),
    'srv',
  );

async function sdkSees(profile, settingSources, cwd) {
  const { agents, commands, servers, memoryFiles, settings, plugins } = await throughSdk(
    box,
    { ccp: { profile, settingSources } },
    { cwd },
  );
  const files = memoryFiles.map(({ path }) => path);
  expect(servers.filter(({ status }) => status !== 'connected')).toEqual([]);
  return {
    parts: {
      agents: tagsOf(namesOf(agents), 'agent'),
      commands: tagsOf(namesOf(commands), 'command'),
      skills: tagsOf(namesOf(commands), 'skill'),
      memory: memoryTags(files, 'memory'),
      rules: memoryTags(files, 'rule'),
      servers: serverTags(servers),
      plugins: plugins.filter(({ path }) => path !== 'builtin').map(({ source, version }) => `${source} ${version}`),
    },
    settings: Object.keys(settings.env ?? {})
      .flatMap((name) => /^FROM_(.*)/.exec(name)?.[1] ?? [])
      .sort(),
    winner: settings.env?.WINNER,
  };
}

async function showSees(profile, sources, cwd) {
  const shown = await box.ccpJson(['show', profile, `--setting-sources=${sources.join()}`], { cwd });
  const files = namesOf(shown.instructions);
  return {
    parts: {
      agents: tagsOf(namesOf(shown.agents), 'agent'),
      commands: tagsOf(namesOf(shown.commands), 'command'),
      skills: tagsOf(namesOf(shown.skills), 'skill'),
      memory: memoryTags(files, 'memory'),
      rules: memoryTags(files, 'rule'),
      servers: serverTags(shown.servers),
      plugins: shown.plugins.map(({ name, version }) => `${name} ${version}`),
    },
    hooks: shown.hooks
      .map(({ from, plugin }) => (from === 'profile' ? profile : (plugin?.split('@')[0] ?? from)))
      .sort(),
  };
}

function expected(profile, sources, { version = '1.0.0', projectSettings = true } = {}) {
  const when = (source, ...tags) => (sources.includes(source) ? tags : []);
  const all = [...when('user', profile, `${profile}p`), ...when('project', 'project')];
  const settings = [
    ...when('user', profile),
    ...(projectSettings ? when('project', 'project') : []),
    ...when('local', 'local'),
  ];
  const rules = [...when('user', profile), ...when('project', 'project')];
  return {
    parts: {
      agents: all,
      commands: all,
      skills: all,
      servers: all,
      rules,
      memory: [...rules, ...when('local', 'local')].sort(),
      plugins: when('user', `${profile}p@market ${version}`),
    },
    winner: settings.at(-1),
    settings: [...settings].sort(),
    hooks: [...settings, ...when('user', `${profile}p`)].sort(),
  };
}

async function check(profile, sources, { cwd = box.project, ...options } = {}) {
  const { parts, hooks, settings, winner } = expected(profile, sources, options);
  clearLogs(box);
  expect(await showSees(profile, sources, cwd)).toEqual({ parts, hooks });
  expect([hooksRun(box), serverStarts(box)]).toEqual([[], []]);
  expect(await sdkSees(profile, sources, cwd)).toEqual({ parts, settings, winner });
  expect(
    hooksRun(box)
      .map((line) => line.split(' ')[0])
      .sort(),
  ).toEqual(hooks);
  everyServer.push(...serverStarts(box));
}

const USUAL = ['user', 'project'];

test.for([USUAL, ['user'], ['project'], [], [...USUAL, 'local']].map((sources) => ({ sources })))(
  'the sources $sources include exactly what they name',
  async ({ sources }) => {
    for (const profile of ['a', 'b']) await check(profile, sources);
  },
);

// Claude reads a project's shared settings only in the folder where it starts.
test('from a subdirectory', () => check('a', USUAL, { cwd: box.path('project/sub'), projectSettings: false }));

test('from a worktree', () => check('b', USUAL, { cwd: box.path('tree') }));

test('with several workers in each profile', async () => {
  const profiles = ['a', 'a', 'a', 'b', 'b', 'b'];
  const seen = await Promise.all(profiles.map((profile) => sdkSees(profile, USUAL, box.project)));
  expect(seen.map(({ parts }) => parts)).toEqual(profiles.map((profile) => expected(profile, USUAL).parts));
  everyServer.push(...serverStarts(box));
});

test("after one profile's plugin is updated", async () => {
  await market.publish('2.0.0');
  await box.ccp('update-plugins a');
  await check('a', USUAL, { version: '2.0.0' });
  await check('b', USUAL);
});

test('the decoy is unchanged, no model request was sent, and every server has exited', async () => {
  expect([snapshot(box.path('.claude')), box.read('.claude.json')]).toEqual(decoy);
  expect(api.requests.filter(({ url }) => url.includes('/messages'))).toEqual([]);
  expect(api.credentials()).not.toContain('decoy');
  expect(everyServer.length).toBeGreaterThan(0);
  await expect.poll(() => everyServer.filter(({ pid }) => isRunning(pid))).toEqual([]);
  expect((await box.ccpJson('list')).map(({ running }) => running)).toEqual([0, 0, 0]);
});
