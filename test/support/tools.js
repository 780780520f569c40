// Where the programs that tests run come from. A missing one is an error, never a skip.
import fs from 'node:fs';
import path from 'node:path';

export const repo = path.resolve(import.meta.dirname, '../..');
const installed = path.join(repo, 'test/tools/node_modules');

export const onWindows = process.platform === 'win32';

function required(file) {
  if (!fs.existsSync(file)) throw new Error(`${file} is missing. Run: npm run tools`);
  return file;
}

/** `npm run qualify` installs another release of Claude Code and of its SDK. Wine's Claude is named by its path. */
const released = process.env.CCP_TEST_TOOLS ?? installed;
const claude = path.join(released, onWindows ? '@anthropic-ai/claude-code/bin/claude.exe' : '.bin/claude');

export const realClaude = () => required(process.env.CCP_TEST_CLAUDE ?? claude);
export const agentSdk = () => required(path.join(released, '@anthropic-ai/claude-agent-sdk/sdk.mjs'));
export const node24 = () => (onWindows ? process.execPath : required(path.join(installed, 'node/bin/node')));

export function findProgram(name) {
  const folders = process.env.PATH.split(path.delimiter).filter((folder) => !folder.includes('node_modules'));
  if (onWindows)
    return ['C:\\Program Files\\Git\\usr\\bin', ...folders]
      .map((folder) => path.join(folder, `${name}.exe`))
      .find(fs.existsSync);
  return ['/usr/bin', '/bin', ...folders].map((folder) => path.join(folder, name)).find(fs.existsSync);
}

export function program(name) {
  const found = findProgram(name);
  if (!found) throw new Error(`These tests need ${name} on PATH. See docs/architecture.md`);
  return found;
}
