// Sources come before those that follow them, and so may not follow each other in a circle.
import { CONTENT_KINDS } from '../contents/entry.js';
import { readFollowing, sourceProfile, type Source } from '../profile/following.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { failure, unlessFailing } from '../system/failure.js';
import { sourceIdentity } from './layer.js';

/** The length of the longest chain of profiles that this one follows. `sources` are its own, as they are about to be. */
export function depthOf(context: Context, profile: Profile, sources?: Source[], followers: Profile[] = []): number {
  const start = followers.findIndex(({ dir }) => dir === profile.dir);
  if (start >= 0) {
    const names = [...followers.slice(start), profile].map(({ name }) => name);
    throw failure(
      'source_circle',
      `Sources can't go in a circle: ${names.join(' follows ')}.`,
      names.length > 2 ? `First run: ccp sync ${names.at(-2)} --forget ${names.at(-1)}` : 'Name another profile.',
    );
  }
  const followed = (sources ?? unlessFailing(() => readFollowing(context.store, profile).sources) ?? []).flatMap(
    (source) => (source.type === 'profile' && unlessFailing(() => sourceProfile(context, source))) || [],
  );
  return Math.max(0, ...followed.map((other) => 1 + depthOf(context, other, undefined, [...followers, profile])));
}

/** The list with a source added. A template goes last, since its entries win. A profile keeps its place. */
export function withSource(sources: Source[], added: Source): { sources: Source[]; applied: Source; isNew: boolean } {
  const earlier = sources.find((source) => sourceIdentity(source) === sourceIdentity(added));
  const only = added.only ?? earlier?.only;
  const applied = { ...added, only: only?.length === CONTENT_KINDS.length ? undefined : only };
  return {
    sources:
      earlier?.type === 'profile'
        ? sources.map((source) => (source === earlier ? applied : source))
        : [...sources.filter((source) => source !== earlier), applied],
    applied,
    isNew: !earlier,
  };
}
