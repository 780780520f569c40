// Remembers that there was nothing to do, and how everything looked then. While it looks the same, nothing is compared.
import { filedAs, seenFile, type Source } from '../profile/following.js';
import { FORMAT } from '../profile/format.js';
import type { Profile } from '../profile/profile.js';
import { storePath } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { unlessFailing } from '../system/failure.js';
import { peekJson, stat } from '../system/files.js';
import { formatJson } from '../system/json.js';
import { joinStamps, lookAtProfile, setUpStamp } from './look.js';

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

/** Undefined unless the profile is known to be in step. Otherwise what was passed over. */
export function knownInStep(
  store: string,
  profile: Profile,
  occasion: Occasion,
  stamp?: string,
): HeldBack[] | undefined {
  const note = stamp ? peekJson(noteFile(store, profile, occasion)) : {};
  const fits = note.format === FORMAT && note.stamp === `${stamp} ${seenMark(store, profile)}`;
  return fits ? (note.heldBack as HeldBack[]) : undefined;
}

export function inStepNote(
  store: string,
  profile: Profile,
  occasion: Occasion,
  stamp: string,
  heldBack: HeldBack[],
): [file: string, text: string] {
  return [
    noteFile(store, profile, occasion),
    formatJson({ format: FORMAT, stamp: `${stamp} ${seenMark(store, profile)}`, heldBack }),
  ];
}

/** Whether a launch can skip its sync. */
export function isInStepForLaunch(context: Context, profile: Profile, sources: Source[]): boolean {
  const stamps = sources.map((source) =>
    source.type === 'profile' ? unlessFailing(() => lookAtProfile(context, source).stamp) : '',
  );
  const heldBack = knownInStep(context.store, profile, 'launch', stampFor(profile, sources, stamps));
  return heldBack?.every(({ why }) => why === 'shared' || why === 'unreadable') ?? false;
}
