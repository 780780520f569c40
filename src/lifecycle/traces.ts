// What a purge takes with it, and what it leaves elsewhere. Both have to be looked at while the profile is still there.
import path from 'node:path';
import { placesOutside, purgeArguments } from '../claude/outside.js';
import { foldersWorkedIn, memoryOf, placedTranscripts, readPrompts } from '../claude/projects.js';
import { listTranscripts, projectFolder, PROJECTS } from '../claude/transcripts.js';
import { listBackups } from '../profile/backups.js';
import { PROFILE_FILE, wordsIn } from '../profile/ccprofile.js';
import { sameName } from '../profile/name.js';
import { allProfiles, fromRecord, type Profile } from '../profile/profile.js';
import type { ProfileRecord } from '../profile/record.js';
import { readRules } from '../profile/rules.js';
import { hasOwnSignIn, readSignIn } from '../profile/sign-in.js';
import { liveFile, type Reference } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { unlessFailing } from '../system/failure.js';
import { linkStat, listNames, readText, stat } from '../system/files.js';
import { checkoutRoot } from '../system/git.js';
import { ancestors, isWithin, realPath } from '../system/paths.js';
import { shellWord, unique } from '../system/text.js';

export interface Holdings {
  conversations: number;
  memoryFiles: number;
  backups: number;
  /** A stored login or a key of its own. */
  signIn: boolean;
}

export interface Remnant {
  what: string;
  /** The file, or the folder or pattern that it is about. */
  path: string;
  /** The command that deletes it. */
  command: string;
}

export interface Traces {
  held: Holdings;
  folders: string[];
}

export function tracesOf(context: Context, record: ProfileRecord): Traces {
  const profile = fromRecord(record);
  const transcripts = placedTranscripts(record.dir);
  const folders = foldersWorkedIn(profile, transcripts);
  const memory = (folder: string): string[] => listNames(path.join(record.dir, memoryOf(folder)));
  const isOwn = (entry: string): boolean =>
    !record.adopted && !linkStat(path.join(record.dir, entry))?.isSymbolicLink();
  const held = {
    conversations: isOwn(PROJECTS) ? transcripts.length : 0,
    memoryFiles: isOwn(PROJECTS)
      ? (unlessFailing(() => listNames(path.join(record.dir, PROJECTS)).flatMap(memory))?.length ?? 0)
      : 0,
    backups: listBackups(context.store, record.id).length,
    signIn:
      !record.adopted &&
      !record.shares?.login &&
      Boolean(unlessFailing(() => hasOwnSignIn(readSignIn(context, profile)))),
  };
  return { held, folders };
}

const file = (what: string, place: string): Remnant[] =>
  linkStat(place) ? [{ what, path: place, command: `rm -r ${shellWord(place)}` }] : [];

/** These stay, so that a launch there is refused and does not quietly use another account. */
function choicesOf(context: Context, record: ProfileRecord, folders: string[]): Remnant[] {
  const { store } = context;
  const rules = unlessFailing(() => readRules(context));
  const keys = (table: Record<string, Reference> = {}): string[] =>
    Object.keys(table).filter((key) => table[key]!.dir === record.dir);
  const namesIt = (place: string): boolean =>
    !stat(liveFile(store, record.name)) &&
    sameName(wordsIn(unlessFailing(() => readText(place)) ?? '').join(), record.name);
  const unset = (what: string, key: string, command: string): Remnant => ({ what, path: key, command });
  return [
    ...unique(folders.flatMap(ancestors))
      .map((folder) => path.join(folder, PROFILE_FILE))
      .filter(namesIt)
      .flatMap((place) => file('a choice of it', place)),
    ...keys(rules?.folders).map((key) =>
      unset('a private rule', key, `(cd ${shellWord(key)} && ccp use --unset --private)`),
    ),
    ...keys(rules?.remotes).map((key) => unset('a remote rule', key, `ccp use --unset --remote ${shellWord(key)}`)),
  ];
}

function historyIn(profile: Profile, folders: string[], home: string): Remnant[] {
  const { name, dir } = profile;
  const typedIn = new Set(unlessFailing(() => readPrompts(dir))?.map(({ project }) => project));
  const hasFiles = (cwd: string): boolean =>
    listTranscripts(dir, (folder) => folder === projectFolder(cwd)).length > 0 ||
    listNames(path.join(dir, memoryOf(projectFolder(cwd)))).length > 0;
  // Claude's purge takes the folders below too, so for one such as ~/code it would take much else.
  const isOneProject = (cwd: string): boolean =>
    !isWithin(cwd, realPath(home)) &&
    (checkoutRoot(cwd) === cwd ||
      foldersWorkedIn(profile).every((other) => !isWithin(cwd, other) || folders.includes(other)));
  return folders
    .filter((cwd) => (typedIn.has(cwd) || unlessFailing(() => hasFiles(cwd))) && isOneProject(cwd))
    .map((cwd) => ({
      what: `history in ${name}`,
      path: cwd,
      command: `ccp exec ${name} -- claude ${purgeArguments(cwd).map(shellWord).join(' ')}`,
    }));
}

/** Once the profile is gone. */
export function remnantsOf(context: Context, record: ProfileRecord, { folders }: Traces): Remnant[] {
  const others = folders.length > 0 ? allProfiles(context).profiles : [];
  return [
    ...(record.adopted ? file('its directory', record.dir) : []),
    ...others.flatMap((profile) => historyIn(profile, folders, context.home)),
    ...folders.flatMap((cwd) => placesOutside(context, cwd)).flatMap((place) => file(place.what, place.file)),
    ...choicesOf(context, record, folders),
  ];
}
