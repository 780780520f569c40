// npm run bench [-- small|large] [CASE…] prints a Markdown table for each size of set-up.
import os from 'node:os';
import { node24 } from '../test/support/tools.js';
import { CASES } from './cases.js';
import { runSync } from './measure.js';
import { setUp, SIZES } from './set-ups.js';

const chosen = (names) =>
  names.some((name) => process.argv.includes(name)) ? names.filter((name) => process.argv.includes(name)) : names;
const milliseconds = (time) => `${time < 100 ? time.toFixed(1) : Math.round(time)} ms`;

function cell([, time, , baseline, target = '']) {
  const isSpeedUp = target.startsWith('≥');
  const [ratio, bound] = [isSpeedUp ? baseline / time : time / baseline, Number(target.slice(2))];
  const isMissed = target && (isSpeedUp ? ratio < bound : ratio > bound);
  return `${ratio.toFixed(2)}×${isSpeedUp ? ' faster' : ''} (${milliseconds(time)} / ${milliseconds(baseline)})${isMissed ? ' **missed**' : ''}`;
}

console.log(`${os.availableParallelism()} cores of ${os.cpus()[0].model}, ${os.type()}`);
for (const size of chosen(['small', 'large'])) {
  const names = chosen(Object.keys(CASES));
  const homes = [
    await setUp(SIZES[size]),
    ...(size === 'large' && names.includes('growth') ? [await setUp(SIZES.heavy)] : []),
  ];
  try {
    console.log(
      `\n## The ${size} set-up\n\n| Work | Baseline | Target | Node ${process.versions.node.split('.')[0]} | Node 24 |\n|---|---|---|---|---|`,
    );
    for (const name of names) {
      const columns = [];
      for (const node of [process.execPath, node24()]) {
        for (const { box } of homes) {
          box.link('node', node);
          runSync(box, 'ccp init bash');
        }
        const isNode20 = node === process.execPath && !process.execve;
        const rows = [];
        for await (const row of CASES[name](homes[0], { size, isNode20, tenth: homes[1] })) rows.push(row);
        columns.push(rows);
      }
      for (const [index, [work, , baseline]] of columns[0].entries()) {
        const both = columns.map((rows) => rows[index]);
        const targets = [...new Set(both.map((row) => row[4] ?? ''))].join(', ');
        console.log(
          `| ${[...new Set([work, both[1][0]])].join('; ')} | ${baseline} | ${targets} | ${both.map(cell).join(' | ')} |`,
        );
      }
    }
  } finally {
    for (const home of homes) home.close();
  }
}
