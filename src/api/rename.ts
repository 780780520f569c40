import { changeConfig, moveToLive, withStoreLock } from '../profile/changes.js';
import { checkNewName, sameName } from '../profile/name.js';
import { requireManaged } from '../profile/profile.js';
import type { ProfileRecord } from '../profile/record.js';
import { liveFile, readConfig } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { realPath } from '../system/paths.js';

export function rename(context: Context, oldName: string, typed: string): Promise<ProfileRecord> {
  const { store } = context;
  const name = checkNewName(typed, context.platform);
  return withStoreLock(store, () => {
    const { record } = requireManaged(context, oldName, 'renamed');
    const formerNames = [...(record.formerNames ?? []), record.name].filter((former) => !sameName(former, name));
    const renamed = { ...record, name, formerNames };
    moveToLive(store, liveFile(store, record.name), renamed);

    // These find the profile by its directory even without this, but then by reading every record.
    const isGlobal = readConfig(store).global?.dir === record.dir;
    if (isGlobal) changeConfig(store, (config) => ({ ...config, global: { name, dir: record.dir } }));
    if (record.adopted)
      changeConfig(store, (config) => ({ ...config, adopted: { ...config.adopted, [realPath(record.dir)]: name } }));
    return renamed;
  });
}
