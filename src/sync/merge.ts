// The three-way merge of a sync. Beyond `mergeContents`, it joins edits within one entry, and knows an edited hook. It is pure.
import { placeOfHook } from '../claude/settings-parts.js';
import { byKey, diff, isSame, keyUnder, mergeContents, type View } from '../contents/diff.js';
import type { Change, Contents, Entry } from '../contents/entry.js';
import { KINDS } from '../contents/kinds/index.js';

export interface Conflict {
  /** `before` is the profile's, and `after` the source's. */
  change: Change;
  /** What would settle it for the source. */
  forTheirs: Change[];
  /** Of the entries that stay as they were last seen until it is settled. */
  keys: string[];
}

/** A hook is known by its value, so an edit removes one and adds another in its place. If both sides did, both would run. */
function editedHooks(base: Contents, ours: Contents, theirs: Contents, view: View): Conflict[] {
  const [old, own, wanted] = [base, ours, theirs].map((side) =>
    byKey(
      side.filter((entry) => placeOfHook(entry)),
      view,
    ),
  );
  const onlyIn = (side = old!, ...others: (typeof old)[]): Entry[] =>
    [...side].flatMap(([key, entry]) => (others.some((other) => other!.has(key)) ? [] : [entry]));
  const [byUs, byThem] = [onlyIn(own, old, wanted), onlyIn(wanted, old, own)];
  return onlyIn(old, own, wanted).flatMap((gone) => {
    const take = (list: Entry[]): Entry | undefined => {
      const at = list.findIndex((entry) => placeOfHook(entry) === placeOfHook(gone));
      return at < 0 ? undefined : list.splice(at, 1)[0];
    };
    const successor = take(byThem);
    if (!successor) return [];
    const mine = take(byUs);
    return {
      change: { kind: gone.kind, name: gone.name, isMember: true, before: mine?.value, after: successor.value },
      forTheirs: diff(mine ? [mine] : [], [successor]),
      keys: [gone, successor].map((entry) => keyUnder(view, entry)),
    };
  });
}

export function mergeSources(
  base: Contents,
  ours: Contents,
  theirs: Contents,
  view: View,
): { changes: Change[]; conflicts: Conflict[] } {
  const merged = mergeContents(base, ours, theirs, view);
  const conflicts = editedHooks(base, ours, theirs, view);
  const [inConflict, old] = [new Set(conflicts.flatMap(({ keys }) => keys)), byKey(base, view)];
  const changes = merged.changes.filter((change) => !inConflict.has(keyUnder(view, change)));
  for (const change of merged.conflicts) {
    const { kind, before, after } = change;
    const key = keyUnder(view, change);
    const joined = old.has(key) ? KINDS[kind].merge?.(old.get(key)!.value, before, after) : undefined;
    if (!joined) conflicts.push({ change, forTheirs: [change], keys: [key] });
    else if (!isSame(kind, before, joined.value)) changes.push({ ...change, after: joined.value });
  }
  return { changes, conflicts };
}
