import { recordsToRemove, remove, restore } from '../lifecycle/trash.js';
import { expandNames } from '../profile/profile.js';
import type { ProfileRecord } from '../profile/record.js';
import { readConfig } from '../profile/store.js';
import type { Context } from '../system/context.js';

export interface Removed {
  name: string;
  dir: string;
  purged: boolean;
  /** Its directory stays. */
  adopted: boolean;
  wasGlobal: boolean;
}

export function summaries({ store }: Context, records: ProfileRecord[], purged: boolean): Removed[] {
  const { global } = readConfig(store);
  return records.map(({ name, dir, adopted = false }) => ({
    name,
    dir,
    purged,
    adopted,
    wasGlobal: dir === global?.dir,
  }));
}

export async function removeProfiles(context: Context, names: string[]): Promise<Removed[]> {
  return summaries(
    context,
    await remove(context, () => recordsToRemove(context, expandNames(context.store, names))),
    false,
  );
}

export async function restoreProfile(context: Context, name: string): Promise<{ name: string; dir: string }> {
  const record = await restore(context, name);
  return { name: record.name, dir: record.dir };
}
