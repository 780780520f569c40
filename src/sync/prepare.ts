// Gets one profile's sync ready: looks at its sources and, unless nothing has moved, reads them.
import pMap from 'p-map';
import { formatSeen } from '../contents/seen.js';
import { readFollowing, seenFile, type Source, sourceName } from '../profile/following.js';
import { type Profile, requireDirectory } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { failure, type Problem } from '../system/failure.js';
import { readText } from '../system/files.js';
import { sameJson } from '../system/json.js';
import { shellWord } from '../system/text.js';
import { writeFile } from '../system/write.js';
import { type HeldBack, inStepNote, readInStep, seenMark, stampFor } from './in-step.js';
import { depthOf, withSource } from './order.js';
import { type Intent, planSync, type SyncPlan } from './plan.js';
import { type Look, Sources } from './sources.js';
import { serversStamp, stampOfAll } from './stamps.js';

export interface SyncRequest extends Pick<Intent, 'applied' | 'prune' | 'settle' | 'withSecrets'> {
  /** A throwaway has no use for remembering its source. */
  isForgotten?: boolean;
}

export interface Prepared {
  profile: Profile;
  sources: Source[];
  /** Sources that could not be read, or only in part. */
  problems: Problem[];
  /** Absent if the profile is known to be in step. Each call plans anew. */
  plan?: (profile: Profile) => SyncPlan;
  heldBack: HeldBack[];
  /** Under the profile's lock, where a plan has nothing to do: spares the next sync the work. */
  noteIdle: (plan: SyncPlan) => void;
}

/** One that is gone is passed over. Any other fault in a template stops the profile's sync before it begins. */
function problemWith(profile: Profile, { source, name, problem }: Look, isApplied: boolean): Problem[] {
  if (!problem) return [];
  const isGone = ['source_gone', 'unknown_template'].includes(problem.code) && source.type !== 'git';
  if (isApplied || (!isGone && source.type !== 'profile')) throw failure(problem.code, problem.message, problem.hint);
  const hint = isGone ? `To stop following it: ccp sync ${profile.name} --forget ${shellWord(name)}` : problem.hint;
  return [
    {
      code: isGone ? 'source_gone' : problem.code,
      message: `Nothing was taken from ${name}. ${isGone && source.type === 'template' ? 'It is no longer there.' : problem.message}`,
      hint,
    },
  ];
}

/** `apply` also compares what the profile itself has made of the template's entries. */
function ownStamps(profile: Profile, { template }: Look): (string | undefined)[] {
  return template
    ? [
        serversStamp(profile),
        stampOfAll(
          profile.dir,
          template.files.map(({ name }) => name),
        ),
      ]
    : [];
}

export async function prepare(
  context: Context,
  reader: Sources,
  profile: Profile,
  request: SyncRequest,
): Promise<Prepared> {
  const { store } = context;
  const present = readFollowing(store, requireDirectory(profile)).sources;
  const { sources, ...adding } = request.applied ? withSource(present, request.applied) : { sources: present };
  const intent: Intent = { ...request, ...adding };
  const { applied } = intent;
  depthOf(context, profile, sources);

  // A new source drops nothing, so the others need not be asked what would take its place.
  const lookAt = (source: Source): Promise<Look> | Look =>
    intent.isNew && source !== applied ? { source, name: sourceName(context, source) } : reader.look(source);
  const looks = await pMap(sources, lookAt);
  const problems = looks.flatMap((look) =>
    applied && look.source !== applied ? [] : problemWith(profile, look, Boolean(applied)),
  );

  const occasion = applied ? 'apply' : reader.reach === 'profiles' ? 'launch' : 'sync';
  const isPlain = !request.prune && !request.settle && sameJson(sources, present);
  const stamps = looks.flatMap((look) => [
    look.stamp,
    ...(look.source === applied ? [applied.id, ...ownStamps(profile, look)] : []),
  ]);
  const [stamp, mark] = [isPlain ? stampFor(profile, sources, stamps) : undefined, seenMark(store, profile)];
  const noteIdle = (plan: SyncPlan): void => {
    if (seenMark(store, profile) !== mark) return;
    const [file, text] = [seenFile(store, profile), formatSeen(plan.seen([]))];
    if (readText(file, Infinity) !== text) writeFile(file, text);
    if (!stamp || plan.isOpen || problems.length > 0) return;
    const watched = occasion === 'launch' ? looks.map((look) => look.profile?.watched) : undefined;
    writeFile(...inStepNote(store, profile, occasion, { stamp, heldBack: plan.heldBack, watched }), undefined, {
      durable: false,
    });
  };
  const note = stamp ? readInStep(store, profile, occasion) : undefined;
  if (sources.length === 0 || (note && note.stamp === stamp))
    return { profile, sources, problems, heldBack: (sources.length > 0 && note?.heldBack) || [], noteIdle };

  const read = await pMap(looks, (look) => reader.layer(look, profile), { concurrency: 1 });
  for (const { layer, problems: faults } of read.filter(({ layer }) => !applied || layer.source === applied))
    problems.push(
      ...faults.map((fault) => ({ ...fault, message: `Part of ${layer.name} was passed over: ${fault.message}` })),
    );
  const layers = read.map(({ layer }) => layer);
  return { profile, sources, problems, heldBack: [], noteIdle, plan: (now) => planSync(context, now, layers, intent) };
}
