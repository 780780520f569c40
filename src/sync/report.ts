// A sync's plan or result, as it may be printed.
import type { Outcome } from '../contents/change.js';
import { type ChangedLines, changedLines } from '../contents/changed-lines.js';
import {
  type Change,
  type Entry,
  type EntryName,
  isInstall,
  type KindName,
  nameOf,
  sideOf,
} from '../contents/entry.js';
import type { FileValue } from '../contents/kinds/file.js';
import { portableView, secretsOfProfile } from '../contents/read.js';
import { maskKnown } from '../contents/secrets/values.js';
import { showChange, type ShownChange } from '../contents/shown.js';
import { sourceName } from '../profile/following.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { type Problem, unlessFailing } from '../system/failure.js';
import { groupBy, someOf, unique } from '../system/text.js';
import { reviewedValue, reviewEntry } from '../template/review.js';
import type { HeldBack } from './in-step.js';
import type { SyncPlan } from './plan.js';
import type { Prepared } from './prepare.js';

export interface SyncedChange extends ShownChange {
  source?: string;
  /** Why it may run code or allow something, as a template's review puts it. */
  risk?: string;
  /** It settles a conflict, and brings no code that a template may have changed since that was shown. */
  isAskedFor?: boolean;
}

export interface ShownConflict extends ChangedLines {
  kind: KindName;
  name: string;
  source?: string;
  /** Null for a side that has removed it. */
  ours: unknown;
  theirs: unknown;
}

export interface Synced extends Omit<Outcome, 'unchanged'> {
  sources: string[];
  changes: SyncedChange[];
  conflicts: ShownConflict[];
  heldBack: HeldBack[];
  /** Conflicts that were settled for the profile. */
  kept: EntryName[];
  /** Sources that could not be read, or only in part. */
  problems: Problem[];
}

/** A refresh shows once it has brought something. */
const isShown = ({ kind, task }: Change): boolean => kind !== 'sync' && !(kind === 'marketplace' && task === 'update');

function showPlanned(plan: SyncPlan, change: Change, known: string[]): SyncedChange {
  const [layer, [coming]] = [plan.layerOf(change), sideOf([change], 'after')];
  const risk = change.kind === 'sign-in' ? 'sign-in' : coming && reviewEntry(coming)[0]?.[0];
  // What is only in doubt a secret may be the very package or address that the reader has to see.
  const isReviewed = coming && risk && layer?.template && ['setting', 'server'].includes(change.kind);
  const shown = { ...showChange(change), ...(isReviewed && { after: reviewedValue(coming) }) };
  const [before, after] = [shown.before, shown.after].map((value) => value && maskKnown(value, known));
  return {
    ...shown,
    before,
    after,
    source: layer?.name,
    risk,
    isAskedFor: (plan.isSettled(change) && !(risk && layer?.template)) || undefined,
  };
}

function showConflict(
  context: Context,
  profile: Profile,
  plan: SyncPlan,
  change: Change,
  known: string[],
): ShownConflict {
  const { kind, name, before = null, after = null, source } = showPlanned(plan, change, known);
  const sides = [...sideOf([change], 'before'), ...sideOf([change], 'after')] as Entry<FileValue>[];
  const lines =
    kind === 'file' && sides.length === 2 && changedLines(sides, portableView(context.home, [profile.dir]), known);
  return { kind, name, source, ours: before, theirs: after, ...lines };
}

export function reportOf(
  context: Context,
  { profile, sources, problems, heldBack }: Omit<Prepared, 'noteIdle'>,
  plan?: SyncPlan,
): Synced {
  const names = sources.map((source) => sourceName(context, source));
  const idle = {
    profile: profile.name,
    sources: names,
    changes: [],
    conflicts: [],
    heldBack,
    kept: [],
    failed: [],
    problems,
  };
  if (!plan) return idle;
  const layers = unique([...plan.changes, ...plan.conflicts].map(plan.layerOf));
  const own = plan.conflicts.length > 0 ? unlessFailing(() => secretsOfProfile(context, profile)) : undefined;
  const known = [...layers.flatMap((layer) => layer?.secrets?.() ?? []), ...(own ?? [])];
  return {
    ...idle,
    changes: plan.changes.filter(isShown).map((change) => showPlanned(plan, change, known)),
    conflicts: plan.conflicts.map((change) => showConflict(context, profile, plan, change, known)),
    heldBack: plan.heldBack,
    kept: plan.declined.map(({ kind, name }) => ({ kind, name })),
  };
}

/** What really changed, with what the plan knew about it. */
export function withOutcome(planned: Synced, { changes, failed, refusal, backup }: Outcome): Synced {
  const groupOf = (change: ShownChange): string =>
    `${nameOf(change)} ${change.kind === 'setting' ? change.action : ''}`;
  const byName = groupBy(planned.changes, groupOf);
  const done = changes
    .filter(({ kind }) => kind !== 'sync')
    .map((change): SyncedChange => {
      const plan = byName.get(groupOf(change))?.shift();
      // Claude chooses the versions and dependencies.
      return plan && !isInstall(change)
        ? plan
        : { ...change, source: (plan ?? planned.changes.find(isInstall))?.source, risk: plan?.risk };
    });
  return { ...planned, changes: done, failed, refusal, backup };
}

export interface Standing {
  sources: string[];
  /** Whether a sync has something to do, as far as that is known without the network. */
  behind: boolean;
  conflicts: number;
  /** Why that could not be told, or only in part. */
  unread: string[];
}

export function standingOf({ sources, changes, conflicts, problems, refusal }: Synced): Standing {
  const unread = [...problems, ...(refusal ? [refusal] : [])].map(({ message }) => message);
  return { sources, behind: changes.length > 0, conflicts: conflicts.length, unread };
}

export const someNames = (entries: { name: string }[]): string => someOf(unique(entries.map(({ name }) => name)), 3);
