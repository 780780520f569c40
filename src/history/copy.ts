// Gives a profile its own copy of a conversation, so that the first profile is only read and may be removed.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { companionsOf } from '../claude/projects.js';
import { replacerInTranscripts } from '../claude/transcript-lines.js';
import { TRANSCRIPT_ENDING } from '../claude/transcripts.js';
import type { Held } from '../profile/conversations.js';
import type { Profile } from '../profile/profile.js';
import { linkStat } from '../system/files.js';
import { withSlashes } from '../system/paths.js';
import { copyTree, replaceTree, writeFile } from '../system/write.js';

/** The copy has a new id, so a conversation can go back and forth without overwriting itself. */
export function plannedCopy({ id, file, profile: source }: Held, target: Profile): { file: string; copy: () => void } {
  const newId = randomUUID();
  const entry = withSlashes(path.relative(source.dir, file));
  const placeOf = (name: string): string => path.join(target.dir, name.replace(id, newId));
  const stemOf = (transcript: string): string => transcript.slice(0, -TRANSCRIPT_ENDING.length);
  const copy = (): void => {
    for (const name of companionsOf(source.dir, entry))
      if (!linkStat(placeOf(name)))
        replaceTree(placeOf(name), (staged) => copyTree(path.join(source.dir, name), staged));
    const replace = replacerInTranscripts([
      [stemOf(file), stemOf(placeOf(entry))],
      [id, newId],
    ]);
    writeFile(placeOf(entry), replace(fs.readFileSync(file)));
  };
  return { file: placeOf(entry), copy };
}
