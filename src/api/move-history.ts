import path from 'node:path';
import { settingsFile } from '../claude/layout.js';
import { RETENTION_KEY, retentionDays } from '../claude/projects.js';
import { PROJECTS } from '../claude/transcripts.js';
import { changeOrFail, type Plan } from '../contents/change.js';
import { beginCommand, type CommandOptions } from '../contents/command.js';
import type { Change, KindName } from '../contents/entry.js';
import { MovePlan, type Stayed } from '../history/move-plan.js';
import { requireDirectory, requireProfile, type Profile } from '../profile/profile.js';
import { refuseRunning } from '../profile/running.js';
import type { Context } from '../system/context.js';
import { failure, usageFailure } from '../system/failure.js';
import { peekJson } from '../system/files.js';
import { absolutePath, samePlace } from '../system/paths.js';
import { count } from '../system/text.js';
import { ageOf, DAY } from '../system/time.js';

export interface MoveOptions extends CommandOptions {
  from: string;
  to: string;
  dryRun?: boolean;
}

export interface Moved {
  dir: string;
  from: string;
  to: string;
  /** Their ids. */
  conversations: string[];
  memoryFiles: number;
  prompts: number;
  /** The folders whose trust and local servers came along. */
  projects: string[];
  left: Stayed[];
}

/** Claude would delete them as soon as it next ran there. */
function refuseEarlyExpiry(from: Profile, to: Profile, { conversations }: MovePlan): void {
  const [had, has] = [from, to].map(({ dir }) => retentionDays(peekJson(settingsFile(dir)))) as [number, number];
  const old = conversations.filter(({ written }) => ageOf(written) > has * DAY);
  if (has < had && old.length > 0)
    throw failure(
      'would_expire',
      `Claude keeps conversations for ${count(has, 'day')} in ${to.name}, so it would delete ${old.length} of these there.`,
      `First run: ccp config ${to.name} ${RETENTION_KEY} ${had}`,
    );
}

export async function moveHistory(context: Context, typed: string, options: MoveOptions): Promise<Moved> {
  const dir = absolutePath(typed, context);
  const [from, to] = [options.from, options.to].map((name) => requireDirectory(requireProfile(context, name))) as [
    Profile,
    Profile,
  ];
  if (from.dir === to.dir) throw usageFailure('--from and --to name the same profile.');
  if (samePlace(path.join(from.dir, PROJECTS), path.join(to.dir, PROJECTS)))
    throw failure(
      'linked_profile',
      `${from.name} and ${to.name} have one history, by a link.`,
      'First run: ccp doctor --fix',
    );

  let made: MovePlan | undefined;
  const plan: Plan = (profile) => {
    if (!made) {
      if (!options.dryRun) [from, to].forEach(refuseRunning);
      refuseEarlyExpiry(from, to, (made = new MovePlan(context, dir, from, to)));
    }
    return profile.dir === to.dir ? made.gains : made.losses;
  };
  if (options.dryRun) plan(to);
  else await changeOrFail({ ...beginCommand(context, 'move-history', options), move: { from, to } }, [to, from], plan);

  const { conversations, memory, losses, left } = made!;
  const lost = (kind: KindName): Change[] => losses.filter((change) => change.kind === kind);
  return {
    dir,
    from: from.name,
    to: to.name,
    conversations: conversations.map(({ id }) => id),
    memoryFiles: memory.length,
    prompts: lost('prompts').flatMap(({ before }) => before).length,
    projects: lost('project').map(({ name }) => name),
    left,
  };
}
