// What a sync would do in one profile, and what it will then have seen. Nothing here changes anything.
import { placeOfHook } from '../claude/settings-parts.js';
import { canFollow, isWrittenInUse } from '../contents/between-profiles.js';
import { byKey, diff, keyUnder, type View } from '../contents/diff.js';
import { type Change, type Contents, type Entry, type EntryName, isInstall, keyOf } from '../contents/entry.js';
import { digestOf, type FileValue } from '../contents/kinds/file.js';
import { KINDS } from '../contents/kinds/index.js';
import { portableView, readFiles, readSetUp } from '../contents/read.js';
import { readSeen, sealed, type SeenEntry } from '../contents/seen.js';
import { inOrder } from '../contents/steps.js';
import type { Source } from '../profile/following.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { groupBy, unique } from '../system/text.js';
import { planApply } from '../template/apply.js';
import { isPrivateName } from '../template/travel.js';
import type { HeldBack } from './in-step.js';
import { planInstalls } from './installs.js';
import { follows, holderOf, type Layer, overlay } from './layer.js';
import { type Conflict, mergeSources } from './merge.js';
import { blockedFiles, sortOutLinks, withSecretsIn } from './obstacles.js';
import { checkNames, isNamedBy, type Settlement } from './settle.js';

export interface Intent {
  /** For `apply`: the one source whose changes are taken. */
  applied?: Source;
  /** It has not been followed until now. */
  isNew?: boolean;
  prune?: boolean;
  settle?: Settlement;
  withSecrets?: boolean;
}

export interface SyncPlan {
  changes: Change[];
  conflicts: Change[];
  heldBack: HeldBack[];
  /** What the profile does without from now on, since it was settled for its own side. */
  declined: Change[];
  isSettled: (change: Change) => boolean;
  /** Whether something is left for a later sync. */
  isOpen: boolean;
  layerOf: (entry: Entry | Change) => Layer | undefined;
  /** What the sources held, as far as the profile has taken it in. */
  seen: (failed: EntryName[]) => SeenEntry[];
}

/** What was seen of the sources that are still followed. */
function baseFor(seen: SeenEntry[], layers: Layer[], { applied, isNew }: Intent): SeenEntry[] {
  const sources = layers.map(({ source }) => source).filter((source) => !isNew || source !== applied);
  const holders = new Map(sources.map((source) => [holderOf(source), source]));
  return seen.flatMap((entry) => {
    const from = entry.from.filter((holder) => holders.has(holder) && follows(holders.get(holder)!, entry));
    return from.length === 0 ? [] : from.length === entry.from.length ? entry : { ...entry, from };
  });
}

/** A file that has not been touched since it was seen is not read. */
function addDigests(theirs: Map<string, SeenEntry>, base: Map<string, SeenEntry>): void {
  for (const [key, entry] of theirs) {
    if (entry.kind !== 'file') continue;
    const [value, old] = [entry.value as FileValue, base.get(key)?.value as FileValue | undefined];
    value.digest ??= value.stamp && value.stamp === old?.stamp ? old.digest : digestOf(value);
  }
}

function readOwn(context: Context, profile: Profile, moved: Change[]): Contents {
  return [...groupBy(moved, ({ kind }) => kind)].flatMap(([kind, group]) =>
    KINDS[kind].read(
      context,
      profile,
      group.map(({ name }) => name),
    ),
  );
}

/** What makes the profile match another, but for what no sync would touch. */
function pruning(context: Context, profile: Profile, layer: Layer, view: View): Change[] {
  const own = [...readFiles(context, profile, isWrittenInUse), ...readSetUp(context, profile)];
  const counts = (entry: Entry): boolean => canFollow(entry) && follows(layer.source, entry) && !layer.isUnknown(entry);
  return diff(own.filter(counts), layer.contents, view).filter(
    ({ kind, name, after }) => after !== undefined || kind !== 'file' || !isPrivateName(name),
  );
}

