// The manual's orchestrator with 200 tickets, once. One worker in five is cancelled.
import fs from 'node:fs';
import { setUpOrchestrator, tickets } from '../test/support/orchestrator.js';
import { Sandbox } from '../test/support/sandbox.js';

export async function* orchestrator({ box: { bin } }, { size }) {
  if (size !== 'large') return;
  const box = new Sandbox({ node: fs.realpathSync(`${bin}/node`) });
  const api = await setUpOrchestrator(box);
  const peak = "data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))";
  const began = performance.now();
  const { stdout, stderr } = await box.ok('node', ['--import', peak, 'orchestrator.mjs', ...tickets(200)], {
    env: { PATIENCE_SECONDS: '10' },
  });
  const time = performance.now() - began;
  const [solved, left] = [stdout.match(/solved/g).length, fs.readdirSync(`${box.store}/dirs`).length - 3];
  api.close();
  box.remove();
  const work = `200 tickets (${solved} solved, ${left} directories left, peak ${Math.round(parseInt(stderr) / 1024)} MB)`;
  yield [work, time, 'waiting for the 40 that are cancelled', 40_000];
}
