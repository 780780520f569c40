// Templates in git, written `URL#ref:folder`. Each commit is fetched once.
import path from 'node:path';
import { MANIFEST } from '../profile/built-in-templates.js';
import { isWhole, keptPath, makeOnce } from '../profile/kept.js';
import type { Context } from '../system/context.js';
import { errorCode, failure, usageFailure } from '../system/failure.js';
import { readText, stat } from '../system/files.js';
import { isWithin, realPath } from '../system/paths.js';
import { checkOut, git, isCommit, remoteCommit } from '../system/run-git.js';
import { shellWord } from '../system/text.js';
import { withoutUrlSecrets } from '../system/urls.js';
import { writeFile } from '../system/write.js';

const URL_FORM = /^((https?|ssh|git|file):\/\/|\w[\w.-]*@\w[\w.-]*:)/;

export const isGitAddress = (typed: string): boolean => URL_FORM.test(typed);

export function parseAddress(typed: string): { url: string; ref: string; folder: string } {
  const [, url = '', ref, folder = ''] = /^([^#]*)(?:#([^:]*)(?::(.*))?)?$/s.exec(typed)!;
  const refuse = (fault: string): Error =>
    usageFailure(
      `${withoutUrlSecrets(typed)}: ${fault}.`,
      'Write it as in: https://git.example.com/team.git#main:folder',
    );
  if (/\p{Cc}/u.test(url)) throw refuse('the URL has a control character');
  if (ref && /^[-+]|[\s\p{Cc}~^?*[\\]|\.\./u.test(ref)) throw refuse(`"${ref}" is not a branch, a tag or a commit`);
  if (/^[/\\]|(^|[/\\])\.\.([/\\]|$)/.test(folder)) throw refuse('the folder has to lie inside the repository');
  return { url, ref: ref || 'HEAD', folder };
}

function folderIn(checkout: string, typed: string): string {
  const { ref, folder } = parseAddress(typed);
  const dir = realPath(path.join(checkout, folder));
  if (isWithin(realPath(checkout), dir) && stat(path.join(dir, MANIFEST))) return dir;
  throw failure(
    'unknown_template',
    `${withoutUrlSecrets(typed)} has no ${path.posix.join(folder, MANIFEST)}.`,
    `Name the template's folder after a colon, as in: URL#${ref}:FOLDER`,
  );
}

const lastCommitNote = (store: string, typed: string): string => keptPath(store, 'mirrors', { typed });

/** The template's folder as it was last fetched, if that is still here. */
export function lastFetched({ store }: Context, typed: string): string | undefined {
  const checkout = keptPath(store, 'mirrors', readText(lastCommitNote(store, typed)) ?? '');
  return isWhole(checkout) ? folderIn(checkout, typed) : undefined;
}

export async function fetchTemplate({ store, env }: Context, typed: string): Promise<string> {
  const { url, ref } = parseAddress(typed);
  const shown = withoutUrlSecrets(url);
  const gone = (): Error =>
    failure(
      'unknown_ref',
      `${shown} has no branch, tag or commit ${ref}.`,
      'Name one that it has. A commit is written in full.',
    );
  try {
    const commit = isCommit(ref) ? ref.toLowerCase() : await remoteCommit(env, url, ref);
    if (!commit) throw gone();
    const checkout = keptPath(store, 'mirrors', commit);
    await makeOnce(store, checkout, async () => {
      await git(env, checkout, 'init', '-q', '--template=');
      if (!(await checkOut(env, checkout, url, commit))) throw gone();
    });
    writeFile(lastCommitNote(store, typed), commit, undefined, { durable: false });
    return folderIn(checkout, typed);
  } catch (error) {
    if (errorCode(error) !== 'git_failed') throw error;
    const hint = `Nothing was changed. See what git says: git ls-remote ${shellWord(shown)}`;
    throw failure('unreachable', `Could not fetch ${shown}: ${(error as Error).message}`, hint);
  }
}
