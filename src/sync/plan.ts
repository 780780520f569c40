// What a sync would do in one profile, and what it will then have seen. Nothing here changes anything.
import { placeOfHook } from '../claude/settings-parts.js';
import { canFollow, isWrittenInUse } from '../contents/between-profiles.js';
import { diff, type View } from '../contents/diff.js';
import { type Change, type Contents, type Entry, type EntryName, isInstall, keyOf, sideOf } from '../contents/entry.js';
import { readFiles, readSetUp } from '../contents/read.js';
import { readAffected } from '../contents/recording.js';
import type { SeenEntry } from '../contents/seen.js';
import { inOrder } from '../contents/steps.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { planApply } from '../template/apply.js';
import { isPrivateName } from '../template/travel.js';
import type { HeldBack } from './in-step.js';
import { planInstalls } from './installs.js';
import { follows, type Layer } from './layer.js';
import { type Conflict, mergeSources } from './merge.js';
import { blockedFiles, sortOutLinks, withSecretsIn } from './obstacles.js';
import { checkNames, isNamedBy, type Settlement } from './settle.js';
import { type Applying, readSides, seenAfter, type Sides } from './sides.js';

export interface Intent extends Applying {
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

/** What makes the profile match another, but for what no sync would touch. */
function pruning(context: Context, profile: Profile, layer: Layer, view: View): Change[] {
  const own = [...readFiles(context, profile, isWrittenInUse), ...readSetUp(context, profile)];
  const counts = (entry: Entry): boolean => canFollow(entry) && follows(layer.source, entry) && !layer.isUnknown(entry);
  return diff(own.filter(counts), layer.contents, view).filter(
    ({ kind, name, after }) => after !== undefined || kind !== 'file' || !isPrivateName(name),
  );
}

class Planner {
  private readonly sides: Sides;
  /** The keys of what is left for a later sync. */
  private readonly open: Set<string>;
  private changes: Change[] = [];
  private readonly heldBack: HeldBack[];
  private readonly declined: Change[] = [];

  constructor(
    private readonly context: Context,
    private readonly profile: Profile,
    layers: Layer[],
    private readonly intent: Intent,
  ) {
    this.sides = readSides(context, profile, layers, intent);
    const { moved, keyFor, concerns, appliedLayer } = this.sides;
    this.open = new Set(moved.map(keyFor).filter((key) => !concerns(key)));
    this.heldBack = appliedLayer
      ? appliedLayer.heldBack.filter(({ why }) => why !== 'sign-in')
      : layers.flatMap((layer) => layer.heldBack);
  }

  /** What `apply` insists on, if it does. That needs no merge. */
  private insisted(): Change[] | undefined {
    const [{ context, profile }, { appliedLayer: layer, view }, { prune }] = [this, this.sides, this.intent];
    if (!layer?.template) return layer && prune ? pruning(context, profile, layer, view) : undefined;
    const isFollowed = ({ kind, name }: Change): boolean =>
      follows(layer.source, { kind: kind === 'sign-in' ? 'setting' : kind, name });
    return planApply(context, profile, layer.template, prune).filter(isFollowed);
  }

  /** Only where the sources have moved does it matter what the profile has. */
  private merge(decided: Contents | Change[]): { changes: Change[]; conflicts: Conflict[] } {
    const { base, theirs, moved, keyFor, view } = this.sides;
    const apart = new Set([...this.open, ...decided.map(keyFor)]);
    const toMerge = moved.filter((change) => !apart.has(keyFor(change)));
    if (toMerge.length === 0) return { changes: [], conflicts: [] };
    const keys = new Set(toMerge.map(keyFor));
    const relevant = (side: Map<string, Entry>): Contents =>
      [...side].flatMap(([key, entry]) => (keys.has(key) || (placeOfHook(entry) && !apart.has(key)) ? [entry] : []));
    const ours = readAffected(this.context, this.profile, toMerge, () => true);
    const merged = mergeSources(relevant(base), ours, relevant(theirs), view);
    const blocked = blockedFiles(this.context, this.profile, merged.changes);
    const isBlocked = new Set(blocked.map(({ change }) => change));
    return {
      changes: merged.changes.filter((change) => !isBlocked.has(change)),
      conflicts: [...merged.conflicts, ...blocked],
    };
  }

