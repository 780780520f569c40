// Private and remote rules, and `use --require`.
import fs from 'node:fs';
import { expect } from 'vitest';
import { selectProfile } from '../../src/profile/selection.ts';
import { createContext } from '../../src/system/context.ts';
import { login } from '../support/fixtures.js';
import { expectFailure, signedIn, test } from '../support/test.js';

const git = (box, folder, line) => (
  fs.mkdirSync(box.path(folder), { recursive: true }),
  box.ok('sh', ['-c', line], { cwd: box.path(folder) })
);
const checkout = (box, folder, url) =>
  git(box, folder, `git init -q && git remote add origin '${url}' && git commit -qm a --allow-empty`);

function chosen(box, folder = 'project') {
  try {
    const { profile, origin } = selectProfile(createContext({ env: box.env, cwd: box.path(folder) }));
    return `${profile.name} ${origin}`;
  } catch (error) {
    return error.code;
  }
}

test('a checkout gets its account wherever it lies, with nothing written into it and no git', async ({ box, api }) => {
  box.write(login('token-default'), '.claude');
  await signedIn(box, 'acme');
  await checkout(box, 'elsewhere/api', 'git@github.com:acme/api.git');
  await box.ccp('use acme --remote github.com/acme/*');
  await box.ccp('use acme --private');
  await box.ccp('rename acme client');
  box.link('git');
  const cwd = box.path('elsewhere/api');
  await box.ok('bash', ['-c', 'eval "$(ccp init bash)"; claude -p hello'], { cwd });
  expect([api.credentials(), fs.readdirSync(cwd), fs.readdirSync(box.project)]).toEqual([['token-acme'], ['.git'], []]);
  expect(await box.ccpJson('current', { cwd })).toMatchObject({
    name: 'client',
    origin: 'remote',
    rule: 'github.com/acme/*',
  });
  expect((await box.ccp('current')).stderr).toContain('the private rule for ~/project');
  expect(await box.ccpJson('use --list')).toEqual([
    { kind: 'private', rule: box.project, name: 'client' },
    { kind: 'remote', rule: 'github.com/acme/*', name: 'client' },
  ]);
});

test('a remote is known in every usual spelling, and a pattern stops at a slash', async ({ box }) => {
  await box.create('acme');
  await box.ccp('use acme --remote https://GitHub.com/acme/*');
  box.write({
    '.gitconfig': '[include]\n\tpath = ~/.gitconfig.more\n',
    '.gitconfig.more': '[url "git@github.com:"]\n\tinsteadOf = gh:\n',
    '.ssh/config':
      'Host other\n  HostName gitlab.com\n\nHost home work\n  User git\n  HostName ssh.github.com\nMatch all\nInclude conf.d/*\n',
    '.ssh/conf.d/a': 'Host gh-* !gh-not\n  HostName=github.com\n',
  });
  const withRemote = (config) => (box.write({ 'project/.git/config': config }), chosen(box));
  const withUrl = (url) => [url, withRemote(`[core]\n\tbare = false\n[remote "origin"]\n\turl = ${url}\n`)];
  const ours =
    `https://github.com/acme/x https://me:pw@github.com:443/ACME/x.git/ git@github.com:acme/x.git github.com:/acme/x
    ssh://git@ssh.github.com:443/acme/x git://github.com/acme/x git+ssh://git@github.com/acme/group/x gh:acme/x git@work:acme/x git@gh-acme:acme/x`.split(
      /\s+/,
    );
  const others =
    `git@github.com:acme-fans/x https://github.com/fans/acme/x https://github.com.example/acme/x https://work/acme/x
    https://github.com@example.com/acme/x git@other:acme/x /srv/github.com/acme/x file:///github.com/acme/x`.split(
      /\s+/,
    );
  expect(ours.map(withUrl)).toEqual(ours.map((url) => [url, 'acme remote']));
  expect(others.map(withUrl)).toEqual(others.map((url) => [url, 'default default']));
  expect(withRemote('\ufeff[Remote "a"] URL="git@github.com:acme/x" ; ours\r\n')).toBe('acme remote');
  expect(withRemote('[submodule "a"]\nurl = git@github.com:acme/x\n[remote "a"]\n# url = git@github.com:acme/x')).toBe(
    'default default',
  );

  await box.ccp('use acme --remote acme/*');
  expect(['git@other:acme/x', 'git@other:acme-fans/x'].map((url) => withUrl(url)[1])).toEqual([
    'acme remote',
    'default default',
  ]);
  expectFailure(await box.tryCcp('use acme --remote ./acme'), 2, 'github.com/acme/*');
});

