// Gives a profile its own copy of a conversation, so that the first profile is only read and may be removed.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { requireClaude } from '../claude/binary.js';
import { listTranscripts, resumeArguments, type Transcript, TRANSCRIPT_ENDING } from '../claude/transcripts.js';
import { copyItems } from '../contents/copy.js';
import { walkTree } from '../contents/tree.js';
import { type Profile, requireDirectory, requireProfile } from '../profile/profile.js';
import { selectProfile } from '../profile/selection.js';
import type { Context } from '../system/context.js';
import { failure, usageFailure } from '../system/failure.js';
import { isDirectory } from '../system/files.js';
import { samePlace } from '../system/paths.js';
import { makePrivateDir, writeFile } from '../system/write.js';

function findTranscript({ cwd }: Context, source: Profile, id?: string): Transcript {
  const found =
    id === undefined
      ? listTranscripts(source.dir, cwd).slice(0, 1)
      : listTranscripts(source.dir).filter((one) => one.id.startsWith(id.toLowerCase()));
  if (found.some((other) => other.id !== found[0]!.id))
    throw usageFailure(`Several conversations in ${source.name} start with "${id}".`, 'Give more of the id.');
  if (found[0]) return found[0];
  throw id === undefined
    ? failure(
        'no_conversation',
        `${source.name} has no conversation in ${cwd}.`,
        'Run this where it began, or give its --id.',
      )
    : failure('no_conversation', `${source.name} has no conversation ${id}.`);
}

/** Returns the copy's path. It has a new id, so a conversation can go back and forth without overwriting itself. */
async function copyConversation(context: Context, source: Profile, target: Profile, id?: string): Promise<string> {
  if (samePlace(source.dir, target.dir))
    throw usageFailure(
      `That conversation is already in ${target.name}.`,
      `Run: ccp exec ${target.name} -- claude --continue`,
    );
  const transcript = findTranscript(context, source, id);
  const newId = randomUUID();
  const from = path.join(source.dir, transcript.stem);
  const to = path.join(requireDirectory(target).dir, path.dirname(transcript.stem), newId);

  if (isDirectory(from)) {
    makePrivateDir(to);
    await copyItems(walkTree(from), to);
  }
  const inJson = (file: string): string => JSON.stringify(file).slice(1, -1);
  const text = fs
    .readFileSync(from + TRANSCRIPT_ENDING, 'utf8')
    .replaceAll(inJson(from), () => inJson(to))
    .replaceAll(transcript.id, newId);
  writeFile(to + TRANSCRIPT_ENDING, text);
  return to + TRANSCRIPT_ENDING;
}

/** Returns the command that carries the conversation on. Without a name, it goes to the current profile. */
export async function prepareResume(
  context: Context,
  name: string | undefined,
  from: string,
  id?: string,
): Promise<string[]> {
  requireClaude(context);
  const { profile } = selectProfile(context, name);
  return ['claude', ...resumeArguments(await copyConversation(context, requireProfile(context, from), profile, id))];
}
