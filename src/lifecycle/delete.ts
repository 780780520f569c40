// Deleting a profile for good.
import { forgetInKeychain } from '../claude/keychain.js';
import { runningPids, unseenSession } from '../claude/sessions.js';
import { readRecord } from '../contents/journal.js';
import { keepSignOfOtherLogin } from '../profile/account-changes.js';
import { listBackups } from '../profile/backups.js';
import { activeRecords, borrowersOf } from '../profile/borrowers.js';
import { saveTrashed, withProfileLocks, withStoreLock } from '../profile/changes.js';
import type { TrashedRecord } from '../profile/record.js';
import { spendReserveIfFull } from '../profile/reserve.js';
import { liveRecords, readConfig, readTrashed, storePath, trashFile } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { toProblem, unlessFailing, type Problem } from '../system/failure.js';
import { linkStat } from '../system/files.js';
import { isWithin, realPath, samePlace } from '../system/paths.js';
import { isAlive } from '../system/processes.js';
import { ageOf, DAY } from '../system/time.js';
import { removeTree, writeJson } from '../system/write.js';
import { discard } from './build.js';
import { giveBack } from './give-back.js';

/** Whether the process that is building, using or deleting it is still there. */
export function isAttended({ trashed }: TrashedRecord): boolean {
  return trashed.reason !== 'removed' && isAlive(trashed.by, ageOf(trashed.at) < 7 * DAY);
}

/** Reads the store once, and then says for any trashed record why it must stay, if it must. */
export function reasonsToKeep(store: string): (record: TrashedRecord) => string | undefined {
  const { damaged } = liveRecords(store);
  const active = activeRecords(store);
  const { defaultDir } = readConfig(store);
  const claimed = [
    ...active.filter((record) => !record.trashed).map(({ dir }) => dir),
    ...(defaultDir ? [defaultDir] : []),
  ].map(realPath);
  return ({ id, dir, adopted, trashed }) => {
    if (adopted) return undefined;
    const ours = storePath(store, 'dirs', id);
    if (linkStat(dir) && !samePlace(dir, ours)) return `its directory is not in this store`;
    if (damaged.length > 0) return 'a damaged record might name its directory';
    const real = realPath(ours);
    if (claimed.some((other) => other.startsWith(real) && isWithin(real, other)))
      return 'a profile still has its directory';
    const borrowers = borrowersOf(dir, active).map(({ name }) => name);
    if (borrowers.length > 0) return `${borrowers.join(', ')} shares from it`;
    const unseen = trashed.reason === 'removed' && unseenSession(ours);
    if (unseen) return `Claude may be running in it elsewhere. If it is not, delete ${unseen}`;
    return runningPids(ours).length > 0 ? 'Claude is running in it' : undefined;
  };
}

/** The other profile's record of a move names this one's folders and local servers, and can't be undone any more. */
function forgetMoves(store: string, id: string): void {
  for (const { folder, commandId } of listBackups(store, id)) {
    const others = Object.values(unlessFailing(() => readRecord(folder))?.move ?? {}).filter((other) => other !== id);
    for (const backup of others.flatMap((other) => listBackups(store, other)))
      if (backup.commandId === commandId) removeTree(backup.folder);
  }
}

/** From here on a profile can't be restored, and a later `gc` will finish what this process does not. */
function claim(store: string, seen: TrashedRecord[], problems: Problem[]): TrashedRecord[] {
  const reasonToKeep = reasonsToKeep(store);
  return seen.filter((record) => {
    if (readTrashed(store, record.id)?.trashed.at !== record.trashed.at) return false;
    const reason = reasonToKeep(record);
    if (reason) problems.push({ code: 'in_use', message: `${record.name} stays in the trash, because ${reason}.` });
    return !reason && saveTrashed(store, record, 'deleting');
  });
}

/** Passes over a record that is no longer as it was `seen`: someone restored or deleted it meanwhile. */
export async function deleteForGood(
  context: Context,
  seen: TrashedRecord[],
): Promise<{ deleted: TrashedRecord[]; problems: Problem[] }> {
  const { store } = context;
  const deleted: TrashedRecord[] = [];
  const problems: Problem[] = [];
  if (seen.length === 0) return { deleted, problems };
  spendReserveIfFull(store);
  for (const record of await withStoreLock(store, () => claim(store, seen, problems))) {
    try {
      if (!record.adopted)
        await forgetInKeychain(context, record.dir).catch(async (error: unknown) => {
          await withStoreLock(store, () => writeJson(trashFile(store, record.id), record));
          throw error;
        });
      await keepSignOfOtherLogin(context, record);
      await withProfileLocks(store, [record.id], async () => {
        if (record.adopted) await giveBack(context, record);
        forgetMoves(store, record.id);
        discard(store, record);
      });
      deleted.push(record);
    } catch (error) {
      const problem = toProblem(error);
      problems.push({ ...problem, message: `${record.name} was not deleted: ${problem.message}` });
    }
  }
  return { deleted, problems };
}
