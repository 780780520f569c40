import { requireClaude } from '../claude/binary.js';
import { withTrust } from '../claude/projects.js';
import { runningPids } from '../claude/sessions.js';
import { isTrusted, projectEntries, projectKey } from '../claude/state.js';
import { projectFolder, resumeArguments } from '../claude/transcripts.js';
import { changeOrFail } from '../contents/change.js';
import { beginCommand } from '../contents/command.js';
import { plannedCopy } from '../history/copy.js';
import { conversationsOf, type Held } from '../profile/conversations.js';
import { allProfiles, requireDirectory, requireProfile, type Profile } from '../profile/profile.js';
import { selectProfile } from '../profile/selection.js';
import type { Context } from '../system/context.js';
import { failure, toProblem, unlessFailing, usageFailure } from '../system/failure.js';
import { isDirectory } from '../system/files.js';
import { realPath, samePlace } from '../system/paths.js';
import { someOf, unique } from '../system/text.js';
import { describeConversation, type Conversation } from './history.js';

export interface ResumeOptions {
  /** The profile to carry on in. Left out, it is the current one if there is `from`, and else the conversation's own. */
  name?: string;
  from?: string;
  /** An id, or the start of one. */
  id?: string;
  /** Picks one of this folder's conversations where neither `from` nor `id` says which. Resolves to its index. */
  choose?: (conversations: Conversation[]) => Promise<number>;
}

export interface Resumption {
  name: string;
  from: string;
  /** The conversation's own folder, unless that is gone. */
  cwd: string;
  command: string[];
}

export interface PlannedResumption extends Resumption {
  /** Makes the copy, if one is needed. It is for after a launch's checks, so that a refusal leaves none. */
  copy: () => void;
}

const MOST_OFFERED = 20;

function byId(profiles: Profile[], id: string, target?: Profile): Held {
  const found = conversationsOf(profiles).filter((one) => id && one.id.startsWith(id.toLowerCase()));
  const [newest] = found;
  if (!newest) {
    const where = profiles.length === 1 ? `${profiles[0]!.name} has` : 'There is';
    throw failure('no_conversation', `${where} no conversation ${id}.`, 'See: ccp history');
  }
  const ids = unique(found.map((one) => one.id));
  if (ids.length > 1)
    throw usageFailure(`Several conversations start with "${id}": ${someOf(ids, 3)}.`, 'Give more of the id.');
  if (found.length > 1 && !target)
    throw usageFailure(
      `That conversation is in ${someOf(found.map(({ profile }) => profile.name))}.`,
      `Say where to carry it on: ccp resume ${newest.profile.name} --id ${id}`,
    );
  // A clone with history has the same conversations as its source.
  return found.find(({ profile, size }) => profile.dir === target?.dir && size >= newest.size) ?? newest;
}

async function find(context: Context, { from, id, choose }: ResumeOptions, target?: Profile): Promise<Held> {
  const profiles = from === undefined ? allProfiles(context).profiles : [requireProfile(context, from)];
  if (id !== undefined) return byId(profiles, id, target);
  // `acme/app` and `acme-app` are filed under one name.
  const here = conversationsOf(profiles, (folder) => folder === projectFolder(context.cwd))
    .filter((held) => samePlace(describeConversation(held).cwd ?? context.cwd, context.cwd))
    .slice(0, MOST_OFFERED);
  if (!here[0]) {
    const where = from === undefined ? 'There is' : `${profiles[0]!.name} has`;
    throw failure(
      'no_conversation',
      `${where} no conversation in ${context.cwd}.`,
      'Give the --id of one in: ccp history',
    );
  }
  if (from !== undefined) return here[0];
  if (choose) return here[await choose(here.map((held) => describeConversation(held)))]!;
  throw usageFailure('Say which conversation, with --id or --from.', 'See: ccp history --here');
}

/** A running Claude would overwrite it. Without it, Claude only asks again. */
async function bringTrust(context: Context, cwd: string, source: Profile, target: Profile): Promise<void> {
  const isLacking = unlessFailing(() => isTrusted(source, cwd) && !isTrusted(target, cwd));
  if (!isLacking || runningPids(target.dir).length > 0) return;
  const name = projectKey(cwd);
  await changeOrFail(beginCommand(context, 'resume'), [target], () => {
    const before = projectEntries(target)[name];
    return [{ kind: 'project', name, before, after: withTrust(before) }];
  }).catch(toProblem);
}

export async function prepareResume(context: Context, options: ResumeOptions): Promise<PlannedResumption> {
  requireClaude(context);
  const { name, from, id } = options;
  const named = (name ?? from) === undefined ? undefined : requireDirectory(selectProfile(context, name).profile);
  const held = await find(context, options, named);
  const [source, target] = [held.profile, named ?? held.profile];
  const isThere = samePlace(source.dir, target.dir);
  if (isThere && from !== undefined && id === undefined)
    throw usageFailure(
      `That conversation is already in ${target.name}.`,
      `Run: ccp exec ${target.name} -- claude --continue`,
    );
  const recorded = describeConversation(held).cwd;
  const cwd = recorded && isDirectory(recorded) ? realPath(recorded) : context.cwd;
  // Unlike the copy, this can't wait: what a launch checks depends on whether the folder is trusted.
  if (!isThere) await bringTrust(context, cwd, source, target);
  const { file, copy } = isThere ? { file: held.file, copy: () => {} } : plannedCopy(held, target);
  return { name: target.name, from: source.name, cwd, command: ['claude', ...resumeArguments(file)], copy };
}
