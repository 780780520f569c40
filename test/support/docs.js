import fs from 'node:fs';
import { instructions } from './fixtures.js';
import { furnishSample } from './main-job.js';
import { repo } from './tools.js';

export const PAGES = [
  'README.md',
  ...fs.readdirSync(`${repo}/docs`).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

export function codeBlocks(page, language) {
  const text = fs.readFileSync(`${repo}/${page}`, 'utf8');
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, code]) => code);
}

/** Runs lines of shell as a reader would, in the demo's home. Its input is a sign-in code, or else a prompt. */
export function followAlong(box, blocks, options) {
  furnishSample(box);
  box.write(instructions('my'), '.claude');
  box.write({
    '.claude-work/.credentials.json': box.read('.claude/.credentials.json').replaceAll('made-up', 'other'),
    '.claude-work/settings.json': {},
  });
  const lines = blocks
    .join('')
    .trim()
    .split(/\n+/)
    .map((line) => `{ ${line}\n} < <(sleep ${line.includes('ccp login') ? 1 : 0}; echo 'code#state')`);
  return box.run('bash', ['-ec', lines.join('\n')], options);
}
