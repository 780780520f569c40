// The shim from each shell, in a home whose name is not ASCII, with arguments that shells like to mangle.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { expectFailure, sandbox, test } from '../support/test.js';
import { program, realClaude } from '../support/tools.js';

const AWKWARD = ['say "hi there"', '{"a":"b c"}', 'a^b', '', 'http://x/?a=1&b=2', 'é ü', 'C:\\a b\\', '$x'];

/** Node stands in for Claude, and notes its arguments and its profile. */
async function setUp() {
  const box = sandbox({ homeName: 'José Ü' });
  const dir = await box.create('work');
  await box.ccp('use work');
  box.write({
    'project/note.cjs':
      "require('fs').writeFileSync('seen.json', JSON.stringify([process.env.CLAUDE_CONFIG_DIR, ...process.argv.slice(2)])); process.exitCode = 7",
  });
  box.env.CCP_CLAUDE = process.execPath;
  return { box, dir, seen: () => box.json('project/seen.json') };
}

test('PowerShell', async () => {
  const { box, dir, seen } = await setUp();
  const typed = `${[...AWKWARD, 'two\nlines', '100%PATH%'].map((word) => `'${word}'`).join(' ')} --tools a,b -x:y 1.10 $list -- -z`;
  box.write({
    'project/init.ps1': (await box.ccp('init powershell')).stdout,
    'project/try.ps1': `\ufeff. ./init.ps1\n$list = 'c', 'd'\ntry { $out = claude note.cjs ${typed} } catch {}\n"$Error" > errors.txt\nexit $LASTEXITCODE\n`,
  });
  const env = {
    ...box.env,
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
  };
  // Under Wine, a pipe to PowerShell never closes.
  const args = ['-NoProfile', '-NonInteractive', '-ExecutionPolicy', 'Bypass', '-File', 'try.ps1'];
  const [code] = await once(spawn(program('pwsh'), args, { cwd: box.project, env, stdio: 'ignore' }), 'exit');
  expect(code, box.read('project/errors.txt')).toBe(7);
  expect(seen()).toEqual([
    dir,
    ...AWKWARD,
    'two\nlines',
    '100%PATH%',
    '--tools',
    'a,b',
    '-x:y',
    '1.10',
    'c',
    'd',
    '--',
    '-z',
  ]);
});

test('cmd', async () => {
  const { box, dir, seen } = await setUp();
  await box.ccp('init powershell');
  const line = 'claude note.cjs "say ""hi""" "a&b" "" -- -z';
  const env = { Path: `${box.store}\\shims;${box.env.Path}` };
  const { code, stderr } = await box.run(box.env.ComSpec, ['/d', '/c', line], { env, windowsVerbatimArguments: true });
  expect([code, seen()], stderr).toEqual([7, [dir, 'say "hi"', 'a&b', '', '--', '-z']]);
});

test.for(['init bash', 'env work'])('Git Bash, after ccp %s', async (line) => {
  const { box, dir, seen } = await setUp();
  const { stdout } = await box.ccp(line);
  // A path with a colon would be two entries, which work only on the drive that the store is on.
  expect(stdout).toMatch(/'\/[a-z]\/[^']+\/shims'/);
  // Only the lines that set variables, as bash can't fork under Wine.
  const setting = stdout.split('\n# ')[0];
  box.write({ 'project/try.sh': `${setting}\nexec claude note.cjs ${AWKWARD.map((word) => `'${word}'`).join(' ')}\n` });
  const env = { Path: `${box.env.Path};${path.dirname(program('bash'))}`, LANG: 'C.UTF-8' };
  const { code, stderr } = await box.run(program('bash'), ['try.sh'], { env });
  expect([code, seen()], stderr).toEqual([7, [dir, ...AWKWARD]]);
});

test("npm's batch file for Claude is passed by, so a prompt can have two lines", async ({ box, api }) => {
  await box.create('work');
  const exe = path.relative(box.bin, realClaude());
  const lines = [
    '@ECHO off',
    'GOTO start',
    ':find_dp0',
    'SET dp0=%~dp0',
    'EXIT /b',
    ':start',
    'SETLOCAL',
    'CALL :find_dp0',
    `"%dp0%\\${exe}"   %*`,
    '',
  ];
  box.write({ 'claude.cmd': lines.join('\r\n') }, box.bin);
  await box.ccp(['exec', 'work', '--', '-p', 'first\nsecond & third'], { env: { ANTHROPIC_API_KEY: 'exported' } });
  expect(api.requests.at(-1).raw).toContain('first\\nsecond & third');
});

test('a device is no name, a script is no program, and a hint works without --', async ({ box }) => {
  expectFailure(await box.tryCcp('create COM¹'), 2, 'reserved');
  fs.writeFileSync(box.path('project/x.js'), '');
  expectFailure(await box.tryCcp('exec default -- ./x.js'), 126, 'x.js');
  expectFailure(await box.tryCcp('exec default -p hello'), 2, 'ccp exec work claude -p hello');
});
