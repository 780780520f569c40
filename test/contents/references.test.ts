import fc from 'fast-check';
import { expect } from 'vitest';
import { rewriteSettings } from '../../src/claude/texts.ts';
import { mentionFinder, rebaser } from '../../src/contents/references.ts';
import { runs, test } from '../support/test.js';

const home = '/nowhere/u';
const from = `${home}/.claude`;
const inHome = rebaser({ home, from, to: `${home}/p`, stays: (entry) => !entry });

test.for([
  '$CLAUDE_PROJECT_DIR/.claude/a',
  './.claude/a',
  '~/.claude.json',
  '~/.claude-mem/a',
  '.claude-plugin',
  'docs.claude.com',
  '${CLAUDE_CONFIG_DIR:-$HOME/.claude}/a',
  '/backup/nowhere/u/.claude/a',
  '$OTHER_HOME/.claude/a',
  '~/.claude/../x',
  'in ~/.claude, or ~/.claude/ if you like',
])('%s stays as it is', (text) => {
  expect(inHome(text, 'shell')).toBe(text);
});

test.for([
  ['@~/.claude/a.md', '@~/p/a.md'],
  ['${X:-$HOME/.claude/a}', '${X:-$HOME/p/a}'],
  ['file:///nowhere/u/.claude/a', 'file:///nowhere/u/p/a'],
  ['`~/.claude/a`', '`~/p/a`'],
])('%s becomes %s', ([text, rebased]) => {
  expect(inHome(text, 'prose')).toBe(rebased);
});

test('outside the home, each string in settings is written for whatever reads it', () => {
  const rebase = rebaser({ home, from, to: '/srv/my [store]' });
  const settings = {
    permissions: { allow: ['Edit(~/.claude/a)', 'Bash(~/.claude/a *)'], ask: ['Read(//nowhere/u/.claude/b)'] },
    env: { FILE: `${from}/a` },
    hooks: { Stop: [{ hooks: [{ command: `${from}/a`, args: [`${from}/b`] }] }] },
  };
  expect(rewriteSettings(settings, rebase, rebase)).toEqual({
    permissions: {
      allow: [String.raw`Edit(//srv/my \[store\]/a)`, String.raw`Bash(/srv/my\ \[store\]/a *)`],
      ask: ['Read(//nowhere/u/.claude/b)', String.raw`Read(//srv/my \[store\]/b)`],
    },
    env: { FILE: '/srv/my [store]/a' },
    hooks: { Stop: [{ hooks: [{ command: '/srv/my [store]/a', args: ['/srv/my [store]/b'] }] }] },
  });
});

test('a path that code puts together is noticed, and a fall-back or a project path is not', () => {
  const mentions = mentionFinder(home, from);
  expect(
    [
      'Path.home() / ".claude"',
      "join(os.homedir(), '.claude', 'a')",
      '`${homedir()}/.claude/a`',
      'cd ~/.claude',
    ].filter(mentions),
  ).toHaveLength(4);
  expect(['${CLAUDE_CONFIG_DIR:-$HOME/.claude}/a', 'join(cwd, ".claude")', '~/.claude.json'].filter(mentions)).toEqual(
    [],
  );
});

test('wherever a profile is, a real shell finds the same file after any number of moves', async ({ box }) => {
  const name = fc
    .array(fc.constantFrom(...'ab é仕\'"$`\\*?()&;#!~[]{}'), { minLength: 1, maxLength: 6 })
    .map((parts) => `d${parts.join('')}`);
  const place = fc.tuple(fc.constantFrom(home, '/nowhere/else'), name).map((parts) => parts.join('/'));
  const spellings = [
    '~/.claude/a',
    '$HOME/.claude/a',
    '"$HOME/.claude/a"',
    '"${HOME}"/.claude/a',
    `${from}/a`,
    `'${from}/a'`,
    `"${from}/a"`,
    `"$(printf %s '${from}/a')"`,
    `"$(printf %s "$HOME/.claude/a")"`,
  ];
  const samples = fc.sample(
    fc.tuple(fc.constantFrom(...spellings), fc.array(place, { minLength: 1, maxLength: 3 })),
    runs(500),
  );
  const lines = samples.map(([spelling, places]) =>
    places.reduce(
      (line, to, step) => rebaser({ home, from: places[step - 1] ?? from, to })(line, 'shell'),
      `: "it's"; printf '%s\\n' ${spelling}`,
    ),
  );
  const { stdout } = await box.ok('sh', [], { input: lines.join('\n'), env: { HOME: home } });
  expect(stdout.trimEnd().split('\n')).toEqual(samples.map(([, places]) => `${places.at(-1)}/a`));
});