export function planSync(context: Context, profile: Profile, layers: Layer[], intent: Intent): SyncPlan {
  const { applied, prune, settle } = intent;
  const portable = portableView(context.home, [profile.dir]);
  const view: View = (entry) => portable(sealed(entry));
  const keyFor = (item: Entry | Change): string => keyUnder(view, item);

  const base = byKey(baseFor(readSeen(context.store, profile), layers, intent), view);
  const theirs = overlay(layers, [...base.values()], view);
  addDigests(theirs, base);
  const holders = (key: string): string[] => theirs.get(key)?.from ?? base.get(key)?.from ?? [];
  const byHolder = new Map(layers.map((layer) => [holderOf(layer.source), layer]));
  const appliedLayer = applied && byHolder.get(holderOf(applied));
  const layerOf = (item: Entry | Change): Layer | undefined => byHolder.get(holders(keyFor(item)).at(-1) ?? '');
  const concerns = (key: string): boolean =>
    !applied || [theirs, base].some((side) => side.get(key)?.from.includes(holderOf(applied)));

  const moved = diff([...base.values()], [...theirs.values()], view);
  const open = new Set(moved.map(keyFor).filter((key) => !concerns(key)));
  // The first time, a profile only adds: what it has otherwise is a conflict, whatever an earlier source had there.
  if (intent.isNew && !appliedLayer!.template)
    for (const change of moved) if (concerns(keyFor(change))) base.delete(keyFor(change));

  // What `apply` insists on needs no merge.
  const insists = appliedLayer && (appliedLayer.template ?? prune);
  const forced = !insists
    ? []
    : appliedLayer.template
      ? planApply(context, profile, appliedLayer.template, prune).filter((change) =>
          change.kind === 'sign-in' ? follows(applied, { ...change, kind: 'setting' }) : follows(applied, change),
        )
      : pruning(context, profile, appliedLayer, view);
  const decided = new Set(insists ? [...appliedLayer.contents, ...forced].map(keyFor) : []);
  const toMerge = moved.filter((change) => !open.has(keyFor(change)) && !decided.has(keyFor(change)));
  const keys = new Set(toMerge.map(keyFor));
  const relevant = (side: Map<string, Entry>): Contents =>
    keys.size === 0
      ? []
      : [...side].flatMap(([key, entry]) =>
          keys.has(key) || (placeOfHook(entry) && !open.has(key) && !decided.has(key)) ? [entry] : [],
        );
  const merged = mergeSources(relevant(base), readOwn(context, profile, toMerge), relevant(theirs), view);

  const blocked = blockedFiles(context, profile, merged.changes);
  const isBlocked = new Set(blocked.map(({ change }) => change));
  const all = [...merged.conflicts, ...blocked];
  const isSettled = ({ change }: Conflict): boolean =>
    Boolean(settle && (settle.entries.length === 0 || isNamedBy(settle, change)));
  const [settled, conflicts] = [all.filter(isSettled), all.filter((conflict) => !isSettled(conflict))];
  if (settle)
    checkNames(
      settle,
      profile.name,
      [...theirs.values(), ...base.values()],
      all.map(({ change }) => change),
    );
  for (const key of conflicts.flatMap((conflict) => conflict.keys)) open.add(key);

  let changes = [
    ...(appliedLayer?.template ? [] : forced),
    ...merged.changes.filter((change) => !isBlocked.has(change)),
    ...(settle?.side === 'theirs' ? settled.flatMap(({ forTheirs }) => forTheirs) : []),
  ];
  const heldBack = layers
    .flatMap((layer) => (!applied || layer === appliedLayer ? layer.heldBack : []))
    .filter(({ why }) => !applied || why !== 'sign-in');
  const declined = settle?.side === 'ours' ? settled.map(({ change }) => change) : [];
  const hold = (held: Change[], why?: HeldBack['why']): void => {
    const gone = new Set(held);
    changes = changes.filter((change) => !gone.has(change));
    for (const change of held) {
      if (settle?.side === 'ours' && isNamedBy(settle, change)) declined.push(change);
      else open.add(keyFor(change));
      if (why && open.has(keyFor(change)))
        heldBack.push({
          kind: change.kind,
          name: change.name,
          source: layerOf(change)?.name ?? appliedLayer?.name ?? '',
          why,
        });
    }
  };

  const { free, linked } = sortOutLinks(profile, changes, (name) => theirs.has(keyOf({ kind: 'file', name })));
  changes = free;
  hold(linked, 'link');
  const holdsSecret = (entry: Entry): boolean => !intent.withSecrets && Boolean(layerOf(entry)?.holdsSecret?.(entry));
  const { named, staying } = withSecretsIn(changes, holdsSecret);
  hold(named, 'secret');
  hold(staying);

  const installs = planInstalls(context, profile, [...(appliedLayer?.template ? forced : []), ...changes], {
    theirs: [...theirs].flatMap(([key, entry]) => (isInstall(entry) && concerns(key) && !open.has(key) ? [entry] : [])),
    base,
    layerOf: (entry) => byHolder.get(theirs.get(keyOf(entry))?.from.at(-1) ?? ''),
    mayCross: (entry, layer) => Boolean(intent.withSecrets) || !layer.holdsSecret?.(entry),
  });
  changes = [...new Map(installs.changes.map((change) => [keyOf(change), change])).values()];
  hold(installs.waiting);
  hold(installs.stranded, 'marketplace');

  return {
    changes: inOrder(changes),
    conflicts: conflicts.map(({ change }) => change),
    heldBack,
    declined,
    isSettled: (change) => settled.some(({ forTheirs }) => forTheirs.some((other) => keyOf(other) === keyOf(change))),
    isOpen: open.size > 0,
    layerOf: (item) => layerOf(item) ?? appliedLayer,
    seen(failed) {
      const failedNames = new Set(failed.map(({ kind, name }) => keyOf({ kind, name })));
      return unique([...theirs.keys(), ...base.keys()]).flatMap((key) => {
        const { kind, name } = (theirs.get(key) ?? base.get(key))!;
        return (open.has(key) || failedNames.has(keyOf({ kind, name })) ? base : theirs).get(key) ?? [];
      });
    },
  };
}
