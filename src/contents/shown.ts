// Changes as they may be printed: with no secret in them.
import { commitOf, type MarketplaceState, type PluginState, sameCommit } from '../claude/plugin-state.js';
import { type Change, isInstall, type KindName } from './entry.js';
import { KINDS } from './kinds/index.js';
import { marketplaceKind } from './kinds/marketplace.js';

export interface ShownChange {
  action: 'add' | 'replace' | 'remove' | 'enable' | 'disable' | 'update';
  kind: KindName;
  name: string;
  before?: unknown;
  after?: unknown;
}

function actionOf({ kind, before, after, task }: Change): ShownChange['action'] {
  if (before === undefined || after === undefined) return after === undefined ? 'remove' : 'add';
  if (task === 'update') return task;
  const [old, now] = [before, after] as [PluginState & MarketplaceState, PluginState & MarketplaceState];
  if (
    kind === 'marketplace' &&
    old !== now &&
    marketplaceKind.same(old, { ...now, installed: undefined, isPinned: false })
  )
    return 'update';
  if (kind !== 'plugin') return 'replace';
  if ((now.version && now.version !== old.version) || !sameCommit(old, now)) return 'update';
  return now.enabled === old.enabled ? 'replace' : now.enabled ? 'enable' : 'disable';
}

export function showChange(change: Change): ShownChange {
  const { kind, name } = change;
  const show = (value: unknown): unknown => (value === undefined ? undefined : KINDS[kind].show({ kind, name, value }));
  const [before, after] = [change.before, change.after].map(show);
  const commits =
    isInstall(change) && before === after
      ? [change.before, change.after].map((state) => commitOf(state as PluginState))
      : [];
  // Where nothing else tells two installs apart, their commits do.
  const [old, now] = commits.map((commit) => `${String(before)} at ${commit?.slice(0, 7)}`);
  const isTold = commits.every(Boolean) && old !== now;
  return { action: actionOf(change), kind, name, ...(isTold ? { before: old, after: now } : { before, after }) };
}

export function describeChange({ action, kind, name }: ShownChange): string {
  return `${action} ${kind} ${name}`.trimEnd();
}
