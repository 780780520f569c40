import fs from 'node:fs';
import { expect } from 'vitest';
import { login, server, serversStarted } from '../support/fixtures.js';
import { callTool, startAnthropic } from '../support/mock-api.js';
import {
  changeSettings,
  changeState,
  closing,
  expectFailure,
  runningClaude,
  scale,
  signedIn,
  snapshot,
  test,
} from '../support/test.js';
import { folderOf, jsonLines, said, writeConversation } from '../support/transcripts.js';

const MOVE = 'move-history ~/acme --from a --to b';

/** `acme-app` is filed under the same name as `acme/app`, and is not the client's. */
async function populate(box) {
  const [a, b] = [await box.create('a'), await box.create('b')];
  const [api, app, lookalike, mine] = ['acme/api', 'acme/app', 'acme-app', 'acme-fans'].map((name) => box.path(name));
  const ids = {};
  for (const [name, cwd] of Object.entries({ api, app, lookalike, mine })) {
    const result = `${a}/projects/${folderOf(cwd)}/${name}-id/tool-results/1.txt`;
    const thinking = { type: 'thinking', thinking: `I read ${result}`, signature: 'made-up' };
    const lines = [said('user', `about-${name} ${result}`, { slug: `${name}-plan` }), said('assistant', [thinking])];
    ids[name] = writeConversation(box, a, cwd, lines, { id: `${name}-id`, daysAgo: 3 });
    const files = [result, `file-history/${name}-id/x@v1`, `plans/${name}-plan.md`, `paste-cache/${name}.txt`];
    box.write(
      Object.fromEntries([...files, `projects/${folderOf(cwd)}/memory/${name}.md`].map((file) => [file, name])),
      a,
    );
  }
  const prompt = (project, timestamp, name) => ({
    display: `typed-${name}`,
    pastedContents: { 1: { contentHash: name } },
    timestamp,
    project,
  });
  box.write(
    { 'history.jsonl': `${jsonLines([prompt(api, 1, 'api'), prompt(mine, 2, 'mine'), prompt(app, 5, 'app')])}` },
    a,
  );
  box.write({ 'history.jsonl': jsonLines([prompt(api, 3, 'b')]) }, b);
  const entry = (name) => ({ hasTrustDialogAccepted: true, mcpServers: { [name]: { command: name } } });
  changeState(box, a, { projects: { [api]: entry('api'), [mine]: entry('mine') } });
  changeState(box, b, { projects: { [api]: { ...entry('own'), hasTrustDialogAccepted: false } } });
  return { a, b, api, app, mine, ids };
}

const filesOf = (box, dir) => ({ ...snapshot(dir), '.claude.json': box.json(dir, '.claude.json') });
const whole = (files) => Object.fromEntries(Object.entries(files).filter(([name]) => !name.includes('.tmp.')));
const idsIn = async (box, name) => (await box.ccpJson(`history ${name}`)).map(({ id }) => id).sort();

test('day one: the real Claude continues in the new profile, with its memory and local servers', async ({ box }) => {
  const api = await closing(startAnthropic(box, { reply: callTool('Bash', { command: 'seq 100000' }) }));
  box.write(login('token-mine'), '.claude');
  const acme = await signedIn(box, 'acme');
  await box.ccp('exec -- claude -p client-words --allowedTools Bash');
  await box.ccp('exec -- claude -p personal-words --allowedTools Bash', { cwd: box.root });
  await box.claude('', ['mcp', 'add-json', 'local', JSON.stringify(server('local'))]);
  box.write({ [`projects/${folderOf(box.project)}/memory/MEMORY.md`]: 'client-memory' }, '.claude');

  const [, hinted] = /default has 1 conversation from here.*: ccp (.*)/.exec(
    (await box.ccp('use acme --private')).stderr,
  );
  expect((await box.ccp(hinted)).stdout).toContain('1 conversation, 1 memory file');
  await box.ccp('exec -- claude -p more --continue --system-prompt-snapshot=off');
  const { raw, credentials } = api.requests.at(-1);
  expect([credentials, serversStarted(box)]).toEqual([['token-acme'], ['local']]);
  expect(raw).toContain('client-words');
  expect(box.read(raw.match(new RegExp(`${acme}/projects/[\\w/-]+/tool-results/[\\w.-]+`))[0])).toContain('100000');
  await box.ccp('exec -- claude -p new');
  expect(api.requests.at(-1).raw).toContain('client-memory');
  expect(JSON.stringify([snapshot(box.path('.claude')), snapshot(`${box.store}/backups`)])).not.toMatch(
    /client-(words|memory)/,
  );
  expect(JSON.stringify(snapshot(acme))).not.toContain('personal-words');
  expect((await box.ccp('use acme --private')).stderr).not.toContain('move-history');
});

