// Remembers that there was nothing to do, and how everything looked then. While it looks the same, nothing is compared.
import { filedAs, seenFile, type Source, sourceProfile } from '../profile/following.js';
import { FORMAT } from '../profile/format.js';
import type { Profile } from '../profile/profile.js';
import { storePath } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { readText, stat } from '../system/files.js';
import { asObject, tryParse } from '../system/json.js';
import { joinStamps, profileStamp, setUpStamp, topOf } from './stamps.js';

/** A launch leaves templates out, and `apply` also undoes the profile's own edits. */
export type Occasion = 'sync' | 'apply' | 'launch';

export interface HeldBack {
  kind: string;
  name: string;
  source: string;
  why: 'secret' | 'shared' | 'link' | 'unreadable' | 'sign-in' | 'marketplace';
}

const noteFile = (store: string, profile: Profile, occasion: Occasion): string =>
  storePath(store, 'cache', 'in-step', filedAs(profile), occasion);

/** It is always replaced whole, so however new it is, this tells one from the next. */
export function seenMark(store: string, profile: Profile): string {
  const { ino, size, mtimeMs } = stat(seenFile(store, profile)) ?? {};
  return [ino, size, mtimeMs].join();
}

export function stampFor(profile: Profile, sources: Source[], stamps: (string | undefined)[]): string | undefined {
  return joinStamps([JSON.stringify([profile.dir, profile.record?.shares, sources]), setUpStamp(profile), ...stamps]);
}

export interface InStep {
  stamp: string;
  /** What was passed over. */
  heldBack: HeldBack[];
  /** For a launch, which has no time to walk its sources: what to look at in each. */
  watched?: (string[] | undefined)[];
}

/** Undefined if there is none, or the last sync has seen something else since. */
export function readInStep(store: string, profile: Profile, occasion: Occasion): InStep | undefined {
  const note = asObject(tryParse(readText(noteFile(store, profile, occasion), Infinity)));
  return note.format === FORMAT && note.seen === seenMark(store, profile) ? (note as unknown as InStep) : undefined;
}

export function inStepNote(
  store: string,
  profile: Profile,
  occasion: Occasion,
  note: InStep,
): [file: string, text: string] {
  return [
    noteFile(store, profile, occasion),
    JSON.stringify({ format: FORMAT, seen: seenMark(store, profile), ...note }),
  ];
}

/** These are as they are meant to be, and a launch does not speak of them. */
export const goesUnsaid = ({ why }: HeldBack): boolean => why === 'shared' || why === 'unreadable';

/** Whether a launch can skip its sync. */
export function isInStepForLaunch(context: Context, profile: Profile, sources: Source[]): boolean {
  const note = readInStep(context.store, profile, 'launch');
  if (!note?.heldBack.every(goesUnsaid)) return false;
  const stamps = sources.map((source, at) => {
    if (source.type !== 'profile') return '';
    const followed = sourceProfile(context, source);
    return followed && profileStamp(followed, note.watched?.[at] ?? [], topOf(followed));
  });
  return stampFor(profile, sources, stamps) === note.stamp;
}
