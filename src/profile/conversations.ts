// The conversations of several profiles, as one list.
import path from 'node:path';
import { listTranscripts, newestFirst, PROJECTS, type Transcript } from '../claude/transcripts.js';
import { linkStat } from '../system/files.js';
import { realPath } from '../system/paths.js';
import { groupBy } from '../system/text.js';
import type { Profile } from './profile.js';

export interface Held extends Transcript {
  profile: Profile;
}

/** Newest first. Where other tools have linked profiles' histories, each conversation is its real holder's. */
export function conversationsOf(profiles: Profile[], isWanted?: (folder: string) => boolean): Held[] {
  const projects = ({ dir }: Profile): string => path.join(dir, PROJECTS);
  return [...groupBy(profiles, (profile) => realPath(projects(profile))).values()]
    .map((sharers) => sharers.find((profile) => !linkStat(projects(profile))?.isSymbolicLink()) ?? sharers[0])
    .flatMap((profile) => listTranscripts(profile.dir, isWanted).map((one) => Object.assign(one, { profile })))
    .sort(newestFirst);
}
