// Conversations, and the status line.
import fs from 'node:fs';
import { Sandbox } from '../test/support/sandbox.js';
import { said, writeConversation } from '../test/support/transcripts.js';
import { race, runSync } from './measure.js';

const NODE = 'node -e 0';

/** Of about 200 kB, most of it tool results, with this repository's source for text. */
function conversation(text, n) {
  const piece = (at, length) => text.slice((at = (n * 7919 + at * 104_729) % (text.length - length)), at + length);
  const turn = (at) => [
    said('user', `Look at issue ${n}, and ${piece(at, 80)}`),
    said('assistant', [{ type: 'text', text: piece(at + 1, 1500) }]),
    said('user', [{ type: 'tool_result', content: piece(at + 2, 7600) }]),
  ];
  const ending = { type: 'last-prompt', lastPrompt: 'thanks' };
  return [...Array.from({ length: 20 }, (_, at) => turn(at * 3)).flat(), ending];
}

/** In a home of its own, so that the set-up's conversations do not count. */
export async function* history({ box: { bin } }, { size }) {
  const box = new Sandbox({ node: fs.realpathSync(`${bin}/node`) });
  const source = `${import.meta.dirname}/../src`;
  const files = fs.readdirSync(source, { recursive: true }).filter((name) => name.endsWith('.ts'));
  const text = files.map((name) => fs.readFileSync(`${source}/${name}`, 'utf8')).join('');
  const dirs = [box.path('.claude'), await box.create('work')];
  const count = size === 'small' ? 100 : 5000;
  for (let n = 0; n < count; n++)
    writeConversation(box, dirs[n % 2], box.path(`code/p${n % 50}`), conversation(text, n), { daysAgo: n / 200 });
  const folders = dirs.map((dir) => `${dir}/projects`);
  writeConversation(box, dirs[0], box.project, [said('user', 'the Flamingo invoice')], { daysAgo: 26 });

  const lists = ['ccp history --limit 20', 'ccp history', 'ccp history --json'];
  const [node, ...times] = await race(box, 7, [NODE, ...lists]);
  for (const [at, line] of lists.entries()) yield [`${line.slice(4)}, of ${count}`, times[at], NODE, node, '≤ 6'];
  const [grep, ours] = await race(box, 5, [['grep', '-rliF', 'flamingo', ...folders], 'ccp history --grep flamingo']);
  box.write({ 'peak.cjs': "process.on('exit', () => console.error(process.resourceUsage().maxRSS))" });
  const { stderr } = runSync(box, 'ccp history --grep flamingo', { NODE_OPTIONS: `--require ${box.path('peak.cjs')}` });
  yield [
    `history --grep, peak ${Math.round(stderr / 1024)} MB`,
    ours,
    'grep -rliF',
    grep,
    size === 'small' ? '' : '≤ 1.5',
  ];

  const move = (from, to) => `ccp move-history ~/code/p0 --from ${from} --to ${to}`;
  const [baseline, moved] = await race(box, 3, [NODE, move('default', 'work'), move('work', 'default')]);
  yield [`move-history, ${count / 50} conversations`, moved, NODE, baseline];
  box.remove();
}

export async function* statusline({ box }) {
  const { dir } = await box.ccpJson('path work');
  await box.ccp('statusline --install work');
  const limit = { used_percentage: 42, resets_at: Date.now() / 1000 + 3600 };
  box.write({ 'status.json': { rate_limits: { five_hour: limit, seven_day: limit } } });
  const line = ['sh', '-c', `exec < ~/status.json; ${box.json(dir, 'settings.json').statusLine.command}`];
  const [node, ours] = await race(box, 61, [NODE, line], { env: { CLAUDE_CONFIG_DIR: dir } });
  yield ['the status line', ours, NODE, node, '≤ 1.5'];
  await box.ccp('statusline --uninstall work');
}
