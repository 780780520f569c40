// Preloaded into ccp: kills it, by default with SIGKILL, just before its Nth change to the disk, or the Nth program that it starts.
// Without N, it writes how many there were. A timer would mostly hit Node's start-up, where nothing is at stake.
const childProcess = require('node:child_process');
const fs = require('node:fs');

const { CRASH_AT, CRASH_COUNT_FILE, CRASH_SIGNAL = 'SIGKILL' } = process.env;
delete process.env.NODE_OPTIONS;
const { writeFileSync } = fs;
let steps = 0;

function watch(module, name) {
  const original = module[name];
  module[name] = (...args) => {
    // Compiled code is saved only on a bundle's first run, and is nothing of the user's.
    const counts = !args.some((arg) => typeof arg === 'string' && arg.includes('.cjs.v'));
    if (counts && ++steps === Number(CRASH_AT)) process.kill(process.pid, CRASH_SIGNAL);
    return original(...args);
  };
}

for (const name of 'writeFile rename mkdir rm rmdir unlink copyFile symlink chmod'.split(' ')) watch(fs, `${name}Sync`);
watch(childProcess, 'spawn');
require('node:module').syncBuiltinESMExports();
if (CRASH_COUNT_FILE) process.on('exit', () => writeFileSync(CRASH_COUNT_FILE, String(steps)));
