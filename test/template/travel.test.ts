import { expect, test } from 'vitest';
import { isPrivateName, mentionedIn } from '../../src/template/travel.ts';

test('a loose file goes along if something that goes along names it', () => {
  const loose = Object.entries({
    'a.sh': 'node b.js',
    'b.js': "require('./c')",
    'c.js': '',
    'd.md': 'e.md',
    'e.md': 'd.md',
  });
  const files = loose.map(([entry, text]) => ({ entry, bytes: Buffer.from(text) }));
  expect(mentionedIn([Buffer.from('~/.claude/a.sh')], files)).toEqual(['a.sh', 'b.js', 'c.js']);
});

test('logs and spare settings are private by name, and a skill about logs is not', () => {
  const names = [
    'hooks/logs/a.json',
    'a.log.1',
    'settings.local.json',
    '.mcp.json',
    'skills/logs/SKILL.md',
    'commands/log.md',
  ];
  expect(names.filter(isPrivateName)).toEqual(names.slice(0, 4));
});
