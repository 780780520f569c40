import { runningConversations } from '../claude/sessions.js';
import { saidFinder } from '../claude/transcript-lines.js';
import { mayLieWithin } from '../claude/transcripts.js';
import { matchingLine } from '../history/excerpt.js';
import { headingOf, headingsOf } from '../history/headings.js';
import { conversationsOf, type Held } from '../profile/conversations.js';
import { allProfiles, requireProfiles } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { unlessFailing, usageFailure } from '../system/failure.js';
import { isWithin } from '../system/paths.js';

export interface Conversation {
  id: string;
  profile: string;
  /** Null where the transcript is too damaged to tell. */
  cwd: string | null;
  updatedAt: string;
  title: string | null;
  running: boolean;
  /** With `grep`: the first line that has the text. */
  match?: string;
}

export interface HistoryOptions {
  /** Left out, every profile and `default`. */
  profiles?: string;
  /** Only those of this folder and the folders below it. */
  here?: boolean;
  /** Only those in which this was said, in any letter case. */
  grep?: string;
  running?: boolean;
  limit?: number;
}

export function describeConversation(held: Held, [, , , cwd, title] = headingOf(held), running = false): Conversation {
  return {
    id: held.id,
    profile: held.profile.name,
    cwd,
    updatedAt: new Date(held.written).toISOString(),
    title,
    running,
  };
}

/** Newest first. */
export function history(context: Context, options: HistoryOptions = {}): Conversation[] {
  const { here, grep, limit = Infinity } = options;
  if (grep?.trim() === '') throw usageFailure('There is nothing to search for.', 'Give --grep a word or a phrase.');
  if (!(limit >= 1)) throw usageFailure('The limit has to be 1 or more.');
  const profiles =
    options.profiles === undefined ? allProfiles(context).profiles : requireProfiles(context, options.profiles);
  const open = new Map(profiles.map((profile) => [profile, unlessFailing(() => runningConversations(profile.dir))]));
  const findSaid = grep === undefined ? undefined : saidFinder(grep);

  const all = conversationsOf(profiles);
  const needsAll = here || (!findSaid && !options.running && limit >= all.length);
  const headings = needsAll ? headingsOf(context.store, all) : undefined;
  const isHere = (held: Held, cwd = headings!.get(held)![3]): boolean =>
    cwd ? isWithin(context.cwd, cwd) : mayLieWithin(context.cwd, held.folder);

  const found: Conversation[] = [];
  for (const held of all) {
    const running = Boolean(open.get(held.profile)?.includes(held.id));
    if ((options.running && !running) || (here && !isHere(held))) continue;
    const match = findSaid && unlessFailing(() => findSaid(held));
    if (findSaid && !match) continue;
    found.push(
      Object.assign(describeConversation(held, headings?.get(held), running), match && { match: matchingLine(match) }),
    );
    if (found.length >= limit) break;
  }
  return found;
}
