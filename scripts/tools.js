// Installs what the demo, the tests and the benchmark need, unless it is already there.
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

for (const folder of ['.', 'test/tools', ...process.argv.slice(2)]) {
  const cwd = path.join(import.meta.dirname, '..', folder);
  const changed = (file) => fs.statSync(path.join(cwd, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changed('node_modules/.package-lock.json') + 1000 > changed('package-lock.json')) continue;
  console.error(`Installing the packages of ${folder === '.' ? 'ccp' : folder}`);
  execSync('npm ci --include=dev --no-audit --no-fund --loglevel=error', { cwd, stdio: ['ignore', 2, 2] });
}
