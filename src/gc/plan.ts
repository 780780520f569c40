// Works out what `gc` would reclaim, and changes nothing.
import { lastTranscriptWrite, lastUse, runningPids, unseenSession } from '../claude/sessions.js';
import { isAttended, reasonsToKeep } from '../lifecycle/delete.js';
import { activeRecords, borrowersOf } from '../profile/borrowers.js';
import { KEPT_AREAS, unusedKept } from '../profile/kept.js';
import { allProfiles, type Profile } from '../profile/profile.js';
import type { ProfileRecord, TrashedRecord } from '../profile/record.js';
import { readConfig, storePath, trashedRecords } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { diskUsage } from '../system/disk.js';
import { toProblem } from '../system/failure.js';
import { linkStat, listNames } from '../system/files.js';
import { realPath } from '../system/paths.js';
import { groupBy, shellWord } from '../system/text.js';
import { ageOf, timeAgo } from '../system/time.js';
import { findLeftovers, namedPaths } from './leftovers.js';
import { oldPluginBackups, storeLeftovers } from './store-leftovers.js';

export interface GcOptions {
  olderThan: number;
  unused?: number;
}

export type Garbage = { profile: string; what: string; bytes: number } & (
  | { action: 'delete'; record: TrashedRecord }
  | { action: 'trash'; record: ProfileRecord }
  | { action: 'clean'; files: string[]; within?: Profile; isKept?: boolean }
);

export interface GcPlan {
  garbage: Garbage[];
  /** What stays although it looks like garbage, and why. */
  kept: string[];
}

const sizeOf = (files: string[]): number => files.reduce((sum, file) => sum + diskUsage(file), 0);

function planTrash(store: string, trashed: TrashedRecord[], olderThan: number, plan: GcPlan): void {
  const reasonToKeep = reasonsToKeep(store);
  for (const record of trashed) {
    const { reason, at } = record.trashed;
    if (isAttended(record) || (reason === 'removed' && ageOf(at) < olderThan)) continue;
    const keep = reasonToKeep(record);
    if (keep) {
      plan.kept.push(`${record.name} stays in the trash, because ${keep}.`);
      continue;
    }
    const what =
      reason === 'removed'
        ? `${record.adopted ? 'record' : 'profile'}, removed ${timeAgo(at)}`
        : `${reason === 'deleting' ? 'half-deleted' : reason} profile`;
    const bytes = sizeOf([
      storePath(store, 'backups', record.id),
      ...(record.adopted ? [] : [storePath(store, 'dirs', record.id)]),
    ]);
    plan.garbage.push({ action: 'delete', profile: record.name, what, bytes, record });
  }
}

export function idleSince({ dir, createdAt, restoredAt }: ProfileRecord): number {
  return Math.max(lastUse(dir) ?? 0, lastTranscriptWrite(dir) ?? 0, Date.parse(restoredAt ?? createdAt));
}

function planIdle(store: string, records: ProfileRecord[], unused: number, plan: GcPlan): void {
  const active = activeRecords(store);
  const { global } = readConfig(store);
  for (const record of records) {
    const since = idleSince(record);
    if (!(ageOf(since) >= unused)) continue;
    if (borrowersOf(record.dir, active).length > 0) plan.kept.push(`${record.name} is idle, but others share from it.`);
    else if (global?.dir === record.dir) plan.kept.push(`${record.name} is idle, but is the global choice.`);
    else
      plan.garbage.push({
        action: 'trash',
        profile: record.name,
        what: `to the trash, last used ${timeAgo(since)}`,
        bytes: 0,
        record,
      });
  }
}

function planLeftovers(all: Profile[], quiet: Profile[], plan: GcPlan): void {
  const named = new Set<string>();
  const damaged = new Set<Profile>();
  const unlessDamaged = (profile: Profile, look: () => void): void => {
    try {
      if (!damaged.has(profile)) look();
    } catch (error) {
      damaged.add(profile);
      plan.kept.push(`${profile.name} is left alone: ${toProblem(error).message}`);
    }
  };
  for (const profile of all) unlessDamaged(profile, () => namedPaths(profile).forEach((file) => named.add(file)));
  for (const profile of quiet) {
    unlessDamaged(profile, () => {
      for (const [what, leftovers] of groupBy([...findLeftovers(profile, named)], ({ kind }) => kind)) {
        const files = leftovers.map(({ file }) => file);
        plan.garbage.push({
          action: 'clean',
          profile: profile.name,
          what,
          bytes: sizeOf(files),
          files,
          within: profile,
        });
      }
    });
  }
}

export function planGc(context: Context, { olderThan, unused }: GcOptions): GcPlan {
  const { store } = context;
  const dirs = listNames(storePath(store, 'dirs'));
  const trash = trashedRecords(store);
  const { profiles, damaged } = allProfiles(context);
  const plan: GcPlan = { garbage: [], kept: [...damaged, ...trash.damaged].map(({ message }) => message) };
  planTrash(store, trash.records, olderThan, plan);

  const quiet = profiles.filter(
    ({ record, dir }) => record && !record.adopted && runningPids(dir).length === 0 && !unseenSession(dir),
  );
  if (unused !== undefined)
    planIdle(
      store,
      quiet.map(({ record }) => record!),
      unused,
      plan,
    );
  const trashing = new Set(plan.garbage.flatMap((item) => (item.action === 'trash' ? [item.profile] : [])));
  planLeftovers(
    profiles,
    quiet.filter(({ name }) => !trashing.has(name)),
    plan,
  );

  const inStore = { 'temporary files': storeLeftovers(store), 'plugins kept for undo': oldPluginBackups(store) };
  for (const [what, files] of Object.entries(inStore))
    if (files.length > 0) plan.garbage.push({ action: 'clean', profile: '(ccp)', what, bytes: sizeOf(files), files });

  for (const area of KEPT_AREAS) {
    const files = unusedKept(store, area, olderThan);
    if (files.length > 0)
      plan.garbage.push({
        action: 'clean',
        profile: '(ccp)',
        what: `template ${area}`,
        bytes: sizeOf(files),
        files,
        isKept: true,
      });
  }

  const claimed = new Set([...profiles, ...trash.records].map(({ dir }) => realPath(dir)));
  for (const dir of dirs.map((name) => storePath(store, 'dirs', name))) {
    if (!claimed.has(realPath(dir)) && linkStat(dir))
      plan.kept.push(`No record names ${dir}. To use it: ccp adopt NAME ${shellWord(dir)}`);
  }
  return plan;
}
