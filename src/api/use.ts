import path from 'node:path';
import { COMMENT, PROFILE_FILE, SIZE_LIMIT, wordsIn } from '../profile/ccprofile.js';
import { changeConfig, withStoreLock } from '../profile/changes.js';
import { findProfile, type Profile, referenceTo, requireProfile } from '../profile/profile.js';
import { explainSelection, selectProfile } from '../profile/selection.js';
import { signpostStore } from '../profile/signpost.js';
import { setUpLine } from '../shell/shells.js';
import { shimComesFirst } from '../shell/shims.js';
import type { Context } from '../system/context.js';
import { failure, toProblem } from '../system/failure.js';
import { isDirectory, linkStat, readText, stat } from '../system/files.js';
import { removeTree, writeFile } from '../system/write.js';

function fileHere(cwd: string): string {
  const file = path.join(cwd, PROFILE_FILE);
  if (isDirectory(file))
    throw failure('bad_ccprofile', `${file} is a directory, which is not ccp's.`, 'For all projects, add --global.');
  return file;
}

/** Writes `./.ccprofile`, keeping its comments. Returns the file. */
function useHere(context: Context, { name }: Profile): string {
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
function unsetHere({ cwd }: Context): string | undefined {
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

export interface Chosen {
  name: string | null;
  global?: true;
  /** The `.ccprofile` that was written or deleted. */
  file?: string | null;
  /** Why plain `claude` would not use it here all the same. */
  notes: string[];
}

function whatOutranks(context: Context, chosen: Profile): string[] {
  try {
    const selection = selectProfile(context);
    if (selection.profile.dir === chosen.dir) return [];
    return [`here, ${selection.profile.name} still comes first (${explainSelection(selection, context.home)}).`];
  } catch (error) {
    return [toProblem(error).message];
  }
}

/** Without a name, the choice is taken back. */
export async function chooseProfile(
  context: Context,
  name: string | undefined,
  { global = false } = {},
): Promise<Chosen> {
  const profile = name === undefined ? undefined : requireProfile(context, name);
  if (global) await useGlobally(context, profile);
  const where = global ? { global } : { file: (profile ? useHere(context, profile) : unsetHere(context)) ?? null };
  const notes = profile ? whatOutranks(context, profile) : [];
  if (profile && !shimComesFirst(context))
    notes.push(`for plain claude to follow, add to your rc file: ${setUpLine(context.env, context.platform)}`);
  return { name: profile?.name ?? null, ...where, notes };
}
