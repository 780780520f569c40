// Notes what a clone copies, so that its first sync knows what has changed since.
import { isHistory, isPluginEntry } from '../claude/entries.js';
import { memoryEntry } from '../claude/settings.js';
import { readSettings } from '../claude/settings-file.js';
import { canFollow, isWrittenInUse } from '../contents/between-profiles.js';
import type { Copy } from '../contents/copy.js';
import type { Entry } from '../contents/entry.js';
import type { FileValue } from '../contents/kinds/file.js';
import { saveFollowing } from '../contents/kinds/sync.js';
import { readFiles, readSetUp } from '../contents/read.js';
import { asChosen, formatSeen, type SeenEntry, seenValue } from '../contents/seen.js';
import { liesIn } from '../contents/tree.js';
import { asSource, seenFile } from '../profile/following.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { stampOf } from '../system/files.js';
import { writeFile } from '../system/write.js';

export interface Recorder {
  add: NonNullable<Copy['onFile']>;
  /** Once all is copied. A sync reads through the links among it, so what they lead to counts too. */
  finish: (links: string[]) => void;
}

export function copyRecorder(context: Context, source: Profile, profile: Profile): Recorder {
  const memory = memoryEntry(readSettings(source.dir), source.dir, context.home);
  const followed = asSource(source);
  const [seen, from] = [[] as SeenEntry[], [followed.id]];
  const isFollowed = (entry: string): boolean =>
    !isPluginEntry(entry) &&
    !isHistory(entry) &&
    !isWrittenInUse(entry) &&
    !(memory && `${entry}/`.startsWith(`${memory}/`));
  const note = (name: string, value: FileValue): void => {
    if (isFollowed(name)) seen.push({ kind: 'file', name, value: seenValue(name, value), from });
  };
  return {
    add: (entry, original, bytes) => note(entry, { mode: original.mode & 0o777, stamp: stampOf(original), bytes }),
    finish(links) {
      const linked = new Set(links);
      const isBehindLink = ({ name }: Entry): boolean => liesIn(linked, name);
      const behindLinks = linked.size > 0 ? readFiles(context, profile).filter(isBehindLink) : [];
      for (const { name, value } of behindLinks) note(name, { ...value, stamp: undefined });
      for (const entry of readSetUp(context, profile).filter(canFollow)) seen.push({ ...asChosen(entry), from });
      // No more lasting than the copies that it describes: waiting for the disk would mean waiting for them all.
      writeFile(seenFile(context.store, profile), formatSeen(seen), undefined, { durable: false });
      saveFollowing(context.store, profile, { sources: [followed] });
    },
  };
}
