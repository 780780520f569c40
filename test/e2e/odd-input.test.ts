// Whatever a user can cause ends in success or in a plain message.
import { expect } from 'vitest';
import { expectFailure, inTerminal, profileFiles, test } from '../support/test.js';
import { program } from '../support/tools.js';

const DEEP = `${'{"a":'.repeat(200_000)}1${'}'.repeat(200_000)}`;

test.for([
  [
    'settings.json',
    `{"model":${DEEP}}`,
    ['exec w -- true', 'diff w default', 'config w', 'login w --key-command true'],
  ],
  ['.claude.json', `{"mcpServers":{"s":${DEEP}}}`, ['export w out', 'create c --from w', 'remove-mcp w s']],
  ['settings.local.json', DEEP, ['create c --from w']],
  ['plugins/known_marketplaces.json', DEEP, ['exec w --temp -- true', 'update-plugins w']],
  ['../../../../../project/.claude/settings.json', `{"model":${DEEP}}`, ['exec w -- true', 'show w']],
])('%s is nested 200,000 deep', async ([file, text, lines], { box }) => {
  box.write({ [file]: text }, await box.create('w'));
  for (const line of lines)
    expectFailure(await box.tryCcp(line), line.startsWith('exec') ? 125 : 1, 'nested deeper than the limit');
});

test.for(['list', 'list --json', 'path', 'nonsense --json'])(
  'standard output is full in `%s`',
  async (line, { box }) => {
    const result = await box.run('sh', ['-c', `ccp ${line} > /dev/full`]);
    expectFailure(
      result,
      line.startsWith('nonsense') ? 2 : 1,
      line.startsWith('nonsense') ? 'no command' : 'disk is full',
    );
  },
);

test('a throwaway goes although a folder in it is read-only', async ({ box }) => {
  // Root may delete anything, unless it gives that up.
  const asUser = process.getuid() === 0 ? [program('setpriv'), '--bounding-set=-dac_override,-fowner'] : ['env'];
  const script = 'cd "$CLAUDE_CONFIG_DIR" && mkdir -p go/mod && touch go/mod/a && chmod 555 go/mod go && ! rm go/mod/a';
  await box.ok(asUser[0], [...asUser.slice(1), 'ccp', 'exec', '--template', 'lean', '--', 'sh', '-c', script]);
  expect(profileFiles(box)).toEqual([]);
});

test.for(['constructor', 'toString'])('a server is named %s', async (name, { box }) => {
  await box.create('a');
  expect((await box.ccp(`remove-mcp a ${name}`)).stdout).toContain('has no server');
  expect((await box.ccp(`add-mcp a ${name} -- x`)).stdout).toContain('added');
  await box.ccp('export a out');
  await box.create('b', '--template', 'out', '--yes');
  await box.ccp('diff a b --exit-code');
  expect((await box.ccpJson('apply b lean --prune')).changes).toContainEqual(
    expect.objectContaining({ action: 'remove', name }),
  );
});

test('a missing flag on a colour terminal is named in plain text', async ({ box }) => {
  const { stdout } = await inTerminal(box, 'ccp share a skills', { env: { TERM: 'xterm-256color' } }).done;
  expect(stdout).toContain('Missing required flag --from');
  expect(stdout).not.toContain('\\u001b');
});

test('a .ccprofile is not taken for the global choice because of its path', async ({ box }) => {
  box.write({ 'global-app/.ccprofile': 'gone' });
  const result = await box.tryCcp('current', { cwd: box.path('global-app') });
  expectFailure(result, 1, 'global-app/.ccprofile');
  expect(result.stderr).not.toContain('--global');
});
