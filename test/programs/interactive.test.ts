// The real Claude at a terminal.
import { expect } from 'vitest';
import { codeBlocks } from '../support/docs.js';
import { account, login } from '../support/fixtures.js';
import { startAnthropic } from '../support/mock-api.js';
import {
  changeSettings,
  changeState,
  closing,
  inTerminal,
  listed,
  signedIn,
  skipQuestions,
  test,
  untilAsked,
} from '../support/test.js';
import { inTmux } from '../support/tmux.js';
import { program } from '../support/tools.js';

async function say({ screen, type }, words) {
  await expect.poll(screen).toContain('❯');
  await type(words);
  await expect.poll(screen).toContain(words);
  await type('Enter');
}

test('a conversation goes from default to a client, whose account and use stay in sight', async ({ box }) => {
  const reset = String(Math.round(Date.now() / 1000) + 3600);
  const figures = {
    status: 'allowed',
    '5h-utilization': 0.42,
    '5h-reset': reset,
    '7d-utilization': 0.07,
    '7d-reset': reset,
  };
  const headers = Object.fromEntries(
    Object.entries(figures).map(([key, value]) => [`anthropic-ratelimit-unified-${key}`, value]),
  );
  const api = await closing(startAnthropic(box, { headers }));
  box.write(login('token-mine'), '.claude');
  skipQuestions(box, '');
  const acme = await signedIn(box, 'acme');
  changeState(box, acme, { oauthAccount: account('ann') });
  changeSettings(box, acme, { statusLine: { type: 'command', command: 'echo my-own-line' } });
  await box.ccp('statusline --install all,default');

  const day = 'ccp exec; ccp use acme; ccp move-history . --from default --to acme; ccp exec -- claude --continue';
  const pane = await inTmux(box, ['sh', '-c', day]);
  await expect.poll(pane.screen).toContain('default · subscription');
  await say(pane, 'first-words');
  await expect.poll(pane.screen).toContain('pong');
  await say(pane, '/rename Invoices');
  await expect.poll(() => box.ccpJson('history --running')).toMatchObject([{ profile: 'default', title: 'Invoices' }]);
  await say(pane, '/exit');

  // No question about trust comes between.
  await expect.poll(pane.screen).toMatch(/acme · ann@example.com, Acme\s+my-own-line/);
  await say(pane, 'second-words');
  expect(await untilAsked(api, 'second-words')).toMatchObject({ credentials: ['token-acme'] });
  await expect.poll(() => api.requests.some(({ raw }) => /first-words.*second-words/.test(raw))).toBe(true);
  await expect.poll(async () => (await listed(box, 'acme')).usage).toMatchObject({ fiveHour: { usedPercentage: 42 } });
  expect(box.read(acme, 'history.jsonl')).toContain('first-words');
  expect(box.read('.claude/history.jsonl')).toBe('');
});

const recipe = (language) => codeBlocks('docs/editors-and-shells.md', language)[0];

test.for([
  ['bash', '.bashrc', 'bash -i'],
  ['zsh', '.zshrc', 'zsh -i'],
  ['fish', '.config/fish/config.fish', 'fish -i'],
])("the manual's prompt for %s follows the folder", async ([shell, file, command], { box }) => {
  box.link(shell, program(shell));
  await box.create('acme');
  box.write({ [file]: recipe(shell), 'project/.ccprofile': 'acme', 'other/.ccprofile': '$(touch pwned)' });
  const child = inTerminal(box, command, { env: { TERM: 'dumb' } });
  for (const [prompt, line] of [
    ['[acme]', 'cd'],
    ['[default]', 'cd other'],
    ['[?]', 'exit'],
  ]) {
    await expect.poll(() => child.output.stdout).toContain(prompt);
    child.stdin.write(`${line}\n`);
  }
  await child.done;
  expect(box.exists('other/pwned')).toBe(false);
});

test("the manual's line for tmux names the pane's profile", async ({ box }) => {
  const cwd = box.path("it's $(here)");
  await box.create('acme');
  box.write({ '.tmux.conf': recipe('tmux'), [`${cwd}/.ccprofile`]: 'acme' });
  await inTmux(box, ['sh'], { cwd });
  const child = inTerminal(box, 'tmux attach');
  await expect.poll(() => child.output.stdout).toContain('[acme]');
});
