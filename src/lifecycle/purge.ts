import { findProfile, requireRecordAt } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { deleteForGood } from './delete.js';
import { checkRemovable, newestRemoved, recordsToRemove, remove } from './trash.js';

/** Deletes live profiles, or else the newest of that name in the trash. `ask` throws unless the user agrees. */
export async function purge(
  context: Context,
  names: string[],
  ask: (names: string[]) => Promise<void>,
): ReturnType<typeof deleteForGood> {
  const { store } = context;
  const inTrash = (name: string): ReturnType<typeof newestRemoved> =>
    findProfile(context, name) ? undefined : newestRemoved(store, name);
  const trashed = names.flatMap((name) => inTrash(name) ?? []);
  const live = recordsToRemove(
    context,
    names.filter((name) => !inTrash(name)),
  );
  checkRemovable(store, live);
  await ask([...live, ...trashed].map(({ name }) => name));
  // By directory, as a name may have passed to another profile while the question was open.
  const removed = await remove(context, () => live.map((record) => requireRecordAt(store, record)));
  return deleteForGood(context, [...removed, ...trashed]);
}
