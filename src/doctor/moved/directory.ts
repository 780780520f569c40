// Points one config directory, or a folder of backups, at where it is now. Each step is whole, and can be done again.
import fs from 'node:fs';
import path from 'node:path';
import {
  classOfEntry,
  holdsOwnPaths,
  isHistory,
  isMemory,
  isPluginCode,
  isSpareSettings,
} from '../../claude/entries.js';
import { SETTINGS, STATE, stateFile, type ConfigDir } from '../../claude/layout.js';
import { foldersWorkedIn } from '../../claude/projects.js';
import { rewriteJson, rewriteSettings } from '../../claude/texts.js';
import { replacerInTranscripts } from '../../claude/transcript-lines.js';
import { listTranscripts, mayLieWithin, projectFolder, PROJECTS } from '../../claude/transcripts.js';
import { LARGEST_TEXT, rewriteBytes } from '../../contents/copy.js';
import { isThirdParty } from '../../contents/tree.js';
import { decode, isDirectory, linkStat, listNames, stat } from '../../system/files.js';
import { repositoryRoot } from '../../system/git.js';
import { formatJson, isObject, sameJson, tryParse, type JsonObject } from '../../system/json.js';
import { makeLink } from '../../system/links.js';
import { isWithin, realPath } from '../../system/paths.js';
import { replaceTree, writeFile } from '../../system/write.js';
import type { Relocation } from './paths.js';

function editFile(file: string, edit: (bytes: Buffer) => Buffer): void {
  const [bytes, { mtime }] = [fs.readFileSync(file), fs.statSync(file)];
  const edited = edit(bytes);
  // Claude orders and expires conversations by their time.
  if (!edited.equals(bytes)) writeFile(file, edited, undefined, { time: file.endsWith('.jsonl') ? mtime : undefined });
}

/** One that is damaged stays as it is, for the checks to name. */
export function editJsonFile(file: string, edit: (value: JsonObject) => unknown): void {
  editFile(file, (bytes) => {
    const value = tryParse(decode(bytes));
    const edited = isObject(value) ? edit(value) : value;
    return !value || sameJson(value, edited) ? bytes : Buffer.from(formatJson(edited));
  });
}

/** Plugins' own code and the like is nobody's to edit, and Claude makes the rest again. */
function isPassedOver(entry: string): boolean {
  const isCode = isPluginCode(entry) || isThirdParty(entry) || path.basename(entry) === '.git';
  return isCode || ['caches', 'backups', 'installation'].includes(classOfEntry(entry) ?? '');
}

function rewriteEntry(file: string, entry: string, { text, pairs }: Relocation): void {
  if (entry === SETTINGS || isSpareSettings(entry)) editJsonFile(file, (settings) => rewriteSettings(settings, text));
  else if (holdsOwnPaths(entry)) editJsonFile(file, (value) => rewriteJson(value, text));
  else if (isHistory(entry) && entry.endsWith('.jsonl')) editFile(file, replacerInTranscripts(pairs));
  else if ((isMemory(entry) || !isHistory(entry)) && !classOfEntry(entry) && stat(file)!.size <= LARGEST_TEXT)
    editFile(file, (bytes) => rewriteBytes(entry, bytes, text));
}

/** `isOurs` says which real paths may be changed. A link is followed only at the top, as to a folder of dotfiles. */
export function relocateEntry(
  file: string,
  entry: string,
  relocation: Relocation,
  isOurs: (real: string) => boolean,
): void {
  if (linkStat(file)?.isSymbolicLink()) {
    const target = fs.readlinkSync(file);
    const moved = relocation.path(target);
    const place = path.join(realPath(path.dirname(file)), path.basename(file));
    if (moved !== target && isOurs(place)) replaceTree(file, (staged) => makeLink(moved, staged, isDirectory(moved)));
    if (entry.includes('/')) return;
  }
  if (isPassedOver(entry)) return;
  const stats = isOurs(realPath(file)) ? stat(file) : undefined;
  if (stats?.isFile()) rewriteEntry(file, entry, relocation);
  for (const name of stats?.isDirectory() ? listNames(file) : [])
    relocateEntry(path.join(file, name), entry ? `${entry}/${name}` : name, relocation, isOurs);
}

/** Nothing is overwritten, should Claude have run in the new place already. */
function moveInto(from: string, to: string): void {
  if (!linkStat(to)) return fs.renameSync(from, to);
  if (!linkStat(from)?.isDirectory() || !isDirectory(to)) return;
  for (const name of listNames(from)) moveInto(path.join(from, name), path.join(to, name));
  if (listNames(from).length === 0) fs.rmdirSync(from);
}

/** Claude files history under the project's path, which has changed if that was in the home. */
function refileHistory(config: ConfigDir, { pairs, path: move }: Relocation): void {
  const projects = path.join(config.dir, PROJECTS);
  // The paths that it names are the new ones by now, or still the old ones.
  const spellings = (cwd: string): string[] => [
    cwd,
    ...pairs.flatMap(([from, to]) => (isWithin(to, cwd) ? from + cwd.slice(to.length) : [])),
  ];
  const named = foldersWorkedIn(config).flatMap((cwd) => [cwd, repositoryRoot(move(cwd)) ?? cwd]);
  const owners = new Map(named.flatMap(spellings).map((cwd) => [projectFolder(cwd), cwd]));
  for (const folder of listNames(projects)) {
    const [from = '', to = ''] = pairs.find(([old]) => mayLieWithin(old, folder)) ?? [];
    const owner = owners.get(folder);
    const name = owner ? projectFolder(move(owner)) : projectFolder(to) + folder.slice(projectFolder(from).length);
    if (name === folder) continue;
    // Conversations name their large tool results.
    const replace = replacerInTranscripts([[path.join(projects, folder), path.join(projects, name)]]);
    for (const { file } of listTranscripts(config.dir, (other) => other === folder)) editFile(file, replace);
    moveInto(path.join(projects, folder), path.join(projects, name));
  }
}

export function relocateDirectory(config: ConfigDir, relocation: Relocation, isOurs: (real: string) => boolean): void {
  relocateEntry(config.dir, '', relocation, isOurs);
  relocateEntry(stateFile(config), STATE, relocation, isOurs);
  if (relocation.old.home && isOurs(realPath(path.join(config.dir, PROJECTS)))) refileHistory(config, relocation);
}
