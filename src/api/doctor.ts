import { examine } from '../doctor/examine.js';
import { mendAll, type Mended } from '../doctor/mend.js';
import { requireProfile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { adoptable } from './adopt.js';

export interface Diagnosis extends Mended {
  /** Directories that were made by hand, and that no profile has. */
  adoptable: { name: string; dir: string }[];
}

/** Without a name, every profile. */
export async function doctor(context: Context, typed: string | undefined, { fix = false } = {}): Promise<Diagnosis> {
  const name = typed === undefined ? undefined : requireProfile(context, typed).name;
  const result = fix
    ? await mendAll(context, name)
    : { fixed: [], findings: await examine(context, name), backups: [] };
  return { ...result, adoptable: name === undefined ? adoptable(context) : [] };
}