test('in each folder a private rule comes first, then a remote, then the file; worktrees and submodules follow', async ({
  box,
}) => {
  for (const name of ['private', 'remote', 'file', 'exact']) await box.create(name);
  await checkout(box, 'project', 'git@github.com:acme/api');
  await checkout(box, 'lib', 'x');
  await git(
    box,
    'project',
    `git -c protocol.file.allow=always submodule -q add ${box.path('lib')} lib && git worktree add -q ../tree`,
  );
  const everywhere = () => [...new Set(['project', 'project/lib', 'tree'].map((folder) => chosen(box, folder)))];

  await box.ccp('use file');
  expect(everywhere()).toEqual(['file ccprofile']);
  await box.ccp('use remote --remote github.com/acme');
  expect(everywhere()).toEqual(['remote remote']);
  expect((await box.ccp('use file')).stderr).toContain(
    'remote still comes first (from the remote rule for github.com/acme)',
  );
  await box.ccp('use private --private');
  expect(everywhere()).toEqual(['private private']);

  await box.ccp('use exact --remote github.com/acme/lib');
  await git(box, 'project/lib', 'git remote set-url origin https://github.com/acme/lib.git');
  box.write({ 'project/docs/.ccprofile': 'file' });
  expect([chosen(box, 'project/lib'), chosen(box, 'project/docs')]).toEqual(['exact remote', 'file ccprofile']);
  for (const flags of ['--private', '--remote github.com/acme', '--private']) await box.ccp(`use --unset ${flags}`);
  expect(chosen(box)).toBe('file ccprofile');
});

test('a doubt is a refusal: two remotes, a removed profile, a carried launch, damaged rules', async ({ box }) => {
  for (const name of ['acme', 'mine']) await box.create(name);
  await checkout(box, 'project', 'git@github.com:me/fork');
  await git(box, 'project', 'git remote add upstream https://github.com/acme/api');
  await box.ccp('use acme --remote github.com/acme/*');
  const carried = await box.tryCcp(['exec', 'mine', '--', 'sh', '-c', 'cd project && ccp exec -- true'], {
    cwd: box.home,
  });
  expectFailure(carried, 125, 'inside the profile mine', 'the remote rule');
  await box.ccp('exec mine -- ccp exec -- true');

  await box.ccp('use mine --remote github.com/me/*');
  expectFailure(
    await box.tryCcp('exec -- true'),
    125,
    'acme (github.com/acme/*)',
    'mine (github.com/me/*)',
    '--private',
  );
  await box.ccp('use acme --private');
  await box.ccp('remove acme --purge --yes');
  await box.create('acme');
  expectFailure(await box.tryCcp('exec -- true'), 125, 'was deleted', 'ccp use NAME --private');
  expect((await box.ccp('use --list')).stdout).toContain('acme (removed)');
  box.write({ 'rules.json': '{' }, box.store);
  expectFailure(await box.tryCcp('exec -- true'), 125, 'rules.json is damaged');
  await box.ccp('exec mine -- true');
});

test('--require refuses a launch only where nothing is chosen', async ({ box }) => {
  await box.create('work');
  await box.ccp('use --require');
  expectFailure(await box.run('bash', ['-c', 'eval "$(ccp init bash)"; claude -p hello']), 125, 'ccp use NAME');
  for (const line of ['exec default -- true', 'exec -- claude --version']) await box.ccp(line);
  expect([(await box.ccp('list')).stderr, (await box.tryCcp('doctor default')).stdout.includes('--require')]).toEqual([
    '',
    false,
  ]);
  await box.ccp('use default --private');
  expect([chosen(box), chosen(box, '.')]).toEqual(['default private', 'nothing_chosen']);
  await box.ccp('use --unset --require');
  expect(chosen(box, '.')).toBe('default default');
});
