import { expect, test } from 'vitest';
import { parsePattern, patternsFor } from '../../src/profile/rules.ts';
import { plainAddress } from '../../src/system/git-remotes.ts';

test.for([
  ['git@github.com:acme/api.git', ['github.com/*', 'acme/*'], 'acme/*'],
  ['git@github.com:acme/api.git', ['acme/*', 'github.com/acme/*'], 'github.com/acme/*'],
  ['git@github.com:acme/api.git', ['github.com/acme/*', 'acme/api'], 'acme/api'],
  ['git@ssh.dev.azure.com:v3/acme/web/api', ['https://dev.azure.com/acme/web/_git/api'], 'dev.azure.com/acme/web/api'],
])('%s among %j goes by %s', ([url, patterns, best]) => {
  expect(patternsFor([[plainAddress(url)]], patterns.map(parsePattern))).toEqual([best]);
});
