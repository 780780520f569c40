// Gives a profile its own copy of a conversation, so that the first profile is only read and may be removed.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { replacerInTranscripts } from '../claude/transcript-lines.js';
import { PROJECTS, TRANSCRIPT_ENDING } from '../claude/transcripts.js';
import { copyItems } from '../contents/copy.js';
import { walkTree } from '../contents/tree.js';
import type { Held } from '../profile/conversations.js';
import type { Profile } from '../profile/profile.js';
import { isDirectory } from '../system/files.js';
import { makePrivateDir, writeFile } from '../system/write.js';

/** Returns the copy's path. It has a new id, so a conversation can go back and forth without overwriting itself. */
export async function copyConversation({ id, folder, file }: Held, target: Profile): Promise<string> {
  const newId = randomUUID();
  // A folder of a transcript's name holds its large tool results and its subagents' transcripts.
  const [from, to] = [file.slice(0, -TRANSCRIPT_ENDING.length), path.join(target.dir, PROJECTS, folder, newId)];
  if (isDirectory(from)) {
    makePrivateDir(to);
    await copyItems(walkTree(from), to);
  }
  const replace = replacerInTranscripts([
    [from, to],
    [id, newId],
  ]);
  writeFile(to + TRANSCRIPT_ENDING, replace(fs.readFileSync(file)));
  return to + TRANSCRIPT_ENDING;
}
