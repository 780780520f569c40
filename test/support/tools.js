// Where the programs that tests run come from. A missing one is an error, never a skip.
import fs from 'node:fs';
import path from 'node:path';

export const repo = path.resolve(import.meta.dirname, '../..');
const installed = path.join(repo, 'test/tools/node_modules');

function required(file) {
  if (!fs.existsSync(file)) throw new Error(`${file} is missing. Run: npm run tools`);
  return file;
}

/** CCP_TEST_CLAUDE runs the suite against another release, installed from npm. */
export const realClaude = () => required(process.env.CCP_TEST_CLAUDE ?? path.join(installed, '.bin/claude'));
export const node24 = () => required(path.join(installed, 'node/bin/node'));
export const agentSdk = () => required(path.join(installed, '@anthropic-ai/claude-agent-sdk/sdk.mjs'));

export function findProgram(name) {
  const folders = process.env.PATH.split(path.delimiter).filter((folder) => !folder.includes('node_modules'));
  return ['/usr/bin', '/bin', ...folders].map((folder) => path.join(folder, name)).find(fs.existsSync);
}

export function program(name) {
  const found = findProgram(name);
  if (!found) throw new Error(`These tests need ${name} on PATH. See docs/architecture.md`);
  return found;
}
