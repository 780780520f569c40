import path from 'node:path';
import { readHeading } from '../claude/transcript-lines.js';
import { mayLieWithin } from '../claude/transcripts.js';
import { COMMENT, PROFILE_FILE, SIZE_LIMIT, wordsIn } from '../profile/ccprofile.js';
import { changeConfig, settleStore, withStoreLock } from '../profile/changes.js';
import { conversationsOf, type Held } from '../profile/conversations.js';
import { allProfiles, findProfile, referenceTo, requireProfile, type Profile } from '../profile/profile.js';
import { parsePattern, patternsFor, readRules } from '../profile/rules.js';
import { explainSelection, selectProfile } from '../profile/selection.js';
import { readConfig } from '../profile/store.js';
import { setUpLine } from '../shell/shells.js';
import { shimComesFirst } from '../shell/shims.js';
import type { Context } from '../system/context.js';
import { failure, toProblem, unlessFailing } from '../system/failure.js';
import { isDirectory, linkStat, readText, stat } from '../system/files.js';
import { remotesAt } from '../system/git-remotes.js';
import { checkoutRoot } from '../system/git.js';
import { withValueAt } from '../system/json.js';
import { isWithin } from '../system/paths.js';
import { count, groupBy, shellWord } from '../system/text.js';
import { removeTree, writeFile } from '../system/write.js';
import { changeRules } from './rules.js';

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
  await settleStore(context);
  await withStoreLock(store, () =>
    changeConfig(store, (config) => ({ ...config, global: profile && referenceTo(profile) })),
  );
}

export interface Chosen {
  name: string | null;
  global?: true;
  /** The `.ccprofile` that was written or deleted. */
  file?: string | null;
  /** What a private or a remote rule is for. */
  folder?: string;
  remote?: string;
  /** Whether there was such a rule before. */
  existed?: boolean;
  require?: boolean;
  /** Why plain `claude` would not use it here all the same, or would not find this folder's history. */
  notes: string[];
}

/** A remote rule is often given from elsewhere, where it is not meant to apply. */
function isMeantHere(context: Context, remote: string | undefined): boolean {
  const root = checkoutRoot(context.cwd);
  return !remote || Boolean(root && patternsFor(remotesAt(root, context), [remote]).length > 0);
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

/** Otherwise `claude --continue` would find nothing here, with no word of why. */
function historyNotes(context: Context, chosen: Profile, { global, remote }: Partial<Chosen>): string[] {
  if (global || !isMeantHere(context, remote)) return [];
  const dir = (remote && checkoutRoot(context.cwd)) || context.cwd;
  const isHere = (held: Held): boolean => isWithin(dir, unlessFailing(() => readHeading(held))?.cwd ?? path.sep);
  const held = conversationsOf(allProfiles(context).profiles, (folder) => mayLieWithin(dir, folder));
  const others = held.filter((one) => one.profile.dir !== chosen.dir && isHere(one));
  return [...groupBy(others, ({ profile }) => profile.name)].map(
    ([name, { length }]) =>
      `${name} has ${count(length, 'conversation')} from here. To bring ${length === 1 ? 'it' : 'them'} along: ccp move-history ${shellWord(dir)} --from ${name} --to ${chosen.name}`,
  );
}

function shimNotes(context: Context): string[] {
  return shimComesFirst(context)
    ? []
    : [`for plain claude to follow, add to your rc file: ${setUpLine(context.env, context.platform)}`];
}

/** Returns whether there was such a rule before. */
async function setRule(
  context: Context,
  kind: 'folders' | 'remotes',
  key: string,
  profile?: Profile,
): Promise<boolean> {
  const existed = Object.hasOwn(readRules(context)[kind] ?? {}, key);
  if (profile ?? existed)
    await changeRules(context, (rules) => withValueAt({ ...rules }, [kind, key], profile && referenceTo(profile)));
  return existed;
}

export interface UseOptions {
  global?: boolean;
  private?: boolean;
  /** A pattern, as in `github.com/acme/*`. */
  remote?: string;
}

async function choose(context: Context, profile: Profile | undefined, options: UseOptions): Promise<Partial<Chosen>> {
  const [folder, remote] = [context.cwd, options.remote === undefined ? undefined : parsePattern(options.remote)];
  if (remote) return { remote, existed: await setRule(context, 'remotes', remote, profile) };
  if (options.private) return { folder, existed: await setRule(context, 'folders', folder, profile) };
  if (!options.global) return { file: (profile ? useHere(context, profile) : unsetHere(context)) ?? null };
  await useGlobally(context, profile);
  return { global: true };
}

/** Without a name, the choice is taken back. */
export async function chooseProfile(
  context: Context,
  name: string | undefined,
  options: UseOptions = {},
): Promise<Chosen> {
  const profile = name === undefined ? undefined : requireProfile(context, name);
  const where = await choose(context, profile, options);
  const notes = profile
    ? [
        ...(isMeantHere(context, where.remote) ? whatOutranks(context, profile) : []),
        ...historyNotes(context, profile, where),
        ...shimNotes(context),
      ]
    : [];
  return { name: profile?.name ?? null, ...where, notes };
}

export async function requireChoice(context: Context, require: boolean): Promise<Chosen> {
  await changeRules(context, (rules) => ({ ...rules, require: require || undefined }));
  const isMoot = require && readConfig(context.store).global;
  const notes = isMoot ? ['the global choice still applies everywhere. To end it: ccp use --unset --global'] : [];
  return { name: null, require, notes: require ? [...notes, ...shimNotes(context)] : [] };
}
