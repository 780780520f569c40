// Brings a profile in line with a template. The plan comes from what is there now, so running it again finishes the job.
import path from 'node:path';
import { AUTHORED, SETTINGS } from '../claude/layout.js';
import type { MarketplaceState, PluginState } from '../claude/plugin-state.js';
import { userInstalls } from '../claude/plugins.js';
import { variablesIn } from '../claude/servers.js';
import { settingsEnv } from '../claude/settings.js';
import { readSettings } from '../claude/settings-file.js';
import { diff, isSame } from '../contents/diff.js';
import { type Change, type EntryName, keyOf } from '../contents/entry.js';
import { fileKind, refuseLeaving } from '../contents/kinds/file.js';
import { withChanges } from '../contents/kinds/setting.js';
import { settingsChanges } from '../contents/read.js';
import { inOrder } from '../contents/steps.js';
import { entryPrefixes } from '../contents/tree.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { linkStat, listNames } from '../system/files.js';
import { merge } from '../system/json.js';
import { realPath } from '../system/paths.js';
import { unique } from '../system/text.js';
import { compareWithTemplate } from './contents.js';
import type { Template } from './template.js';

/** What the user has added to an entry stays, unless it is pruned. A version can't be asked for. */
function keepingOwn(change: Change, prune: boolean): Change {
  if (change.kind === 'marketplace' && !prune) {
    const { sparsePaths, autoUpdate } = (change.before ?? {}) as MarketplaceState;
    return { ...change, after: { sparsePaths, autoUpdate, ...(change.after as MarketplaceState) } };
  }
  if (change.kind !== 'plugin' || !change.after) return change;
  const { before, after } = change as Change<PluginState>;
  const options = prune || !before?.options ? after!.options : merge(before.options, after!.options ?? {});
  return { ...change, after: { ...after, version: undefined, options } };
}

/** The part that an entry lies in, if the profile shares it from another. */
export function sharedPartOf({ record }: Profile, { kind, name }: EntryName): string | undefined {
  const part = kind === 'file' && record?.shares && name.split('/', 1)[0]!;
  return part && part !== 'login' && Object.hasOwn(record.shares!, part) ? part : undefined;
}

/** The files that stand where a new one needs a folder, or in a folder where it needs to be. */
export function filesInTheWay(context: Context, profile: Profile, added: string[]): Change[] {
  const below = (entry: string): string[] => {
    const stats = linkStat(path.join(profile.dir, entry));
    if (stats?.isDirectory())
      return listNames(path.join(profile.dir, entry)).flatMap((name) => below(`${entry}/${name}`));
    if (!stats || stats.isFile()) return [entry];
    throw failure(
      'in_the_way',
      `The source has a file in place of ${path.join(profile.dir, entry)}, or of its folder.`,
      'Move that away, and try again.',
    );
  };
  const names = unique(added.flatMap((entry) => [...entryPrefixes(entry).slice(0, -1), ...below(entry)]));
  return diff(fileKind.read(context, profile, names), []);
}

export function planApply(context: Context, profile: Profile, template: Template, prune = false): Change[] {
  const folders = new Set([...AUTHORED, ...template.files.map(({ name }) => entryPrefixes(name)[0]!)]);
  const { changes: all, signIn } = compareWithTemplate(
    context,
    profile,
    template,
    (entry) => prune && folders.has(entry.split('/')[0]!),
  );
  const root = realPath(profile.dir);
  const isPruned = ({ kind, name }: Change): boolean =>
    prune && (kind !== 'file' || realPath(path.join(root, name)) === path.join(root, name));
  const changes = all
    .filter((change) => (change.after !== undefined || isPruned(change)) && !sharedPartOf(profile, change))
    .map((change) => keepingOwn(change, prune));

  const added = changes.flatMap(({ kind, name, before }) => (kind === 'file' && !before ? [name] : []));
  const removed = new Set(changes.map(keyOf));
  const inSettings = settingsChanges(profile, (settings) =>
    merge(
      withChanges(
        settings,
        changes.filter(({ kind }) => kind === 'setting'),
      ),
      signIn,
    ),
  );
  for (const entry of [...added, ...(inSettings.length > 0 ? [SETTINGS] : [])]) refuseLeaving(profile, entry);
  return inOrder([
    ...filesInTheWay(context, profile, added).filter((change) => !removed.has(keyOf(change))),
    ...changes.filter(
      ({ kind, before, after }) => kind === 'file' || (kind !== 'setting' && !isSame(kind, before, after)),
    ),
    ...inSettings,
  ]);
}

/** Variables that are not set, and plugins at another version. */
export function remarks({ env }: Context, { dir }: Profile, { manifest, lock }: Template): string[] {
  const given = { ...env, ...settingsEnv(readSettings(dir)) };
  const unset = unique([...manifest.variables, ...variablesIn(manifest.servers)]).filter((name) => !given[name]);
  const otherVersions = userInstalls(dir).flatMap(({ id, version }) => {
    const expected = lock?.plugins[id]?.commit ? undefined : manifest.plugins[id]?.version;
    return expected && expected !== version ? [`${id} is at ${version}, and the template has ${expected}.`] : [];
  });
  return [...(unset.length > 0 ? [`Set before a launch: ${unset.join(', ')}`] : []), ...otherVersions];
}
