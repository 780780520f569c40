// Decides how plugins and marketplaces get there: copied from a profile or a lock's build, or fetched by Claude.
import { withDependencies } from '../claude/plugin-contents.js';
import {
  commitOf,
  isFresher,
  isOnlyDependency,
  type MarketplaceState,
  type PluginState,
} from '../claude/plugin-state.js';
import { projectInstalls, splitId } from '../claude/plugins.js';
import { type Change, type Contents, type Entry, type EntryName, isInstall, keyOf, ofKind } from '../contents/entry.js';
import { sameOrigin } from '../contents/kinds/marketplace.js';
import { readInstalled } from '../contents/read.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import type { Expecting, Layer } from './layer.js';

type State = PluginState & MarketplaceState & Expecting;

export interface Wants {
  /** The entries of the sources that this run is about. */
  theirs: Contents;
  base: Map<string, Entry>;
  layerOf: (entry: EntryName) => Layer | undefined;
  mayCross: (entry: Entry, layer: Layer) => boolean;
}

const marketplaceOf = ({ name }: EntryName): EntryName => ({
  kind: 'marketplace',
  name: splitId(name).marketplace ?? '',
});

class Installs {
  private readonly own: Map<string, Entry>;
  readonly planned: Map<string, Change>;
  /** Removals that have to wait, since something of the profile's own needs what they would take. */
  readonly waiting: Change[] = [];
  /** Plugins whose marketplace is another one here, or can't come along. */
  readonly stranded: Change[] = [];

  constructor(
    context: Context,
    private readonly profile: Profile,
    changes: Change[],
    private readonly wants: Wants,
  ) {
    this.own = new Map(readInstalled(context, profile).map((entry) => [keyOf(entry), entry]));
    this.planned = new Map(changes.map((change) => [keyOf(change), change]));
  }

  private now(entry: EntryName): State | undefined {
    return this.own.get(keyOf(entry))?.value as State | undefined;
  }

  private next(entry: EntryName): State | undefined {
    return this.planned.has(keyOf(entry))
      ? (this.planned.get(keyOf(entry))!.after as State | undefined)
      : this.now(entry);
  }

  private plan({ kind, name }: EntryName, after?: Partial<State>, task?: Change['task']): void {
    this.planned.set(keyOf({ kind, name }), { kind, name, before: this.now({ kind, name }), after, task });
  }

  private drop(entry: EntryName, into: Change[]): void {
    if (this.planned.has(keyOf(entry))) into.push(this.planned.get(keyOf(entry))!);
    this.planned.delete(keyOf(entry));
  }

  private offered(layer: Layer, entry: EntryName): State | undefined {
    return layer.installs.find((other) => keyOf(other) === keyOf(entry))?.value as State | undefined;
  }

  /** What came only as a dependency goes with the last plugin that needed it. */
  settleRemovals(): void {
    const { dir } = this.profile;
    const plugins = [...new Map([...this.own, ...this.planned]).values()].filter(({ kind }) => kind === 'plugin');
    const isListed = (entry: EntryName): boolean => Boolean(this.wants.layerOf(entry));
    const isWanted = (entry: EntryName): boolean =>
      Boolean(this.next(entry)) && (isListed(entry) || !isOnlyDependency(this.next(entry)!));
    const names = (entries: EntryName[]): string[] => entries.map(({ name }) => name);
    const freed = withDependencies(dir, names(plugins.filter((entry) => !this.next(entry))));
    const needed = freed.length > 0 ? withDependencies(dir, names(plugins.filter(isWanted))) : [];
    for (const entry of plugins.filter(({ name }) => freed.includes(name))) {
      if (!needed.includes(entry.name)) this.plan(entry);
      else if (!this.next(entry)) this.drop(entry, this.waiting);
    }
    for (const entry of [...this.planned.values()].filter(({ kind, after }) => kind === 'marketplace' && !after)) {
      const isUsed = plugins.some((plugin) => this.next(plugin) && marketplaceOf(plugin).name === entry.name);
      if (isUsed || projectInstalls(dir, entry.name).length > 0) this.drop(entry, this.waiting);
    }
  }

  marketplace(entry: EntryName, layer: Layer): void {
    const [now, next, offered] = [this.now(entry), this.next(entry), this.offered(layer, entry)];
    if (!next || !offered || !sameOrigin(next, offered)) return;
    const isNew = !now || !sameOrigin(now, next);
    const isDue = offered.isPinned ? isNew || commitOf(now) !== commitOf(offered) : isNew && offered.copyOf;
    if (isDue) this.plan(entry, { ...offered, autoUpdate: next.autoUpdate }, 'write');
  }

