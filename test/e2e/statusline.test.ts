import fs from 'node:fs';
import { expect } from 'vitest';
import { account, login } from '../support/fixtures.js';
import { callTool, startAnthropic } from '../support/mock-api.js';
import { changeSettings, changeState, closing, listed, ODD_HOME, sandbox, signedIn, test } from '../support/test.js';

const OWN = { type: 'command', command: `echo "own $(cat | wc -c)" # it's a comment`, padding: 2 };
const inHours = (hours) => Math.round(Date.now() / 1000 + hours * 3600);
const limits = (five, week, hours = 1) => ({
  rate_limits: {
    five_hour: { used_percentage: five, resets_at: inHours(hours) },
    seven_day: { used_percentage: week, resets_at: inHours(100) },
  },
});

async function setUp(box, statusLine) {
  const dir = await signedIn(box, 'work');
  changeState(box, dir, { oauthAccount: account('ann') });
  changeSettings(box, dir, { statusLine });
  await box.ccp('statusline --install work');
  return dir;
}

/** As Claude runs it. */
async function lineIn(box, dir, input = {}, env = {}) {
  const { command } = box.json(dir, 'settings.json').statusLine;
  const options = { input: JSON.stringify(input), env: { CLAUDE_CONFIG_DIR: dir, NO_COLOR: '1', ...env } };
  return (await box.ok('sh', ['-c', command], options)).stdout;
}

test("goes above the user's own line, which shows whatever becomes of ccp", async () => {
  const box = sandbox({ homeName: ODD_HOME });
  const dir = await setUp(box, OWN);
  expect(await lineIn(box, dir)).toBe('work · ann@example.com, Acme\nown 3\n');
  const installed = box.read(dir, 'settings.json');
  await box.ccp('statusline --install work');
  expect(box.read(dir, 'settings.json')).toBe(installed);

  box.write({ 'profiles/work.json': 'damaged' }, box.store);
  expect(await lineIn(box, dir)).toBe('own 3\n');
  fs.rmSync(`${box.store}/shims`, { recursive: true });
  expect(await lineIn(box, dir)).toBe('own 3\n');
});

test('says who is really there: after a rename, in a clone, with an exported key, after a wrong /login', async ({
  box,
}) => {
  const dir = await setUp(box, { type: 'command', command: 'exit 1' });
  await box.ccp('rename work acme');
  await box.ccp('exec acme -- true');
  expect(await lineIn(box, await box.create('copy', '--from', 'acme'))).toBe('copy · environment\n');
  expect(await lineIn(box, dir, {}, { ANTHROPIC_API_KEY: 'made-up' })).toBe('acme · key in the environment\n');
  changeState(box, dir, { oauthAccount: account('bob', '\x1b[2J') });
  expect(await lineIn(box, dir)).toBe(
    'acme · bob@example.com, \\u001b[2J · but it belongs to ann@example.com (Acme)\n',
  );
});

test('is not contents: diff, export, sync and config see only the own line, and keep the wrapper', async ({ box }) => {
  box.write({ 'settings.json': { statusLine: OWN } }, '.claude');
  const dir = await box.create('work', '--from', 'default');
  const plain = box.read(dir, 'settings.json');
  await box.ccp('statusline --install work');
  expect((await box.ccp('diff default work')).stdout).not.toContain('statusLine');
  await box.ccp('export work ../team');
  expect(box.json('team/settings.json')).toEqual({ statusLine: OWN });
  expect(await box.ccpJson('config work statusLine')).toMatchObject([{ value: OWN }]);
  expect((await box.ccpJson('doctor work')).findings.filter(({ profile }) => profile)).toEqual([]);

  await box.ccp(['config', 'default', 'statusLine.command', 'echo new']);
  await box.ccp('sync work --yes');
  expect(await lineIn(box, dir)).toBe('work · environment\nnew\n');
  await box.ccp('config work statusLine --unset');
  expect(await lineIn(box, dir)).toBe('work · environment\n');
  await box.ccp('statusline --uninstall work');
  expect(box.json(dir, 'settings.json')).not.toHaveProperty('statusLine');
  for (let times = 0; times < 4; times++) await box.ccp('undo work --yes');
  expect(box.read(dir, 'settings.json')).toBe(plain);
});

test("list shows each account's use until it resets, and forgets it with the account", async ({ box }) => {
  const dir = await setUp(box);
  await box.create('second', '--from', 'work', '--share', 'login');
  expect((await listed(box, 'work')).usage).toBeNull();
  await lineIn(box, dir, limits(42.5, 7));
  // An idle conversation still has older figures.
  await lineIn(box, dir, limits(10, 5));
  const usage = { fiveHour: { usedPercentage: 42.5 }, sevenDay: { usedPercentage: 7 }, seenAt: expect.any(String) };
  expect(await box.ccpJson('list')).toMatchObject([{ usage: null }, { usage }, { usage }]);
  expect((await box.ccp('list')).stdout).toContain('43%/5h 7%/7d');

  fs.rmSync(`${box.store}/cache/usage`, { recursive: true });
  await lineIn(box, dir, limits(99, 8, -1));
  expect(Object.keys((await listed(box, 'work')).usage)).toEqual(['sevenDay', 'seenAt']);
  changeState(box, dir, { oauthAccount: account('bob') });
  expect((await listed(box, 'work')).usage).toBeNull();
});

test("a Claude in a profile does not edit default's settings unasked, even with permissions bypassed", async ({
  box,
}) => {
  await closing(
    startAnthropic(box, { reply: callTool('Write', { file_path: box.path('.claude/settings.json'), content: '{}' }) }),
  );
  box.write(login('token-mine'), '.claude');
  const dir = await signedIn(box, 'work');
  const isWrittenFrom = async (name) => {
    fs.rmSync(box.path('.claude/settings.json'), { force: true });
    await box.ccp(`exec ${name} -- claude -p hi --permission-mode bypassPermissions`, { env: { IS_SANDBOX: '1' } });
    return box.exists('.claude/settings.json');
  };
  expect(await isWrittenFrom('work')).toBe(false);
  changeSettings(box, dir, { permissions: undefined });
  expect(await isWrittenFrom('work')).toBe(true);
  await box.tryCcp('doctor work --fix');
  expect(await isWrittenFrom('work')).toBe(false);
});