test('moves by the recorded folder and no others, and undo brings all of it back', async ({ box }) => {
  const { a, b, api, mine, ids } = await populate(box);
  const [before, { mtimeMs }] = [[a, b].map((dir) => filesOf(box, dir)), fs.statSync(ids.api.file)];
  const planned = await box.ccpJson(`${MOVE} --dry-run`);
  expect([a, b].map((dir) => filesOf(box, dir))).toEqual(before);
  const moved = await box.ccpJson(MOVE);
  expect(moved).toEqual(planned);
  expect(moved).toMatchObject({
    memoryFiles: 1,
    prompts: 2,
    projects: [api],
    left: [{ why: expect.stringContaining('acme-app uses it too') }],
  });
  expect([await idsIn(box, 'a'), await idsIn(box, 'b')]).toEqual([
    ['lookalike-id', 'mine-id'],
    ['api-id', 'app-id'],
  ]);
  expect(Object.values(snapshot(a)).filter((text) => text === 'api')).toEqual([]);
  expect(
    Object.values(snapshot(b))
      .filter((text) => /^[a-z]+$/.test(text))
      .sort(),
  ).toEqual([...Array(5).fill('api'), ...Array(4).fill('app')]);
  expect(box.read(b, 'history.jsonl').match(/typed-\w+/g)).toEqual(['typed-api', 'typed-b', 'typed-app']);
  expect(Object.keys(box.json(a, '.claude.json').projects)).toEqual([mine]);
  expect(box.json(b, '.claude.json').projects[api]).toMatchObject({
    hasTrustDialogAccepted: true,
    mcpServers: { api: {}, own: {} },
  });
  const arrived = ids.api.file.replace(a, b);
  expect(fs.statSync(arrived).mtimeMs).toBeCloseTo(mtimeMs, -1);
  expect(box.read(arrived)).toMatch(new RegExp(`about-api ${b}/[^]*I read ${a}/`));
  expect((await box.ccpJson(MOVE)).conversations).toEqual([]);

  await box.ccp('undo b --yes');
  expect([a, b].map((dir) => filesOf(box, dir))).toEqual(before);
  expect((await box.ccpJson('undo --yes')).command).toBeNull();
});

test('undo leaves a conversation that has gone on, with its files, and the prompts typed since', async ({ box }) => {
  const { a, b, api, ids } = await populate(box);
  await box.ccp(MOVE);
  fs.appendFileSync(ids.api.file.replace(a, b), jsonLines([said('user', 'more')]));
  fs.appendFileSync(`${b}/history.jsonl`, jsonLines([{ display: 'typed-since', timestamp: 9, project: api }]));
  expect((await box.ccp('undo --yes')).stdout).toContain('api-id.jsonl: it has changed since');
  expect([await idsIn(box, 'b'), box.exists(b, 'file-history/api-id/x@v1')]).toEqual([['api-id'], true]);
  expect(box.read(b, 'history.jsonl').match(/typed-\w+/g)).toEqual(['typed-b', 'typed-since']);
  expect(box.read(a, 'history.jsonl').match(/typed-\w+/g)).toEqual(['typed-api', 'typed-mine', 'typed-app']);
});

test('overwrites no memory, conversation or server, and names what stays', async ({ box }) => {
  const { a, b, api } = await populate(box);
  const memory = `projects/${folderOf(api)}/memory/api.md`;
  box.write({ [memory]: 'own memory' }, b);
  const { file } = writeConversation(box, b, api, [said('user', 'own words')], { id: 'api-id' });
  changeState(box, b, { projects: { [api]: { mcpServers: { api: { command: 'own' } } } } });
  const { stdout } = await box.ccp(MOVE);
  for (const name of [memory, 'api-id.jsonl', api]) expect(stdout).toContain(`${name} stays in a`);
  expect([box.read(a, memory), box.read(b, memory), box.read(file)]).toEqual([
    'api',
    'own memory',
    expect.stringContaining('own words'),
  ]);
  expect([a, b].map((dir) => box.json(dir, '.claude.json').projects[api].mcpServers.api.command)).toEqual([
    'api',
    'own',
  ]);
});

