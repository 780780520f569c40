// The user's own git, with their credentials and settings. It is ccp's only use of the network.
import path from 'node:path';
import type { Env } from './context.js';
import { failure } from './failure.js';
import { stat } from './files.js';
import { pick } from './json.js';
import { runToEnd } from './run.js';
import { isTerminal } from './terminal.js';
import { withoutUrlSecrets } from './urls.js';

/** These would turn it on the repository of a hook that ccp runs in. */
const NAMES_A_REPOSITORY = /^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR|PREFIX|NAMESPACE|SHALLOW_FILE)$/;
/** Files come out as they were committed, and nothing runs. */
const PLAINLY = ['core.autocrlf=false', 'core.hooksPath=/dev/null', 'gc.auto=0'].flatMap((setting) => ['-c', setting]);

export const isCommit = (text: string): boolean => /^[\da-f]{40}([\da-f]{24})?$/i.test(text);

export async function git(env: Env, cwd: string, ...args: string[]): Promise<string> {
  const { failed, stdout, stderr, code, timedOut } = await runToEnd('git', [...PLAINLY, ...args], cwd, {
    ...(!isTerminal(0) && { GIT_TERMINAL_PROMPT: '0' }),
    ...pick(env, (name) => !NAMES_A_REPOSITORY.test(name)),
  });
  if (!failed) return stdout;
  if (code === 'ENOENT') throw failure('no_git', 'git is not on PATH.', 'Install git, and try again.');
  const said = timedOut
    ? 'git did not finish in five minutes.'
    : (/^(?:fatal|error): (.*)/m.exec(stderr)?.[1] ?? stderr);
  throw failure('git_failed', withoutUrlSecrets(said));
}

/** The commit that a remote's branch or tag stands for, if it has one of that name. */
export async function remoteCommit(env: Env, url: string, ref: string): Promise<string | undefined> {
  const lines = (await git(env, '/', 'ls-remote', '--', url, ref, `${ref}^{}`)).split('\n');
  const commits = new Map(lines.map((line) => line.split('\t').reverse() as [string, string]));
  const names = [`${ref}^{}`, ref, `refs/tags/${ref}^{}`, `refs/tags/${ref}`, `refs/heads/${ref}`];
  return names.map((name) => commits.get(name)).find(Boolean);
}

/** Puts the repository in `dir` at a commit, which is fetched if need be. False if the remote no longer has it. */
export async function checkOut(env: Env, dir: string, remote: string, commit: string): Promise<boolean> {
  const works = (...args: string[]): Promise<boolean> =>
    git(env, dir, ...args).then(
      () => true,
      () => false,
    );
  const isHere = (): Promise<boolean> => works('cat-file', '-e', `${commit}^{commit}`);
  if (!(await isHere()) && !(await works('fetch', '-q', '--depth=1', '--', remote, commit))) {
    // Some servers hand out only whole branches and tags.
    const whole = stat(path.join(dir, '.git', 'shallow')) ? ['--unshallow'] : [];
    await git(env, dir, 'fetch', '-q', '--tags', ...whole, '--', remote, '+refs/heads/*:refs/remotes/origin/*');
    if (!(await isHere())) return false;
  }
  await git(env, dir, 'checkout', '-qf', '--detach', commit);
  return true;
}