  private readonly holdsSecret = (entry: Entry, layer = this.sides.layerOf(entry)): boolean =>
    !this.intent.withSecrets && Boolean(layer?.holdsSecret?.(entry));

  /** Returns the conflicts that remain. */
  private settle(conflicts: Conflict[]): Conflict[] {
    const [{ settle }, { base, theirs }] = [this.intent, this.sides];
    if (!settle) return conflicts;
    checkNames(
      settle,
      this.profile.name,
      [...theirs.values(), ...base.values()],
      conflicts.map(({ change }) => change),
    );
    return conflicts.filter(({ change, forTheirs }) => {
      if (settle.entries.length > 0 && !isNamedBy(settle, change)) return true;
      const isHeld = settle.side === 'theirs' && sideOf([change], 'after').some((entry) => this.holdsSecret(entry));
      if (isHeld) this.hold([change], 'secret');
      else if (settle.side === 'theirs') this.changes.push(...forTheirs);
      else this.declined.push(change);
      return isHeld;
    });
  }

  /** Takes changes out of the plan. With a reason, they are named. */
  private hold(held: Change[], why?: HeldBack['why']): void {
    const [{ settle }, { keyFor, layerOf }, gone] = [this.intent, this.sides, new Set(held)];
    this.changes = this.changes.filter((change) => !gone.has(change));
    for (const change of held) {
      if (settle?.side === 'ours' && isNamedBy(settle, change)) {
        this.declined.push(change);
        continue;
      }
      this.open.add(keyFor(change));
      if (why) this.heldBack.push({ kind: change.kind, name: change.name, source: layerOf(change)?.name ?? '', why });
    }
  }

  private holdLinksAndSecrets(): void {
    const { free, linked } = sortOutLinks(this.profile, this.changes, (name) =>
      this.sides.theirs.has(keyOf({ kind: 'file', name })),
    );
    this.changes = free;
    this.hold(linked, 'link');
    const { named, staying } = withSecretsIn(this.changes, (entry) => this.holdsSecret(entry));
    this.hold(named, 'secret');
    this.hold(staying);
  }

  private supplyInstalls(): void {
    const { base, theirs, concerns, layerOf } = this.sides;
    const { changes, waiting, stranded } = planInstalls(this.context, this.profile, this.changes, {
      theirs: [...theirs].flatMap(([key, entry]) =>
        isInstall(entry) && concerns(key) && !this.open.has(key) ? [entry] : [],
      ),
      base,
      layerOf: (entry) => (theirs.has(keyOf(entry)) ? layerOf(entry) : undefined),
      mayCross: (entry, layer) => !this.holdsSecret(entry, layer),
    });
    this.changes = [...new Map(changes.map((change) => [keyOf(change), change])).values()];
    this.hold(waiting);
    this.hold(stranded, 'marketplace');
  }

  plan(): SyncPlan {
    const { appliedLayer, layerOf } = this.sides;
    const insisted = this.insisted();
    const merged = this.merge(insisted ? [...appliedLayer!.contents, ...insisted] : []);
    const conflicts = this.settle(merged.conflicts);
    const settling = new Set(this.changes.map(keyOf));
    for (const key of conflicts.flatMap(({ keys }) => keys)) this.open.add(key);

    // A template has no secrets to hold back, and is refused outright at a link.
    const [fromTemplate, fromProfile] = appliedLayer?.template ? [insisted!, []] : [[], insisted ?? []];
    this.changes = [...fromProfile, ...merged.changes, ...this.changes];
    this.holdLinksAndSecrets();
    this.changes = [...fromTemplate, ...this.changes];
    this.supplyInstalls();
    return {
      changes: inOrder(this.changes),
      conflicts: conflicts.map(({ change }) => change),
      heldBack: this.heldBack,
      declined: this.declined,
      isSettled: (change) => settling.has(keyOf(change)),
      isOpen: this.open.size > 0,
      layerOf,
      seen: (failed) => seenAfter(this.sides, this.open, failed),
    };
  }
}

export function planSync(context: Context, profile: Profile, layers: Layer[], intent: Intent): SyncPlan {
  return new Planner(context, profile, layers, intent).plan();
}
