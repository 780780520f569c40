// macOS, as far as it can be had elsewhere: ccp is told that it is there, and finds no /proc, and stand-ins for its tools.
import { createHash } from 'node:crypto';
import { expect } from 'vitest';
import { expectFailure, test } from '../support/test.js';

/** As security(1) has it: a call deletes the first item that matches, and exits 44 if none does. */
const SECURITY = `#!/usr/bin/env node
const fs = require('node:fs');
const [file, [command, flag, service, ...rest]] = [process.env.HOME + '/keychain.json', process.argv.slice(2)];
if (command !== 'delete-generic-password' || flag !== '-s' || rest.length > 0) process.exit(2);
if (fs.existsSync(file + '.locked')) process.exit((console.error('User interaction is not allowed.'), 36));
const items = JSON.parse(fs.readFileSync(file));
const at = items.findIndex((item) => item.service === service);
if (at < 0) process.exit(44);
fs.writeFileSync(file, JSON.stringify(items.toSpliced(at, 1)));
`;

/** As ps(1) has it, for a process that began at noon UTC on 2 January 2020. */
const PS = `#!/bin/sh
[ "$1 $2 $3 $4 $5 $TZ $LC_ALL" = '-o stat= -o lstart= -p UTC C' ] && echo "$(cat "\${0%/*}/state")    Thu Jan  2 12:00:00 2020    "
`;

function onMac(box) {
  box.link('ps');
  box.write({ security: SECURITY, ps: PS, state: 'Ss' }, box.bin);
  box.write({
    'mac.cjs': `Object.defineProperty(process, 'platform', { value: 'darwin' });
      const fs = require('node:fs');
      for (const name of ['readFileSync', 'readlinkSync']) {
        const real = fs[name];
        fs[name] = (file, ...rest) => real(String(file).startsWith('/proc/') ? '/absent' : file, ...rest);
      }`,
    'keychain.json': [],
  });
  box.env.NODE_OPTIONS = `--require ${box.path('mac.cjs')}`;
}

/** Claude's names for them, as the Agent SDK's source has them. */
function itemsOf(dir) {
  const mark = dir ? `-${createHash('sha256').update(dir).digest('hex').slice(0, 8)}` : '';
  return ['me', 'claude-code-user'].flatMap((account) =>
    [`Claude Code-credentials${mark}`, `Claude Code${mark}`].map((service) => ({ service, account })),
  );
}

test("a purge deletes the profile's Keychain items, signed in or not, and nobody else's", async ({ box }) => {
  onMac(box);
  box.write({ 'old/settings.json': {} });
  const [owner, work] = [await box.create('owner'), await box.create('wörk')];
  box.write({ '.claude.json': { oauthAccount: { emailAddress: 'me@example.com' } } }, owner);
  const borrower = await box.create('borrower', '--from', 'owner', '--share', 'login');
  await box.ccp('adopt old ~/old');
  const others = ['', owner, box.path('old')].flatMap(itemsOf);
  box.write({ 'keychain.json': [...itemsOf(work), ...others, ...itemsOf(borrower)], 'keychain.json.locked': '' });

  expectFailure(await box.tryCcp('remove wörk --purge --yes'), 1, 'security unlock-keychain');
  expect(box.exists(work)).toBe(true);
  await box.ok('rm', [box.path('keychain.json.locked')]);
  await box.ccp('remove wörk borrower old --purge --yes');
  expect(box.json('keychain.json')).toEqual(others);
});

test.for([
  ['its own start', 'Thu Jan  2 12:00:00 2020', 'Ss', 1],
  ['its start in local time', 'Thu Jan  2 17:30:00 2020', 'Ss', 1],
  ['the start of an earlier process of that id', 'Thu Jan  2 11:52:10 2020', 'Ss', 0],
  ['a zombie', 'Thu Jan  2 12:00:00 2020', 'Z', 0],
  ['no start, and written since', undefined, 'Ss', 1],
])('a session marker with %s', async ([, procStart, state, running], { box }) => {
  onMac(box);
  box.write({
    [`.claude/sessions/${process.pid}.json`]: { procStart, pidDomain: 'darwin' },
    [`${box.bin}/state`]: state,
  });
  expect(await box.ccpJson('list')).toMatchObject([{ running }]);
});

test("a lock whose holder's id has been used again is not waited for", async ({ box }) => {
  onMac(box);
  box.write({ [`scratch/lock/${process.pid}-@${Date.parse('2020-01-01')}--x`]: '' }, box.store);
  await box.create('work');
  expect(box.exists(box.store, 'scratch/lock')).toBe(false);
});
