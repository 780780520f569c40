// Comparing and merging contents. Nothing here changes anything.
import { type Change, type Contents, type Entry, keyOf, type KindName } from './entry.js';
import { KINDS } from './kinds/index.js';

/** How entries are looked at to compare them, such as with their paths in portable form. Results keep the real values. */
export type View = (entry: Entry) => Entry;

const asItIs: View = (entry) => entry;

export function isSame(kind: KindName, a: unknown, b: unknown): boolean {
  return a === undefined || b === undefined ? a === b : KINDS[kind].same(a, b);
}

/** What an entry, or the one that a change is about, is known by. */
export function keyUnder(view: View, item: Entry | Change): string {
  if (!item.isMember) return keyOf(item);
  return keyOf(view('value' in item ? item : { ...item, value: item.before === undefined ? item.after : item.before }));
}

export function byKey<One extends Entry>(contents: One[], view: View): Map<string, One> {
  return new Map(contents.map((entry) => [keyUnder(view, entry), entry]));
}

function changesByKey(a: Contents, b: Contents, view: View): Map<string, Change> {
  const [left, right] = [byKey(a, view), byKey(b, view)];
  const changes = new Map<string, Change>();
  for (const key of new Set([...left.keys(), ...right.keys()])) {
    const [before, after] = [left.get(key), right.get(key)];
    const { kind, name, isMember } = (before ?? after)!;
    if (isSame(kind, before?.value, after?.value)) continue;
    if (before && after && view !== asItIs && isSame(kind, view(before).value, view(after).value)) continue;
    changes.set(key, { kind, name, isMember, before: before?.value, after: after?.value });
  }
  return changes;
}

/** The changes that turn `a` into `b`. */
export function diff(a: Contents, b: Contents, view = asItIs): Change[] {
  return [...changesByKey(a, b, view).values()];
}

export interface Merged {
  /** What `ours` needs in order to follow `theirs`. */
  changes: Change[];
  /** Entries that both have changed, differently: `before` is ours, and `after` theirs. */
  conflicts: Change[];
}

/** Three-way: what `theirs` has changed since `base` comes over, and what only `ours` has changed stays. */
export function mergeContents(base: Contents, ours: Contents, theirs: Contents, view = asItIs): Merged {
  const [byUs, byThem] = [changesByKey(base, ours, view), changesByKey(base, theirs, view)];
  const merged: Merged = { changes: [], conflicts: [] };
  for (const [key, change] of changesByKey(ours, theirs, view))
    if (byThem.has(key)) merged[byUs.has(key) ? 'conflicts' : 'changes'].push(change);
  return merged;
}
