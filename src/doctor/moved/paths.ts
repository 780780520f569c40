// From the paths of the place where a store was written, to those of where it is now.
import path from 'node:path';
import { settingsFile } from '../../claude/layout.js';
import { homeOfExcludes } from '../../claude/settings.js';
import type { Rewrite } from '../../claude/texts.js';
import { homePlaceholder, rebaser } from '../../contents/references.js';
import { isOtherStore, storeOf, type Place } from '../../profile/place.js';
import { recordFiles, storedConfig, storedRecord, storePath } from '../../profile/store.js';
import type { Context } from '../../system/context.js';
import { unlessFailing } from '../../system/failure.js';
import { listNames, peekJson } from '../../system/files.js';
import { isWithin, realPath, samePlace } from '../../system/paths.js';
import { unique } from '../../system/text.js';

export interface Relocation {
  old: Place;
  /** Longest first. The new places stand for themselves, so that doing it all again changes nothing. */
  pairs: [from: string, to: string][];
  path: (file: string) => string;
  text: Rewrite;
  /** Whether a real path came along, and is not the original's too. */
  hasMoved: (file: string) => boolean;
}

/** For a store that has not noted it: the store lies at the same place in both, or a profile's settings name it. */
function guessHome({ store, home }: Context, oldStore: string): string | undefined {
  const inHome = store.startsWith(realPath(home) + path.sep) ? store.slice(realPath(home).length) : undefined;
  if (inHome && oldStore.endsWith(inHome)) return oldStore.slice(0, -inHome.length);
  return listNames(storePath(store, 'dirs'))
    .map((id) => unlessFailing(() => homeOfExcludes(peekJson(settingsFile(storePath(store, 'dirs', id))))))
    .find(Boolean);
}

function formerPlace(context: Context): Place | undefined {
  const { store } = context;
  const noted = unlessFailing(() => storedConfig(store))?.place;
  if (noted && isOtherStore(store, noted.store)) return noted;
  const old = recordFiles(store)
    .flatMap((file) => unlessFailing(() => storedRecord(file)) ?? [])
    .map(storeOf)
    .find((written) => written !== undefined && isOtherStore(store, written));
  return old === undefined ? undefined : { store: old, home: guessHome(context, old) };
}

/** Undefined if the store is where it was. */
export function findRelocation(context: Context): Relocation | undefined {
  const found = formerPlace(context);
  if (!found) return undefined;
  const [store, home] = [context.store, realPath(context.home)];
  const old = { ...found, home: found.home && !samePlace(found.home, home) ? found.home : undefined };
  const homes = old.home ? unique([old.home, realPath(old.home), home]) : [];
  const pairs = [...[old.store, store].map((from) => [from, store]), ...homes.map((from) => [from, home])].sort(
    (a, b) => b[0]!.length - a[0]!.length,
  ) as Relocation['pairs'];

  const pairOf = (file: string): [string, string] | undefined =>
    path.isAbsolute(file) ? pairs.find(([from]) => isWithin(from, file)) : undefined;
  const mark = (to: string): string => `\0${to === store ? 'store' : 'home'}\0`;
  // As in `~/.local/share/ccp`, which a new home alone does not mend if the store now lies elsewhere in it.
  const base = old.home ?? home;
  const throughHome = isWithin(base, old.store) ? path.join(home, path.relative(base, old.store)) : store;
  const steps = [
    ...pairs.map(([from, to]) => homePlaceholder(from, mark(to)).hide),
    ...(throughHome === store ? [] : [rebaser({ home, from: throughHome, to: store })]),
    ...[store, home].map((to) => homePlaceholder(to, mark(to)).fill),
  ];
  return {
    old,
    pairs,
    path(file) {
      const [from, to] = pairOf(file) ?? ['', ''];
      return file.startsWith(from) ? to + file.slice(from.length) : file;
    },
    text: (text, syntax) => steps.reduce((result, step) => step(result, syntax), text),
    hasMoved(file) {
      const [from, to] = pairOf(file) ?? [];
      return from !== undefined && from === to;
    },
  };
}
