import { changeOrFail } from '../contents/change.js';
import { beginCommand, type Command, type CommandOptions } from '../contents/command.js';
import { followingChanges } from '../contents/kinds/sync.js';
import {
  lastNameOf,
  readFollowing,
  sourceName,
  sourceNames,
  sourceProfile,
  type Following,
  type Source,
} from '../profile/following.js';
import { ALL, sameName } from '../profile/name.js';
import { defaultProfile, isList, type Profile } from '../profile/profile.js';
import { selectProfiles } from '../profile/selection.js';
import { sourceIdentity } from '../sync/layer.js';
import type { Synced } from '../sync/report.js';
import { runSync, type SyncRunOptions } from '../sync/run.js';
import { Sources } from '../sync/sources.js';
import { sourcesMeant } from '../sync/typed-source.js';
import type { Context } from '../system/context.js';
import { failure, unlessFailing } from '../system/failure.js';
import { didYouMean } from '../system/suggest.js';
import { unique } from '../system/text.js';
import { withoutUrlSecrets } from '../system/urls.js';

export interface SyncOptions
  extends CommandOptions, Pick<SyncRunOptions, 'dryRun' | 'settle' | 'withSecrets' | 'consent'> {}

export function syncProfiles(
  context: Context,
  names: string | undefined,
  options: SyncOptions = {},
): Promise<Synced[]> {
  const command = beginCommand(context, `sync${options.settle ? ` --${options.settle.side}` : ''}`, options);
  return runSync(command, new Sources(context, 'fetch'), selectProfiles(context, names), {
    ...options,
    isEachAlone: isList(names ?? ''),
  });
}

/** Whether `default` follows something, and so might have been meant. */
export function isLeftOutOfAll(context: Context, names = ''): boolean {
  const sources = sameName(names, ALL) && unlessFailing(() => sourceNames(context, defaultProfile(context)));
  return Boolean(sources && sources.length > 0);
}

export interface Follows {
  profile: string;
  sources: string[];
  auto: boolean;
}

async function changeFollowing(
  command: Command,
  profiles: Profile[],
  edit: (profile: Profile, sources: Source[]) => Partial<Following>,
): Promise<Follows[]> {
  const { context } = command;
  await changeOrFail(command, profiles, (profile) =>
    followingChanges(context, profile, edit(profile, readFollowing(context.store, profile).sources)),
  );
  return profiles.map((profile) => ({
    profile: profile.name,
    sources: sourceNames(context, profile),
    auto: Boolean(readFollowing(context.store, profile).auto),
  }));
}

/** What came from the source stays, as the profile's own. */
export async function forgetSource(context: Context, names: string | undefined, typed: string): Promise<Follows[]> {
  const profiles = selectProfiles(context, names);
  const candidates = sourcesMeant(context, typed).map(sourceIdentity);
  const isNamed = (source: Source): boolean => sameName(sourceName(context, source), typed) || source.id === typed;
  const wasNamed = (source: Source): boolean =>
    source.type === 'profile' && !sourceProfile(context, source) && sameName(lastNameOf(context, source.id), typed);
  const isMeant = (source: Source): boolean =>
    isNamed(source) || wasNamed(source) || candidates.includes(sourceIdentity(source));
  const followed = profiles.flatMap((profile) => readFollowing(context.store, profile).sources);
  if (candidates.length === 0 && !followed.some(isMeant)) {
    const known = unique(followed.map((source) => sourceName(context, source)));
    throw failure(
      'unknown_source',
      `There is no source ${typed}.${didYouMean(typed, known)}`,
      `The sources are: ${known.join(', ') || 'none'}`,
    );
  }
  const command = beginCommand(context, `sync --forget ${withoutUrlSecrets(typed)}`);
  return changeFollowing(command, profiles, (_profile, sources) => ({
    sources: sources.filter((source) => !isMeant(source)),
  }));
}

export function setAutoSync(context: Context, names: string | undefined, auto: boolean): Promise<Follows[]> {
  return changeFollowing(
    beginCommand(context, `sync --${auto ? '' : 'no-'}auto`),
    selectProfiles(context, names),
    ({ name }, sources) => {
      if (!auto || isList(names ?? '') || sources.some(({ type }) => type === 'profile')) return { auto };
      throw failure(
        'no_source',
        `${name} follows no profile, and a launch syncs only from profiles.`,
        `To follow one: ccp apply ${name} PROFILE`,
      );
    },
  );
}
