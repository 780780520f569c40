import pMap from 'p-map';
import { beginCommand, type CommandOptions } from '../contents/command.js';
import { CONTENT_KINDS } from '../contents/entry.js';
import { newRecord } from '../profile/changes.js';
import { asSource, readFollowing, type Source } from '../profile/following.js';
import { ALL, checkNewName, sameName } from '../profile/name.js';
import { findProfile, fromRecord, isList, requireProfiles, type Profile } from '../profile/profile.js';
import { withScratch } from '../profile/scratch.js';
import { sourceIdentity } from '../sync/layer.js';
import type { Synced } from '../sync/report.js';
import { runSync, type SyncRunOptions } from '../sync/run.js';
import { Sources } from '../sync/sources.js';
import { parseKinds, requireSource } from '../sync/typed-source.js';
import { applyWhole } from '../sync/whole.js';
import type { Context } from '../system/context.js';
import type { Problem } from '../system/failure.js';
import { commaList, unique } from '../system/text.js';
import { withoutUrlSecrets } from '../system/urls.js';
import { remarks } from '../template/apply.js';
import { openTemplate, type Template } from '../template/template.js';
import { createProfile } from './create.js';
import { problemsOf } from './report.js';

export interface ApplyOptions extends CommandOptions, Pick<SyncRunOptions, 'dryRun' | 'prune' | 'withSecrets'> {
  /** Kinds of entry, as in `settings,plugins`. */
  only?: string[];
  /** Make the profiles that do not exist. */
  create?: boolean;
  /** Called if there is something to do. Throws unless the user agrees. A profile has no template. */
  consent?: (planned: Synced[], template?: Template) => Promise<void>;
}

export interface ApplyOutcome extends Synced {
  /** Variables that are not set, and plugins at another version. */
  notes: string[];
  created?: boolean;
}

/** An earlier `--only` still holds, which would be a surprise if it went unsaid. */
function narrowing({ store }: Context, profile: Profile, applied: Source): string[] {
  const { only } =
    readFollowing(store, profile).sources.find((source) => sourceIdentity(source) === sourceIdentity(applied)) ?? {};
  const plural = (kinds: readonly string[]): string => kinds.map((kind) => `${kind}s`).join();
  return only && !applied.only
    ? [`${profile.name} takes only ${plural(only)} from it. For all, add: --only ${plural(CONTENT_KINDS)}`]
    : [];
}

/** What a new profile would get. It is planned in a directory that is nobody's. */
function previewNew(context: Context, reader: Sources, name: string, options: SyncRunOptions): Promise<Synced> {
  return withScratch(context.store, async (dir) => {
    const blank = fromRecord({ ...newRecord(context.store, checkNewName(name, context.platform)), dir });
    return (await runSync(beginCommand(context, 'apply'), reader, [blank], { ...options, dryRun: true }))[0]!;
  });
}

export async function applySource(
  context: Context,
  names: string,
  typed: string,
  options: ApplyOptions = {},
): Promise<ApplyOutcome[]> {
  const { prune, dryRun, withSecrets } = options;
  const missing = options.create
    ? unique(commaList(names)).filter((name) => !sameName(name, ALL) && !findProfile(context, name))
    : [];
  const existing = commaList(names).filter((name) => !missing.includes(name));
  const named = missing.length > 0 && existing.length === 0 ? [] : requireProfiles(context, existing.join());
  const applied = { ...requireSource(context, typed, named), only: parseKinds(options.only ?? []) };
  // `all` means all the others.
  const profiles = named.filter((profile) => !isList(names) || asSource(profile).id !== applied.id);
  const template = applied.type === 'profile' ? undefined : await openTemplate(context, applied);
  const reader = new Sources(context, 'kept', template);

  const command = beginCommand(context, `apply ${withoutUrlSecrets(typed)}${prune ? ' --prune' : ''}`, options);
  const how: SyncRunOptions = { applied, prune, withSecrets, isEachAlone: isList(names) };
  const ask = async (planned: Synced[]): Promise<void> => options.consent?.(planned, template);
  const withNotes = (outcome: Synced): ApplyOutcome => {
    const profile = !outcome.refusal ? findProfile(context, outcome.profile) : undefined;
    return {
      ...outcome,
      notes: profile
        ? [...(template ? remarks(context, profile, template) : []), ...narrowing(context, profile, applied)]
        : [],
      created: missing.includes(outcome.profile) || undefined,
    };
  };
  if (missing.length === 0)
    return (await runSync(command, reader, profiles, { ...how, dryRun, consent: ask })).map(withNotes);

  const planned = [
    ...(await runSync(command, new Sources(context, 'kept', template), profiles, { ...how, dryRun: true })),
    ...(await pMap(missing, (name) => previewNew(context, reader, name, { ...how, isEachAlone: false }), {
      concurrency: 1,
    })),
  ];
  if (dryRun) return planned.map(withNotes);
  await ask(planned);
  const made: Synced[] = [];
  for (const name of missing)
    await createProfile(context, name, {
      fill: async (profile) =>
        void made.push(await applyWhole(context, profile, template ?? applied, { ...options, applied })),
    });
  return [...(await runSync(command, reader, profiles, how)), ...made].map(withNotes);
}

export type ApplyReport = Omit<ApplyOutcome, 'refusal' | 'problems'> & { errors: Problem[] };

export function applyReport({ refusal, problems, ...outcome }: ApplyOutcome): ApplyReport {
  return { ...outcome, errors: [...problemsOf({ refusal, failed: outcome.failed }), ...problems] };
}
