// What has to hold in every shell, run in the real one.
import fs from 'node:fs';
import fc from 'fast-check';
import { expect } from 'vitest';
import { envScript, SHELLS } from '../../src/shell/shells.ts';
import { startAnthropic } from './mock-api.js';
import { closing, inTerminal, ODD_HOME, runs, sandbox, signedIn, test, untilPrinted } from './test.js';
import { program } from './tools.js';

const posix = (name) => ({
  env: (profile) => `eval "$(ccp env ${profile} --shell ${name})"`,
  source: (file) => `. ./${file}`,
  andThen: '&&',
});

const DIALECTS = {
  bash: { ...posix('bash'), program: 'bash', run: ['--norc', '-c'], interactive: '--norc -i' },
  zsh: { ...posix('zsh'), program: 'zsh', run: ['-f', '-c'], interactive: '-f -i' },
  fish: {
    program: 'fish',
    run: ['-N', '-c'],
    env: (profile) => `ccp env ${profile} --shell fish | source`,
    source: (file) => `source ${file}`,
    andThen: '&&',
    complete: (line) => `complete -C '${line}'`,
  },
  powershell: {
    program: 'pwsh',
    run: ['-NoProfile', '-NonInteractive', '-Command'],
    env: (profile) => `ccp env ${profile} --shell powershell | Out-String | Invoke-Expression`,
    source: (file) => `Get-Content -Raw ${file} | Invoke-Expression`,
    andThen: ';',
    complete: (line) => `(TabExpansion2 '${line}' ${line.length}).CompletionMatches.CompletionText`,
  },
};

const QUIET = {
  POWERSHELL_TELEMETRY_OPTOUT: '1',
  POWERSHELL_UPDATECHECK: 'Off',
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
  DOTNET_EnableDiagnostics: '0',
};

export function shellScenarios(name) {
  const dialect = DIALECTS[name];
  const { setUp } = SHELLS[name];
  const run = (box, lines, env) =>
    box.run(program(dialect.program), [...dialect.run, lines.join('\n')], { env: { ...QUIET, ...env } });

  async function twoProjects() {
    const box = sandbox({ homeName: ODD_HOME });
    const api = await closing(startAnthropic(box));
    for (const profile of ['work', 'other']) await signedIn(box, profile);
    box.write({
      'project/.ccprofile': 'work',
      'second/.ccprofile': 'other',
      'second/script': '#!/bin/sh\nclaude -p hello\n',
    });
    return { box, api };
  }

  test('plain claude follows the project, in scripts too, and sourcing twice is harmless', async () => {
    const { box, api } = await twoProjects();
    const result = await run(box, [setUp, setUp, 'printenv PATH', 'claude -p hello', 'cd ../second', './script'], {
      ANTHROPIC_API_KEY: 'exported',
    });
    expect(result).toMatchObject({ code: 0, stderr: '' });
    const [path, ...answers] = result.stdout.trim().split('\n');
    expect(path.split(':').filter((dir) => !dir.includes('powershell'))).toEqual([`${box.store}/shims`, box.bin]);
    expect([answers, api.credentials()]).toEqual([
      ['pong', 'pong'],
      ['token-work', 'token-other'],
    ]);
    expect(fs.readdirSync(box.home).filter((entry) => /rc$|profile$/.test(entry))).toEqual([]);
  });

  test('`ccp env` gives the same account without the rc line, and its failure is seen', async () => {
    const { box, api } = await twoProjects();
    await run(box, [dialect.env('work'), dialect.env('other'), 'claude -p hello'], { ANTHROPIC_API_KEY: 'exported' });
    expect(api.credentials()).toEqual(['token-other']);
    expect((await run(box, [`${dialect.env('typo')} ${dialect.andThen} echo went-on`])).stdout).not.toContain(
      'went-on',
    );
  });

  test.for(['typo', 'work --keep-evn X'])(
    'after a failed `ccp env %s`, claude refuses until one succeeds',
    async (args) => {
      const { box, api } = await twoProjects();
      const failed = name === 'powershell' ? `try { ${dialect.env(args)} } catch {}` : dialect.env(args);
      const { stderr } = await run(box, [failed, 'claude -p hello', setUp, 'claude -p hello']);
      expect([stderr.match(/ccp env failed in this shell/g).length, api.requests]).toEqual([2, []]);
      await run(box, [failed, dialect.env('other'), 'claude -p hello']);
      expect(api.credentials()).toEqual(['token-other']);
    },
  );

  test('any value survives quoting', async () => {
    const box = sandbox();
    const pieces = fc.oneof(
      fc.constantFrom(...'\'"`$\\!*?~#;&|(){}[]<> \t\n\r%=‘’“”', '$(touch ran)', '`touch ran`'),
      fc.string({ unit: 'grapheme', maxLength: 2 }),
    );
    const text = fc.array(pieces, { minLength: 1 }).map((parts) => `${parts.join('').replaceAll('\0', '')}.`);
    const values = ['=ls', '~', '-n', 'a:=ls', ...fc.sample(text, runs(300))];
    const set = Object.fromEntries(values.map((value, index) => [`V${index}`, value]));
    box.write({ 'project/lines': envScript(SHELLS[name], { set, unset: ['LANG', 'ABSENT'] }) });
    const { stdout } = await run(box, [dialect.source('lines'), `node -p 'JSON.stringify(process.env)'`]);
    expect(JSON.parse(stdout)).toMatchObject(set);
    expect(JSON.parse(stdout)).not.toHaveProperty('LANG');
    expect(box.exists('project/ran')).toBe(false);
  });

  test.for([
    ['ccp uninstall-p', 'uninstall-plugin'],
    ['ccp exec --trust', '--trust-project'],
    ['ccp restore ', 'removed-one'],
    ['ccp uninstall-plugin default foo@m', 'foo@market'],
  ])('"%s" completes to %s', async ([line, word]) => {
    const box = sandbox();
    await box.create('removed-one');
    await box.ccp('remove removed-one');
    box.write({ '.claude/plugins/installed_plugins.json': { plugins: { 'foo@market': [{ installPath: '/x' }] } } });
    if (dialect.complete) return expect((await run(box, [setUp, dialect.complete(line)])).stdout.trim()).toBe(word);

    const terminal = inTerminal(box, `exec ${program(dialect.program)} ${dialect.interactive}`);
    terminal.stdin.write(`${setUp}; echo "set"up\n`);
    await untilPrinted(terminal, 'setup');
    // Ctrl-A goes to the start of the completed line, to print it rather than run it.
    terminal.stdin.write(`${line}\t\x01echo "got": \nexit\n`);
    expect((await terminal.done).stdout).toContain(`got: ${line.replace(/\S*$/, word)}`);
  });
}
