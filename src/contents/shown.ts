// Changes as they may be printed: with no secret in them.
import type { MarketplaceState, PluginState } from '../claude/plugin-state.js';
import type { Change, KindName } from './entry.js';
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
  if (kind === 'marketplace' && old !== now && marketplaceKind.same(old, { ...now, installed: undefined }))
    return 'update';
  if (kind !== 'plugin') return 'replace';
  if (now.version && now.version !== old.version) return 'update';
  return now.enabled === old.enabled ? 'replace' : now.enabled ? 'enable' : 'disable';
}

export function showChange(change: Change): ShownChange {
  const { kind, name } = change;
  const show = (value: unknown): unknown => (value === undefined ? undefined : KINDS[kind].show({ kind, name, value }));
  return { action: actionOf(change), kind, name, before: show(change.before), after: show(change.after) };
}

export function describeChange({ action, kind, name }: ShownChange): string {
  return `${action} ${kind} ${name}`.trimEnd();
}
