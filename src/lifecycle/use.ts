import path from 'node:path';
import { COMMENT, PROFILE_FILE, SIZE_LIMIT, wordsIn } from '../profile/ccprofile.js';
import { changeConfig, withStoreLock } from '../profile/changes.js';
import { findProfile, type Profile, referenceTo } from '../profile/profile.js';
import { signpostStore } from '../profile/signpost.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { isDirectory, linkStat, readText, stat } from '../system/files.js';
import { removeTree, writeFile } from '../system/write.js';

function fileHere(cwd: string): string {
  const file = path.join(cwd, PROFILE_FILE);
  if (isDirectory(file))
    throw failure('bad_ccprofile', `${file} is a directory, which is not ccp's.`, 'For all projects, add --global.');
  return file;
}

/** Writes `./.ccprofile`, keeping its comments. Returns the file. */
export function useHere(context: Context, { name }: Profile): string {
  const file = fileHere(context.cwd);
  const old = (stat(file)?.size ?? 0) <= SIZE_LIMIT ? readText(file) : undefined;
  const words = wordsIn(old ?? '');
  if (words.join() === name) return file;
  // A link may have come with a repository and lead to any file of the user's, so it is followed only to a profile's name.
  if (linkStat(file)?.isSymbolicLink() && stat(file) && !(words.length === 1 && findProfile(context, words[0]!))) {
    throw failure(
      'bad_ccprofile',
      `${file} is a link to a file that names no profile.`,
      'Edit that file, or first run: ccp use --unset',
    );
  }
  if (!stat(file)) removeTree(file);
  writeFile(file, [...(old?.match(COMMENT) ?? []), name, ''].join('\n'), stat(file)?.mode ?? 0o644);
  return file;
}

/** Returns the file, if there was one. */
export function unsetHere({ cwd }: Context): string | undefined {
  const file = fileHere(cwd);
  if (!linkStat(file)) return undefined;
  removeTree(file);
  return file;
}

export async function useGlobally(context: Context, profile: Profile | undefined): Promise<void> {
  const { store } = context;
  await withStoreLock(store, () =>
    changeConfig(store, (config) => ({ ...config, global: profile && referenceTo(profile) })),
  );
  signpostStore(context);
}