test('is refused while Claude runs in either, where they are one history, and where it would expire', async ({
  box,
}) => {
  const { a, b } = await populate(box);
  changeSettings(box, a, { cleanupPeriodDays: 365 });
  for (const name of ['a', 'b']) {
    const claude = await runningClaude(box, name);
    expectFailure(await box.tryCcp(MOVE), 1, `Claude is running in ${name}`);
    await claude.stop();
  }
  changeSettings(box, b, { cleanupPeriodDays: 2 });
  expectFailure(await box.tryCcp(MOVE), 1, 'ccp config b cleanupPeriodDays 365');
  fs.rmSync(`${b}/projects`, { recursive: true, force: true });
  fs.symlinkSync(`${a}/projects`, `${b}/projects`);
  expectFailure(await box.tryCcp(MOVE), 1, 'one history');
  expect((await box.ccpJson('history')).map(({ profile }) => profile)).toEqual(Array(4).fill('a'));
});

test.for([MOVE, 'undo --yes'])(
  'after a kill at any step of `%s`, nothing is lost and it can be finished',
  async (line, { box }) => {
    const { a, b } = await populate(box);
    const both = () => [a, b].map((dir) => whole(filesOf(box, dir)));
    const old = both();
    if (line !== MOVE) await box.ccp(MOVE);
    const copy = (from, to) => fs.cpSync(from, to, { recursive: true, preserveTimestamps: true });
    copy(box.home, `${box.root}/pristine`);
    const NODE_OPTIONS = `--require ${import.meta.dirname}/../support/crash-at.cjs`;
    await box.ccp(line, { env: { NODE_OPTIONS, CRASH_COUNT_FILE: `${box.root}/steps` } });
    const [finished, steps] = [both(), Number(box.read(box.root, 'steps'))];

    for (let step = 1, round = 0; step <= steps; step += Math.ceil(11 / scale), round++) {
      fs.rmSync(box.home, { recursive: true });
      copy(`${box.root}/pristine`, box.home);
      await box.tryCcp(line, { env: { NODE_OPTIONS, CRASH_AT: step } });
      expect(new Set(await idsIn(box, 'a,b')).size, `step ${step}`).toBe(4);
      for (const dir of [a, b]) fs.rmSync(`${dir}/.claude.json.lock`, { recursive: true, force: true });
      const goesBack = line === MOVE && round % 2 === 1;
      await box.ccp(goesBack ? 'undo --yes' : line);
      expect(both(), `step ${step}`).toEqual(goesBack ? old : finished);
    }
  },
);

test('a purge says what it deleted, and each command that it gives deletes what remains', async ({ box, api }) => {
  box.write(login('token-mine'), '.claude');
  const acme = await signedIn(box, 'acme');
  await box.ccp(['add-mcp', 'acme', 'notes', JSON.stringify(server('notes'))]);
  await box.ccp('exec -- claude -p before');
  changeState(box, '', { projects: { [box.project]: { mcpServers: { db: { command: 'client-database' } } } } });
  await box.ccp('move-history . --from default --to acme');
  for (const args of [
    'exec -- claude -p stray',
    'use acme',
    'use acme --private',
    'use acme --remote github.com/acme',
    'exec -- claude -p hello',
  ])
    await box.ccp(args);
  expect(api.requests.at(-1).credentials).toEqual(['token-acme']);

  const { deleted, remaining } = await box.ccpJson('remove acme --purge --yes');
  expect(deleted).toMatchObject([{ name: 'acme', conversations: 2, signIn: true, backups: 2 }]);
  expect(remaining.map(({ what }) => what)).toEqual([
    'history in default',
    "MCP servers' logs",
    'scratch files',
    'a choice of it',
    'a private rule',
    'a remote rule',
  ]);
  expectFailure(await box.tryCcp('exec -- claude -p hello'), 125, 'acme');
  for (const { command } of remaining) await box.ok('sh', ['-c', command], { input: 'y\n' });
  expect([box.exists(acme), await box.ccpJson('history')]).toEqual([false, []]);
  expect(JSON.stringify([snapshot(box.store), snapshot(box.project), snapshot(box.path('.cache'))])).not.toMatch(
    /acme|client-database|notes/,
  );
});

test("a purge gives no command that would take other projects' history, or that needs a folder which is gone", async ({
  box,
}) => {
  const dir = await box.create('acme');
  for (const cwd of [box.home, box.path('code')])
    for (const config of [dir, '.claude']) writeConversation(box, config, cwd, [said('user', 'hi')]);
  writeConversation(box, '.claude', box.path('code/mine'), [said('user', 'hi')]);
  box.write({ 'gone/.keep': '' });
  await box.ccp('use acme --private', { cwd: box.path('gone') });
  fs.rmSync(box.path('gone'), { recursive: true });
  expect([(await box.ccpJson('remove acme --purge --yes')).remaining, await box.ccpJson('use --list')]).toEqual([
    [],
    [],
  ]);
});
