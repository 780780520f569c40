// Mends a store that was moved or copied, alone or with its home. It is not journalled: undoing it would lead back there.
import fs from 'node:fs';
import path from 'node:path';
import { configDirAt, homeConfigDir } from '../../claude/layout.js';
import { rewriteJson } from '../../claude/texts.js';
import { RECORD_FILE } from '../../contents/journal.js';
import { KEPT_STATE } from '../../contents/kinds/sync.js';
import { listBackups } from '../../profile/backups.js';
import { withStoreLock } from '../../profile/changes.js';
import { followingFile } from '../../profile/following.js';
import { DEFAULT } from '../../profile/name.js';
import { MOVED_STORE } from '../../profile/place.js';
import { unmanaged } from '../../profile/profile.js';
import { rulesFile, withThisHome, type Rules } from '../../profile/rules.js';
import { configFile, recordFiles, storedConfig, storedRecord, storePath } from '../../profile/store.js';
import { shimFiles } from '../../shell/shims.js';
import type { Context } from '../../system/context.js';
import { unlessFailing } from '../../system/failure.js';
import { listNames, listPaths, stat } from '../../system/files.js';
import { asObject } from '../../system/json.js';
import { isWithin, realPath } from '../../system/paths.js';
import { removeTree, writeFile, writeJson } from '../../system/write.js';
import { fault, FIX, type Finding } from '../finding.js';
import { editJsonFile, relocateDirectory, relocateEntry } from './directory.js';
import { findRelocation, type Relocation } from './paths.js';

function relocateDirectories({ store, home }: Context, relocation: Relocation): void {
  const records = recordFiles(store).flatMap((file) => unlessFailing(() => storedRecord(file)) ?? []);
  const { defaultDir } = storedConfig(store);
  const dirs = [...records.map(({ dir }) => dir), ...(defaultDir ? [defaultDir] : [])].map(relocation.path);
  for (const config of [homeConfigDir(home), ...dirs.map(configDirAt)]) {
    // A directory that did not come along is the original's too, for as long as there is one.
    const isOrphan = (real: string): boolean => !stat(relocation.old.store) && isWithin(realPath(config.dir), real);
    relocateDirectory(config, relocation, (real) => relocation.hasMoved(real) || isOrphan(real));
  }
}

/** What says that the store has moved is written last, so that a run that is cut short can be run again. */
function relocate(context: Context, relocation: Relocation): void {
  const { store, home } = context;
  const rewriteOwn = (file: string): void =>
    void (stat(file) && editJsonFile(file, (value) => rewriteJson(value, relocation.text)));
  writeJson(configFile(store), { ...storedConfig(store), place: relocation.old });
  relocateDirectories(context, relocation);
  for (const { folder } of listNames(storePath(store, 'backups')).flatMap((owner) => listBackups(store, owner))) {
    for (const name of [RECORD_FILE, KEPT_STATE]) rewriteOwn(path.join(folder, name));
    relocateEntry(folder, '', relocation, relocation.hasMoved);
  }
  const notes = (['sources', 'jobs'] as const).flatMap((area) => listPaths(storePath(store, area)).flatMap(listPaths));
  [...notes, ...recordFiles(store)].forEach(rewriteOwn);
  if (stat(rulesFile(store)))
    editJsonFile(rulesFile(store), (rules) =>
      withThisHome({ ...asObject(rewriteJson(rules, relocation.text)), homes: (rules as Rules).homes }, home),
    );
  const { defaultDir } = storedConfig(store);
  const [before, after] = [defaultDir, defaultDir && relocation.path(defaultDir)].map(
    (dir) => dir && path.dirname(followingFile(store, unmanaged(DEFAULT, dir, dir))),
  );
  if (before && after && stat(before) && !stat(after)) fs.renameSync(before, after);
  for (const name of ['builds', 'in-step', 'history']) removeTree(storePath(store, 'cache', name));
  for (const { file, text } of shimFiles(context)) if (stat(file)) writeFile(file, text, 0o755);
  writeJson(configFile(store), {
    ...asObject(rewriteJson(storedConfig(store), relocation.text)),
    place: { store, home },
  });
}

/** Until this is mended, nothing else can be looked at. */
export function checkPlace(context: Context): Finding | undefined {
  const relocation = findRelocation(context);
  if (!relocation) return undefined;
  const { home, store } = relocation.old;
  const message = `The ${home ? 'home' : 'store'} was moved or copied from ${home ?? store}, and the profiles still point there.`;
  return fault(MOVED_STORE, message, FIX, () => withStoreLock(context.store, () => relocate(context, relocation)));
}
