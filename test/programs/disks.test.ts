// A full disk and a read-only one, for real: each test mounts its own in a private mount namespace.
import { expect } from 'vitest';
import { test } from '../support/test.js';
import { program } from '../support/tools.js';

function withMounts(box, script) {
  for (const name of ['mount', 'find']) box.link(name, program(name));
  box.write({ 'disk/.keep': '' });
  const options = { env: { CCP_HOME: box.path('disk/store') } };
  return box.run(
    program('unshare'),
    ['--map-root-user', '--mount', 'sh', '-c', `mount -t tmpfs -o size=256k none ~/disk || exit\n${script}`],
    options,
  );
}

test('a disk that fills during a clone or a change leaves nothing half-made', async ({ box }) => {
  box.write({ '.claude/big.md': 'x'.repeat(400_000) });
  const { stdout, stderr } = await withMounts(
    box,
    `ccp create work > /dev/null; ccp create big --from default; echo $?
    printf '{"note": "%s"}' "$(seq -s . 3000)" > "$(ccp path work)/settings.json"
    cat /dev/zero > ~/disk/filler 2> /dev/null
    for line in 'create new' 'rename work new' 'login work --key-command true'; do ccp $line; echo $?; done
    ccp exec work -- printenv CCP_PROFILE; grep -c '3000"}' "$(ccp path work)/settings.json"
    cd "$CCP_HOME"; find dirs profiles trash -mindepth 1 | sed 's/-.\\{6\\}//'`,
  );
  expect(stdout.trim().split('\n')).toEqual([
    '1',
    '1',
    '1',
    '1',
    'work',
    '1',
    'dirs/work',
    'dirs/work/settings.json',
    'profiles/work.json',
  ]);
  expect(stderr.match(/^ccp: The disk is full/gm)).toHaveLength(4);
});

test.for([
  ['gc --older-than 0 --yes', 'work'],
  ['remove work --purge --yes', 'old'],
])('on a full disk, `%s` still makes room', async ([line, left], { box }) => {
  const { stdout, stderr } = await withMounts(
    box,
    `(ccp create old; ccp create work; ccp remove old) > /dev/null; cat /dev/zero > ~/disk/filler 2> /dev/null
    ccp ${line} > /dev/null; ls "$CCP_HOME/dirs"`,
  );
  expect([stdout, stderr]).toEqual([expect.stringMatching(`^${left}-\\w+\n$`), '']);
});

test('a read-only store refuses changes clearly, and still launches', async ({ box }) => {
  const { stdout, stderr } = await withMounts(
    box,
    `ccp create work > /dev/null; echo '{"model": "opus"}' > "$(ccp path work)/settings.json"; mount -o remount,ro,bind ~/disk
    for line in 'create new' 'remove work' 'use work --global'; do ccp $line; echo $?; done
    ccp exec work -- printenv CCP_PROFILE`,
  );
  expect(stdout).toBe('1\n1\n1\nwork\n');
  expect(stderr.match(/^ccp: The file system is read-only/gm)).toHaveLength(3);
});
