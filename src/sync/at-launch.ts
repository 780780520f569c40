// The sync before a launch. It asks nothing, fetches nothing, and whatever goes wrong, the launch goes ahead.
import { beginCommand } from '../contents/command.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { count, someOf, unique } from '../system/text.js';
import { goesUnsaid } from './in-step.js';
import { someNames, type Synced } from './report.js';
import { runSync } from './run.js';
import { Sources } from './sources.js';

function summaryOf({ profile, changes, conflicts, heldBack, failed, problems }: Synced): string | undefined {
  const left = [...conflicts, ...failed, ...heldBack.filter((held) => !goesUnsaid(held))];
  const parts = [
    changes.length > 0 &&
      `synced ${count(changes.length, 'change')} from ${someOf(unique(changes.flatMap(({ source }) => source ?? [])))}`,
    left.length > 0 && `left ${someNames(left)}`,
    problems.length > 0 && 'could not read all of its sources',
  ].filter(Boolean);
  if (parts.length === 0) return undefined;
  return `${profile}: ${parts.join('; ')}${left.length + problems.length > 0 ? `. See: ccp sync ${profile}` : ''}`;
}

/** Returns the one line that there is to say, if there is one. */
export async function syncBeforeLaunch(context: Context, profile: Profile): Promise<string | undefined> {
  const command = { ...beginCommand(context, 'automatic sync'), isAutomatic: true };
  const [synced] = await runSync(command, new Sources(context, 'profiles'), [profile], {});
  return summaryOf(synced!);
}
