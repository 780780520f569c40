import { spawnSync } from 'node:child_process';

/** A contender is a command line, or a function. `before` runs untimed ahead of each round. */
export async function race(box, rounds, contenders, { before, env } = {}) {
  const times = contenders.map(() => []);
  // They take turns, so that a busy moment hits all alike. The first round only warms the caches.
  for (let round = -1; round < rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      await before?.(index);
      const began = performance.now();
      await (typeof contender === 'function' ? contender() : runSync(box, contender, env));
      if (round >= 0) times[index].push(performance.now() - began);
    }
  }
  return times.map((list) => list.sort((a, b) => a - b)[Math.floor(list.length / 2)]);
}

export function runSync(box, line, env) {
  const [command, ...args] = typeof line === 'string' ? line.split(' ') : line;
  const result = spawnSync(command, args, { cwd: box.project, env: { ...box.env, ...env }, maxBuffer: Infinity });
  if (result.status !== 0) throw new Error(`${line} exited ${result.status}\n${result.stdout}${result.stderr}`);
  return result;
}
