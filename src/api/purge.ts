import { deleteForGood } from '../lifecycle/delete.js';
import { remnantsOf, tracesOf, type Holdings, type Remnant } from '../lifecycle/traces.js';
import { checkRemovable, newestRemoved, recordsToRemove, remove } from '../lifecycle/trash.js';
import { withStoreLock } from '../profile/changes.js';
import { sameName } from '../profile/name.js';
import { expandNames, findProfile, requireRecordAt } from '../profile/profile.js';
import type { ProfileRecord, TrashedRecord } from '../profile/record.js';
import { readRules } from '../profile/rules.js';
import { removedRecords, trashFile, type Reference } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { failure, unlessFailing, type Problem } from '../system/failure.js';
import { stat } from '../system/files.js';
import { isEmpty, pick } from '../system/json.js';
import { timeAgo } from '../system/time.js';
import { writeJson } from '../system/write.js';
import { summaries, type Removed } from './remove.js';
import { changeRules } from './rules.js';

export interface Purged {
  deleted: (Removed & Holdings)[];
  /** What is left elsewhere for the folders that they worked in. */
  remaining: Remnant[];
  problems: Problem[];
}

/** So that the same purge, typed twice, does not take an earlier profile of that name too. */
function inTrash({ store }: Context, name: string): TrashedRecord | undefined {
  const record = newestRemoved(store, name);
  if (!record?.trashed.hasPurgedNamesake) return record;
  const hint = `To delete that too, first run: ccp restore ${record.name}`;
  throw failure(
    'already_purged',
    `${name} has been purged. The trash has an earlier one, removed ${timeAgo(record.trashed.at)}.`,
    hint,
  );
}

function markNamesakes(store: string, doomed: ProfileRecord[]): void {
  for (const record of removedRecords(store)) {
    const namesakes = doomed.filter(({ name }) => sameName(name, record.name));
    if (namesakes.length > 0 && !namesakes.some(({ id }) => id === record.id))
      writeJson(trashFile(store, record.id), { ...record, trashed: { ...record.trashed, hasPurgedNamesake: true } });
  }
}

/** A rule for a folder that is gone too guards nothing, and there is nowhere left to unset it from. */
async function dropRulesForNothing(context: Context, deleted: ProfileRecord[]): Promise<void> {
  const isIdle = (folder: string, { dir }: Reference): boolean =>
    deleted.some((record) => record.dir === dir) && !stat(folder);
  if (!isEmpty(pick(unlessFailing(() => readRules(context))?.folders ?? {}, isIdle)))
    await changeRules(context, (rules) => ({
      ...rules,
      folders: pick(rules.folders ?? {}, (...rule) => !isIdle(...rule)),
    }));
}

/** Deletes live profiles, or else the newest of that name in the trash. `ask` throws unless the user agrees. */
export async function purgeProfiles(
  context: Context,
  typed: string[],
  ask: (names: string[]) => Promise<void>,
): Promise<Purged> {
  const { store } = context;
  const names = expandNames(store, typed);
  const found = new Map(names.map((name) => [name, findProfile(context, name) ? undefined : inTrash(context, name)]));
  const trashed = [...found.values()].flatMap((record) => record ?? []);
  const live = recordsToRemove(
    context,
    names.filter((name) => !found.get(name)),
  );
  checkRemovable(store, live);
  await ask([...live, ...trashed].map(({ name }) => name));
  // By directory, as a name may have passed to another profile while the question was open.
  const doomed = [...(await remove(context, () => live.map((record) => requireRecordAt(store, record)))), ...trashed];
  await withStoreLock(store, () => markNamesakes(store, doomed));
  const traces = new Map(doomed.map((record) => [record.id, tracesOf(context, record)]));
  const { deleted, problems } = await deleteForGood(context, doomed);
  await dropRulesForNothing(context, deleted);
  const remnants = deleted.flatMap((record) => remnantsOf(context, record, traces.get(record.id)!));
  return {
    deleted: summaries(context, deleted, true).map((one, at) => ({ ...one, ...traces.get(deleted[at]!.id)!.held })),
    remaining: [...new Map(remnants.map((remnant) => [remnant.command, remnant])).values()],
    problems,
  };
}
