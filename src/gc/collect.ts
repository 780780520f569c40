// Carries out a plan. Time has passed since it was made, perhaps at a question, so each part is checked again.
import { runningPids } from '../claude/sessions.js';
import { deleteForGood } from '../lifecycle/delete.js';
import { remove } from '../lifecycle/trash.js';
import { dropKept } from '../profile/kept.js';
import { type Profile, requireRecordAt } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { type Problem, toProblem } from '../system/failure.js';
import { ageOf } from '../system/time.js';
import { removeTree } from '../system/write.js';
import { findLeftovers, namedPaths } from './leftovers.js';
import { type Garbage, type GcOptions, idleSince } from './plan.js';

function stillLeftOver(profile: Profile, files: string[]): string[] {
  if (runningPids(profile.dir).length > 0) return [];
  const now = new Set(findLeftovers(profile, new Set(namedPaths(profile))).map(({ file }) => file));
  return files.filter((file) => now.has(file));
}

export async function collect(
  context: Context,
  garbage: Garbage[],
  { unused = Infinity }: GcOptions,
): Promise<{ done: Garbage[]; problems: Problem[] }> {
  const deletions = garbage.filter((item) => item.action === 'delete');
  const { deleted, problems } = await deleteForGood(
    context,
    deletions.map(({ record }) => record),
  );
  const done: Garbage[] = deletions.filter(({ record }) => deleted.includes(record));

  for (const item of garbage) {
    try {
      if (item.action === 'clean') {
        const files = item.within ? stillLeftOver(item.within, item.files) : item.files;
        for (const file of files) await (item.isKept ? dropKept(context.store, file) : removeTree(file));
        if (files.length > 0) done.push(item);
      } else if (item.action === 'trash') {
        const trashed = await remove(context, () =>
          [requireRecordAt(context.store, item.record)].filter((record) => ageOf(idleSince(record)) >= unused),
        );
        if (trashed.length > 0) done.push(item);
      }
    } catch (error) {
      problems.push(toProblem(error));
    }
  }
  return { done, problems };
}
