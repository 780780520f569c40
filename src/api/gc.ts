import { planGc, type Garbage } from '../gc/plan.js';
import type { Context } from '../system/context.js';
import type { Problem } from '../system/failure.js';
import { parseAge } from '../system/time.js';

export interface Reclaimed {
  garbage: { profile: string; action: 'delete' | 'trash' | 'clean'; what: string; bytes: number }[];
  bytes: number;
  /** What stays although it looks like garbage, and why. */
  kept: string[];
  /** Absent if nothing was tried. */
  problems?: Problem[];
}

export interface ReclaimOptions {
  /** Ages, as in `30d`. */
  olderThan?: string;
  unused?: string;
  dryRun?: boolean;
  onPlan?: (plan: Reclaimed) => void;
  /** Told how many profiles could still be restored. Throws unless the user agrees. */
  ask: (restorable: number) => Promise<void>;
}

function summaryOf(garbage: Garbage[], kept: string[]): Reclaimed {
  const bytes = garbage.reduce((sum, item) => sum + item.bytes, 0);
  return {
    garbage: garbage.map(({ profile, action, what, bytes }) => ({ profile, action, what, bytes })),
    bytes,
    kept,
  };
}

export async function reclaim(
  context: Context,
  { olderThan = '30d', unused, dryRun, onPlan, ask }: ReclaimOptions,
): Promise<Reclaimed> {
  const ages = { olderThan: parseAge(olderThan), unused: unused === undefined ? undefined : parseAge(unused) };
  const { garbage, kept } = planGc(context, ages);
  onPlan?.(summaryOf(garbage, kept));
  if (dryRun || garbage.length === 0) return summaryOf(garbage, kept);

  const restorable = garbage.filter((item) => item.action === 'delete' && item.record.trashed.reason === 'removed');
  if (restorable.length > 0) await ask(restorable.length);
  const { done, problems } = await (await import('../gc/collect.js')).collect(context, garbage, ages);
  return { ...summaryOf(done, kept), problems };
}
