// Two of a merge's three sides: what the sources held at the last sync, and what they hold now.
import { byKey, diff, keyUnder, type View } from '../contents/diff.js';
import { nameOf, ofKind, type Change, type Entry, type EntryName } from '../contents/entry.js';
import { digestOf, type FileValue } from '../contents/kinds/file.js';
import { portableView } from '../contents/read.js';
import { readSeen, sealed, type SeenEntry } from '../contents/seen.js';
import type { Source } from '../profile/following.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { unique } from '../system/text.js';
import { follows, overlay, sourceIdentity, type Layer } from './layer.js';

export interface Applying {
  /** For `apply`: the one source whose changes are taken. */
  applied?: Source;
  /** It has not been followed until now. */
  isNew?: boolean;
}

export interface Sides {
  view: View;
  keyFor: (item: Entry | Change) => string;
  base: Map<string, SeenEntry>;
  theirs: Map<string, SeenEntry>;
  /** From `base` to `theirs`. */
  moved: Change[];
  /** Whether an entry is this run's business. */
  concerns: (key: string) => boolean;
  appliedLayer?: Layer;
  /** The source that decides about an entry, or did until it dropped it. */
  layerOf: (item: Entry | Change) => Layer | undefined;
}

/** A file that has not been touched since it was seen is not read. */
function addDigests(theirs: Map<string, SeenEntry>, base: Map<string, SeenEntry>): void {
  for (const [key, entry] of theirs) {
    if (entry.kind !== 'file') continue;
    const [value, old] = [entry.value as FileValue, base.get(key)?.value as FileValue | undefined];
    value.digest ??= value.stamp && value.stamp === old?.stamp ? old.digest : digestOf(value);
  }
}

export function readSides(context: Context, profile: Profile, layers: Layer[], { applied, isNew }: Applying): Sides {
  const portable = portableView(context.home, [profile.dir]);
  const view: View = (entry) => portable(sealed(entry));
  const keyFor = (item: Entry | Change): string => keyUnder(view, item);
  const byHolder = new Map(layers.map((layer) => [sourceIdentity(layer.source), layer]));
  const appliedHolder = applied && sourceIdentity(applied);
  const appliedLayer = byHolder.get(appliedHolder ?? '');

  const stillCounts = (holder: string, entry: Entry): boolean =>
    byHolder.has(holder) && follows(byHolder.get(holder)!.source, entry) && !(isNew && holder === appliedHolder);
  const [base, disowned] = [new Map<string, SeenEntry>(), [] as string[]];
  for (const [key, entry] of byKey(readSeen(context.store, profile), view)) {
    const from = entry.from.filter((holder) => stillCounts(holder, entry));
    if (from.length > 0) base.set(key, from.length === entry.from.length ? entry : { ...entry, from });
    if (from.length > 0 && from.at(-1) !== entry.from.at(-1)) disowned.push(key);
  }
  const theirs = overlay(layers, [...base.values()], view);
  addDigests(theirs, base);
  const concerns = (key: string): boolean =>
    !applied || [theirs, base].some((side) => side.get(key)?.from.includes(appliedHolder!));

  // What a forgotten source had put over another's is now the profile's own edit.
  for (const key of disowned) {
    if (theirs.has(key) && !(applied && concerns(key))) base.set(key, theirs.get(key)!);
    else base.delete(key);
  }
  // The first time, a profile only adds: what it has otherwise is a conflict, whatever an earlier source had there.
  if (isNew && !appliedLayer!.template) {
    const differing = diff([...base.values()], [...theirs.values()], view).map(keyFor);
    for (const key of [...differing, ...ofKind('plugin', appliedLayer!.contents).map(keyFor)])
      if (concerns(key)) base.delete(key);
  }

  const layerOf = (item: Entry | Change): Layer | undefined => {
    const key = keyFor(item);
    return byHolder.get((theirs.get(key) ?? base.get(key))?.from.at(-1) ?? '') ?? appliedLayer;
  };
  return {
    view,
    keyFor,
    base,
    theirs,
    moved: diff([...base.values()], [...theirs.values()], view),
    concerns,
    appliedLayer,
    layerOf,
  };
}

/** What the sources hold, but as they held it before where an entry is open, has failed or was not looked at. */
export function seenAfter({ base, theirs, concerns }: Sides, open: Set<string>, failed: EntryName[]): SeenEntry[] {
  const failedNames = new Set(failed.map(nameOf));
  return unique([...theirs.keys(), ...base.keys()]).flatMap((key) => {
    const stays =
      open.has(key) ||
      !concerns(key) ||
      (failed.length > 0 && failedNames.has(nameOf((theirs.get(key) ?? base.get(key))!)));
    return (stays ? base : theirs).get(key) ?? [];
  });
}
