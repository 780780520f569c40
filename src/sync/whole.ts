// A source, applied to a profile that is still being made, and so is either whole or not made.
import { beginCommand, type CommandOptions } from '../contents/command.js';
import { describeChange } from '../contents/shown.js';
import type { Source } from '../profile/following.js';
import { keptPath, makeOnce } from '../profile/kept.js';
import { type Profile, unmanaged } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import type { Template } from '../template/template.js';
import type { SyncRequest } from './prepare.js';
import type { Synced } from './report.js';
import { runSync } from './run.js';
import { Sources } from './sources.js';

export async function applyWhole(
  context: Context,
  profile: Profile,
  from: Template | Source,
  { runTasks, applied, withSecrets, isForgotten }: CommandOptions & SyncRequest = {},
): Promise<Synced> {
  const command = { ...beginCommand(context, 'create', { runTasks }), isRecorded: false };
  const [template, source] = 'manifest' in from ? [from, from.source] : [undefined, from];
  const request = { applied: applied ?? source, withSecrets, isForgotten };
  const [synced] = await runSync(command, new Sources(context, 'kept', template), [profile], request);
  const [first] = synced!.failed;
  if (first) throw failure(first.code, `Could not ${describeChange(first)}: ${first.message}`, 'No profile was made.');
  return synced!;
}

/** A locked template, applied once to a directory that is kept. Throwaway profiles are clones of it. */
export async function keptBuild(context: Context, template: Template): Promise<Profile> {
  const { manifest, lock, settings, files } = template;
  const dir = keptPath(context.store, 'builds', [
    context.store,
    context.home,
    manifest,
    lock,
    settings,
    files.map(({ name, value }) => [name, value]),
  ]);
  const build = unmanaged(template.name, dir, dir);
  await makeOnce(context.store, dir, () => applyWhole(context, build, template, { isForgotten: true }));
  return build;
}
