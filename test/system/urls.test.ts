import { expect, test } from 'vitest';
import { withoutGitSecrets } from '../../src/system/urls.ts';

test.for([
  ['ssh://git@example.com:2222/acme/claude.git', 'ssh://git@example.com:2222/acme/claude.git'],
  ['ssh://git:hunter2@example.com/acme/claude.git', 'ssh://git@example.com/acme/claude.git'],
  ['https://token@example.com/acme/claude.git', 'https://example.com/acme/claude.git'],
  ['git@example.com:acme/claude.git', 'git@example.com:acme/claude.git'],
])('%s is shown as %s', ([address, shown]) => expect(withoutGitSecrets(address)).toBe(shown));