  /** Returns whether the profile will have the marketplace that the source takes this plugin from. */
  private bringMarketplace(plugin: EntryName, layer: Layer): boolean {
    const entry = marketplaceOf(plugin);
    const [now, offered] = [this.now(entry), this.offered(layer, entry)];
    const mayCross = (): boolean => this.wants.mayCross({ ...entry, value: offered }, layer);
    if (!offered) return Boolean(layer.template);
    if (!this.next(entry) && mayCross()) this.plan(entry, offered);
    const next = this.next(entry);
    if (!next || !sameOrigin(next, offered)) return Boolean(next) && !offered.copyOf && !offered.isPinned;
    const decider = this.wants.layerOf(entry);
    if (now && decider && decider !== layer && this.offered(decider, entry)?.isPinned) return true;
    // An old catalogue may not have the plugin.
    if (!now || !sameOrigin(now, next) || offered.isPinned) this.marketplace(entry, layer);
    else if (layer.template) this.plan(entry, next, 'update');
    else if (isFresher(offered, now) && mayCross())
      this.plan(entry, { ...offered, autoUpdate: next.autoUpdate }, 'write');
    return true;
  }

  /** Whether a template that pins nothing asks for another release than it did. */
  private asksAnew(entry: Entry): boolean {
    const [now, marketplace] = [this.now(entry)!, marketplaceOf(entry)];
    const [{ expects: asked }, was] = [
      entry.value as State,
      (this.wants.base.get(keyOf(entry))?.value as State | undefined)?.expects,
    ];
    const [before, after] = [this.now(marketplace), this.next(marketplace)];
    const hasMoved = (before && after && !sameOrigin(before, after)) || (was && was.origin !== asked?.origin);
    return Boolean(hasMoved) || ![undefined, was?.version, now.version].includes(asked?.version);
  }

  /** Whether a profile has moved to another commit of the same version. */
  private hasNewCommit(entry: Entry): boolean {
    const [now, { version, expects }] = [this.now(entry)!, entry.value as State];
    const was = (this.wants.base.get(keyOf(entry))?.value as State | undefined)?.expects?.commit;
    return version === now.version && Boolean(was) && ![undefined, was, commitOf(now)].includes(expects?.commit);
  }

  plugin(entry: Entry, layer: Layer): void {
    const [now, next, offered] = [this.now(entry), this.next(entry), this.offered(layer, entry)];
    if (!next || !offered) return;
    const { enabled, options } = next;
    const isCopied = offered.isPinned ?? !layer.template;
    const isAbsent = !now || (now.isMissing && this.planned.has(keyOf(entry)));
    const isOther = (): boolean => {
      if (offered.isPinned) return commitOf(now) !== commitOf(offered) || Boolean(now!.isMissing);
      return isCopied ? next.version !== now!.version || this.hasNewCommit(entry) : this.asksAnew(entry);
    };
    if (!isAbsent && !isOther()) return;
    if (!this.bringMarketplace(entry, layer)) return this.drop(entry, this.stranded);
    if (!isCopied) return this.plan(entry, { enabled, options }, isAbsent ? undefined : 'update');
    const installed = offered.installed && {
      ...offered.installed,
      switch: enabled === offered.enabled ? offered.installed.switch : enabled,
    };
    this.plan(entry, { ...offered, enabled, options, installed }, 'write');
  }
}

export function planInstalls(
  context: Context,
  profile: Profile,
  changes: Change[],
  wants: Wants,
): Record<'changes' | 'waiting' | 'stranded', Change[]> {
  const [wanted, planned] = [wants.theirs.filter(isInstall), changes.filter(isInstall)];
  if (planned.length + wanted.length === 0) return { changes, waiting: [], stranded: [] };

  const installs = new Installs(context, profile, planned, wants);
  installs.settleRemovals();
  for (const kind of ['marketplace', 'plugin'] as const)
    for (const entry of ofKind(kind, wanted)) installs[kind](entry, wants.layerOf(entry)!);
  const { waiting, stranded } = installs;
  return {
    changes: [...changes.filter((change) => !isInstall(change)), ...installs.planned.values()],
    waiting,
    stranded,
  };
}
