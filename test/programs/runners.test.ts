// The runners that docs/templates.md shows.
import fs from 'node:fs';
import { expect } from 'vitest';
import { login } from '../support/fixtures.js';
import { codeBlocks, followAlong } from '../support/docs.js';
import { signedIn, test } from '../support/test.js';
import { program, realClaude, repo } from '../support/tools.js';

const PAGE = 'docs/templates.md';

test("actionlint accepts the example workflow, and this project's own", async ({ box }) => {
  const own = fs.readdirSync(`${repo}/.github/workflows`).map((name) => `${repo}/.github/workflows/${name}`);
  box.write({ 'project/review.yml': codeBlocks(PAGE, 'yaml')[0] });
  expect(await box.run(program('actionlint'), ['review.yml', ...own])).toMatchObject({ code: 0, stdout: '' });
});

test('GNU parallel runs 20 jobs from one template', async ({ box, api }) => {
  for (const name of ['parallel', 'perl', 'echo', 'getconf']) box.link(name, program(name));
  const blocks = ['ccp export default ./team\n', codeBlocks(PAGE, 'sh').find((block) => block.includes('| parallel'))];
  const { code, stdout, stderr } = await followAlong(box, blocks, { env: { ANTHROPIC_API_KEY: 'exported' } });
  expect([code, stdout.match(/pong/g)?.length], stderr).toEqual([0, 20]);
  const parts = api.requests
    .filter(({ raw }) => raw.includes('my-skill'))
    .map(({ raw }) => /Do part (\d+)/.exec(raw)[1]);
  expect([new Set(parts).size, api.credentials(), fs.readdirSync(`${box.store}/dirs`)]).toEqual([20, ['exported'], []]);
});

test('with direnv, claude follows the project past another claude, and refuses if `ccp env` fails', async ({
  box,
  api,
}) => {
  box.link('direnv', program('direnv'));
  box.write(login('token-default'), '.claude');
  await signedIn(box, 'work');
  await box.ccp('use work');
  box.write({ 'project/tools/claude': `#!/bin/sh\nexec '${realClaude()}' "$@"\n` });
  const inProject = async (envrc, line) => {
    box.write({ 'project/.envrc': envrc });
    return box.run('bash', ['-c', `eval "$(ccp init bash)"; direnv allow; eval "$(direnv export bash)"; ${line}`]);
  };
  const { stdout } = await inProject('PATH_add tools', 'ccp doctor');
  const [, cure] = /last line of \.envrc: (.*)/.exec(stdout);
  expect(await inProject(`PATH_add tools\n${cure}`, 'ccp doctor && claude -p hello')).toMatchObject({ code: 0 });
  expect(await inProject('PATH_add tools\neval "$(ccp env typo)"', 'claude -p hello')).toMatchObject({ code: 125 });
  expect(api.requests.filter(({ isMessage }) => isMessage).map(({ credentials }) => credentials)).toEqual([
    ['token-work'],
  ]);
});
