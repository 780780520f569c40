// A conversation with its files, a memory file or a paste.
// These only ever move: one comes from the other profile, and goes only once that one has it. So it needs no backup.
import fs from 'node:fs';
import path from 'node:path';
import { companionsOf } from '../../claude/projects.js';
import { replacerInTranscripts } from '../../claude/transcript-lines.js';
import { PROJECTS, TRANSCRIPT_ENDING } from '../../claude/transcripts.js';
import { profileId, type Profile } from '../../profile/profile.js';
import { noteFile } from '../../profile/store.js';
import { linkStat } from '../../system/files.js';
import { samePlace } from '../../system/paths.js';
import { removeTree, writeFile } from '../../system/write.js';
import { cannotUndo, type Kind, type Writing } from '../kind.js';
import { refuseLeaving, removeWithEmptyFolders } from './file.js';

/** A transcript names the files that hold its large tool results. */
function carried(from: Profile, to: Profile, entry: string, dir = from.dir): Buffer {
  const bytes = fs.readFileSync(path.join(dir, entry));
  if (!entry.endsWith(TRANSCRIPT_ENDING)) return bytes;
  return replacerInTranscripts([[path.join(from.dir, PROJECTS), path.join(to.dir, PROJECTS)]])(bytes);
}

/** Whether `other` has a whole copy of its own. */
export function hasCopy(other: Profile, profile: Profile, entry: string): boolean {
  const [own, theirs] = [path.join(profile.dir, entry), path.join(other.dir, entry)];
  if (!linkStat(theirs)?.isFile() || samePlace(own, theirs)) return false;
  // Both in the same terms, as a clone's copy still names its source.
  return carried(profile, other, entry).equals(carried(profile, other, entry, other.dir));
}

function copy(from: Profile, to: Profile, entry: string): void {
  if (linkStat(path.join(to.dir, entry))) return;
  refuseLeaving(to, entry);
  const { mode, mtimeMs } = fs.statSync(path.join(from.dir, entry));
  writeFile(path.join(to.dir, entry), carried(from, to, entry), mode & 0o777, { time: new Date(Math.round(mtimeMs)) });
}

export function requireCounterpart({ counterpart }: Writing): Profile {
  if (!counterpart) throw cannotUndo('the other profile of that move is gone.');
  return counterpart;
}

/** A file is known by the time of its last change, which a move keeps. Claude orders and expires conversations by that. */
export type HistoryValue = string;

export function historyValue(dir: string, entry: string): HistoryValue | undefined {
  const stats = linkStat(path.join(dir, entry));
  return stats?.isFile() ? new Date(Math.round(stats.mtimeMs)).toISOString() : undefined;
}

export const historyKind: Kind<HistoryValue> = {
  read: (_context, { dir }, names) =>
    names.flatMap((name) => {
      const value = historyValue(dir, name);
      return value ? [{ kind: 'history', name, value }] : [];
    }),
  same: (a, b) => a === b,
  show: () => 'present',
  touches: () => [[PROJECTS, false]],
  check: (_context, profile, { name }) => refuseLeaving(profile, name),
  write(writing, [{ name, after }]) {
    const [{ profile }, other] = [writing, requireCounterpart(writing)];
    if (after !== undefined) {
      if (historyValue(other.dir, name) !== after) throw cannotUndo(`it has changed in ${other.name} since.`);
      for (const entry of [name, ...companionsOf(other.dir, name)]) copy(other, profile, entry);
      return;
    }
    const lacking = cannotUndo(`${other.name} does not have it.`);
    if (!hasCopy(other, profile, name)) throw lacking;
    // A move that was killed may have copied only some of these. And they go first, as only the transcript leads to them.
    const companions = companionsOf(profile.dir, name);
    for (const entry of companions) copy(profile, other, entry);
    if (!companions.every((entry) => hasCopy(other, profile, entry))) throw lacking;
    removeTree(noteFile(writing.context.store, 'history', profileId(profile)));
    for (const entry of [...companions, name]) removeWithEmptyFolders(profile.dir, entry);
  },
};
