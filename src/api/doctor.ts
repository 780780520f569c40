import { beginCommand } from '../contents/command.js';
import { examine } from '../doctor/examine.js';
import type { Diagnosed, Finding } from '../doctor/finding.js';
import { mendAll } from '../doctor/mend.js';
import { checkPlace } from '../doctor/moved/store.js';
import { syncFindings } from '../doctor/sources.js';
import { allProfiles, requireProfiles } from '../profile/profile.js';
import { standingOf, type Standing } from '../sync/report.js';
import { syncStatus } from '../sync/run.js';
import type { Context } from '../system/context.js';
import { isDirectory } from '../system/files.js';
import { adoptable } from './adopt.js';

// eslint-disable-next-line @typescript-eslint/no-unused-vars -- a cure is a function, and no data
const stated = ({ mend, ...finding }: Finding): Diagnosed => finding;

export interface Diagnosis {
  fixed: Diagnosed[];
  findings: Diagnosed[];
  backups: string[];
  /** The profiles that have sources. */
  following: (Standing & { profile: string })[];
  /** Directories that were made by hand, and that no profile has. */
  adoptable: { name: string; dir: string }[];
}

/** Without names, every profile. */
export async function doctor(context: Context, typed: string | undefined, { fix = false } = {}): Promise<Diagnosis> {
  const moved = checkPlace(context);
  if (moved && !fix) return { fixed: [], findings: [stated(moved)], backups: [], following: [], adoptable: [] };
  await moved?.mend!(beginCommand(context, 'doctor --fix'));
  const names = typed === undefined ? undefined : requireProfiles(context, typed).map(({ name }) => name);
  const result = fix
    ? await mendAll(context, names)
    : { fixed: [], findings: await examine(context, names), backups: [] };
  const profiles = allProfiles(context).profiles.filter(
    (profile) => (names?.includes(profile.name) ?? true) && isDirectory(profile.dir),
  );
  const synced = await syncStatus(context, profiles);
  const following = synced
    .filter(({ sources }) => sources.length > 0)
    .map((one) => ({ profile: one.profile, ...standingOf(one) }));
  return {
    ...result,
    fixed: [...(moved ? [moved] : []), ...result.fixed].map(stated),
    findings: [...result.findings, ...synced.flatMap(syncFindings)].map(stated),
    following,
    adoptable: names ? [] : adoptable(context),
  };
}
