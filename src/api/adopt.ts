import path from 'node:path';
import { homeConfigDir, looksLikeConfigDir, STATE } from '../claude/layout.js';
import { changeConfig, newRecord, refuseTakenName, saveLive, settleStore, withStoreLock } from '../profile/changes.js';
import { checkNewName, DEFAULT, sameName } from '../profile/name.js';
import { defaultProfile, fromRecord, profileAt, type Profile } from '../profile/profile.js';
import { liveRecords, readConfig, trashedRecords } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { isDirectory, listNames, stat } from '../system/files.js';
import { absolutePath, isWithin, realPath, samePlace } from '../system/paths.js';
import { shellWord } from '../system/text.js';

function refuseClaimed(store: string, dir: string): void {
  const live = liveRecords(store).records.find((record) => isWithin(realPath(record.dir), realPath(dir)));
  if (live)
    throw failure(
      'already_managed',
      `${dir} already belongs to the profile ${live.name}.`,
      `For another name: ccp rename ${live.name} NEW`,
    );
  const trashed = trashedRecords(store).records.find(
    (record) => !record.adopted && isWithin(realPath(record.dir), realPath(dir)),
  );
  if (trashed)
    throw failure(
      'already_managed',
      `${dir} belongs to ${trashed.name}, which is in the trash.`,
      `Run: ccp restore ${trashed.name}`,
    );
}

function isDefaults(context: Context, dir: string): boolean {
  const isHomes = !readConfig(context.store).defaultDir && samePlace(dir, homeConfigDir(context.home).dir);
  return isHomes || samePlace(dir, defaultProfile(context).dir);
}

export async function adopt(context: Context, name: string, typed: string): Promise<Profile> {
  const { store, home } = context;
  // macOS keys the login on the exact text of CLAUDE_CONFIG_DIR.
  const dir = path.isAbsolute(typed) ? typed : absolutePath(typed, context);
  if (!isDirectory(dir)) throw failure('not_found', `There is no directory ${dir}.`);
  if (isWithin(realPath(dir), store) || samePlace(dir, home) || !looksLikeConfigDir(dir)) {
    throw failure(
      'not_a_config_dir',
      `${dir} is not a Claude config directory.`,
      'Give the folder that CLAUDE_CONFIG_DIR names.',
    );
  }

  await settleStore(context);
  return withStoreLock(store, () => {
    const present = profileAt(store, dir);
    if (present && sameName(present.name, name)) return present;
    refuseClaimed(store, dir);
    if (sameName(name, DEFAULT)) {
      // Set to ~/.claude, the variable would hide the state file beside it.
      const isUsual = samePlace(dir, homeConfigDir(home).dir) && !stat(path.join(dir, STATE));
      changeConfig(store, (config) => ({ ...config, defaultDir: isUsual ? undefined : dir }));
      return defaultProfile(context);
    }

    const record = { ...newRecord(store, checkNewName(name, context.platform)), dir, adopted: true };
    refuseTakenName(store, name);
    if (isDefaults(context, dir)) {
      const hint = `For a copy: ccp create ${name} --from default\nIf CLAUDE_CONFIG_DIR makes it so, unset that and adopt it again.`;
      throw failure('already_managed', `${shellWord(dir)} is the directory of default.`, hint);
    }
    changeConfig(store, (config) => ({ ...config, adopted: { ...config.adopted, [realPath(dir)]: record.name } }));
    saveLive(store, record);
    return fromRecord(record);
  });
}

/** Hand-made directories such as `~/.claude-work` that no profile has. */
export function adoptable(context: Context): { name: string; dir: string }[] {
  return listNames(context.home).flatMap((entry) => {
    const name = /^\.claude[-_.]([\w-]+)$/.exec(entry)?.[1];
    const dir = path.join(context.home, entry);
    const isFree = name && stat(path.join(dir, STATE)) && !profileAt(context.store, dir) && !isDefaults(context, dir);
    return isFree ? [{ name, dir }] : [];
  });
}
