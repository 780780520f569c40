// Why a change that the merge found can't simply be made.
import path from 'node:path';
import { placeOfHook } from '../claude/settings-parts.js';
import { isSame } from '../contents/diff.js';
import { type Change, type Entry, keyOf, sideOf } from '../contents/entry.js';
import { refuseLeaving } from '../contents/kinds/file.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { unlessFailing } from '../system/failure.js';
import { realPath, withSlashes } from '../system/paths.js';
import { filesInTheWay } from '../template/apply.js';
import type { Conflict } from './merge.js';

/** Where a file really lies in the profile, if a link inside the profile leads there. */
function behindLink(root: string, { kind, name, after }: Change): string | undefined {
  const file = path.join(root, name);
  // Removing a link to a file takes only the link.
  const real =
    kind !== 'file' ? file : after ? realPath(file) : path.join(realPath(path.dirname(file)), path.basename(file));
  return real === file ? undefined : withSlashes(path.relative(root, real));
}

/**
 * A clone keeps links within the profile, and so has some files under two names. Such a file is written once.
 * It is never changed under its second name alone, unless the sources know it by no other.
 */
export function sortOutLinks(
  profile: Profile,
  changes: Change[],
  isInSources: (name: string) => boolean,
): { free: Change[]; linked: Change[] } {
  const root = realPath(profile.dir);
  const files = new Map(changes.flatMap((change) => (change.kind === 'file' ? [[change.name, change]] : [])));
  const [free, linked] = [[] as Change[], [] as Change[]];
  for (const change of changes) {
    const leaves = change.kind === 'file' && !unlessFailing(() => (refuseLeaving(profile, change.name), true));
    const real = leaves ? undefined : behindLink(root, change);
    const first = real === undefined ? undefined : files.get(real);
    if (first && isSame('file', first.after, change.after)) continue;
    (leaves || (real !== undefined && (!change.after || isInSources(real))) ? linked : free).push(change);
  }
  return { free, linked };
}

/** New files that the profile's own files or folders stand in the way of. */
export function blockedFiles(context: Context, profile: Profile, changes: Change[]): Conflict[] {
  const added = changes.filter(({ kind, before }) => kind === 'file' && !before);
  const going = new Set(changes.map(keyOf));
  const obstacles = filesInTheWay(
    context,
    profile,
    added.map(({ name }) => name),
  ).filter((change) => !going.has(keyOf(change)));
  return added.flatMap((change) => {
    const own = obstacles.filter(
      ({ name }) => name.startsWith(`${change.name}/`) || change.name.startsWith(`${name}/`),
    );
    return own.length > 0 ? [{ change, forTheirs: [...own, change], keys: [keyOf(change)] }] : [];
  });
}

/** Those that would carry a secret over. A hook whose new form has one keeps its old form, since it may be a guard. */
export function withSecretsIn(
  changes: Change[],
  holdsSecret: (entry: Entry) => boolean,
): { named: Change[]; staying: Change[] } {
  const named = changes.filter((change) => sideOf([change], 'after').some(holdsSecret));
  const places = sideOf(named, 'after').flatMap((entry) => placeOfHook(entry) ?? []);
  const isOldForm = (change: Change): boolean =>
    sideOf([change], 'before').some((entry) => places.includes(placeOfHook(entry) ?? ''));
  return { named, staying: changes.filter(isOldForm) };
}
