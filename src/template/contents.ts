// A template, read as contents, and how a profile differs from it. `diff` and `apply` both go by this.
import path from 'node:path';
import { withDependencies } from '../claude/plugin-contents.js';
import { optionKeys, type MarketplaceState, type PluginState } from '../claude/plugin-state.js';
import { projectInstalls, splitId } from '../claude/plugins.js';
import type { Server } from '../claude/servers.js';
import { canTravel, variableAt } from '../claude/settings-parts.js';
import type { Settings } from '../claude/settings.js';
import type { SignIn } from '../claude/sign-in.js';
import { diff } from '../contents/diff.js';
import { entriesOf, ofKind, type Change, type Contents, type Entry } from '../contents/entry.js';
import { fileKind, fileValue, type FileValue } from '../contents/kinds/file.js';
import { settingEntries, splitOffSignIn } from '../contents/kinds/setting.js';
import { belongsToInstall, portableView, readFiles, readSetUp } from '../contents/read.js';
import { withoutServerSecrets } from '../contents/secrets/servers.js';
import { intoProfile, type Translator } from '../contents/translate.js';
import { isThirdParty } from '../contents/tree.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { mapValues, pick, undotted, valueAt, type JsonObject } from '../system/json.js';
import type { LockedPlugin } from './lock.js';
import type { Manifest } from './manifest.js';
import type { Template } from './template.js';
import { covers, isNeverExported, isPrivateName, isStoredSessionFile } from './travel.js';

export function templateFiles({ files }: Template, translate?: Translator): Contents {
  return files.map(({ name, value }) => {
    const bytes = (borrow?: boolean): Buffer => translate!.file(name, value.bytes!(borrow));
    const translated = (): FileValue => Object.assign(fileValue(value.mode, bytes), { stamp: value.stamp });
    return { kind: 'file', name, value: translate && !isThirdParty(name) ? translated() : value };
  });
}

/** All but the files. `settings` are the template's, without a sign-in, and `dir` is where its files are to be. */
export function templateSetUp(
  { manifest, lock }: Pick<Template, 'manifest' | 'lock'>,
  settings: Settings,
  dir: string,
  translate?: Translator,
): Contents {
  const pin = ({ commit, version }: LockedPlugin = {}): Partial<PluginState> =>
    commit ? { commit, isPinned: true, ...(version && { version }) } : {};
  const marketplaces = mapValues(manifest.marketplaces, (listed, name): MarketplaceState => {
    const { source, ...options } = typeof listed === 'string' ? { source: listed } : listed;
    return {
      source: source.startsWith('./') ? path.join(dir, source) : source,
      ...options,
      ...pin(lock?.marketplaces[name]),
    };
  });
  const dependencies = mapValues(
    pick(lock?.plugins ?? {}, (id) => !(id in manifest.plugins)),
    () => ({}),
  );
  const plugins = mapValues<Manifest['plugins'][string], PluginState>(
    { ...manifest.plugins, ...dependencies },
    ({ version, enabled = true }, id): PluginState => {
      return {
        version,
        enabled,
        options: valueAt(settings, optionKeys(id)) as JsonObject | undefined,
        ...pin(lock?.plugins[id]),
      };
    },
  );
  const installs = [
    ...entriesOf('marketplace', Object.entries(marketplaces)),
    ...entriesOf('plugin', Object.entries(plugins)),
    ...entriesOf(
      'server',
      Object.entries(mapValues(manifest.servers, (server) => translate?.server(server) ?? server)),
    ),
  ];
  const isTaken = belongsToInstall(ofKind('plugin', installs));
  return [...settingEntries(settings).filter((entry) => !isTaken(entry)), ...installs];
}

/** What a profile may have without differing from a template that lacks it: no template could have it, or this one needs it. */
function isBeyond({ manifest }: Template, { dir }: Profile): (entry: Entry) => boolean {
  const needed = new Set(withDependencies(dir, Object.keys(manifest.plugins)));
  const marketplaces = [...needed].map((id) => splitId(id).marketplace);
  return ({ kind, name, value }) => {
    if (kind === 'setting')
      return !canTravel(undotted(name)) || manifest.variables.includes(variableAt(undotted(name)) ?? '');
    if (kind === 'file') return isStoredSessionFile(name, value as FileValue);
    return kind === 'plugin'
      ? needed.has(name)
      : kind === 'marketplace' && (marketplaces.includes(name) || projectInstalls(dir, name).length > 0);
  };
}

/** A template as it would be in a profile. */
export function templateIn(
  context: Context,
  profile: Profile,
  template: Template,
): { contents: Contents; signIn: SignIn } {
  const translate = intoProfile(context.home, profile.dir);
  const { rest, signIn } = splitOffSignIn(profile, translate.settings(template.settings));
  return {
    contents: [...templateFiles(template, translate), ...templateSetUp(template, rest, profile.dir, translate)],
    signIn,
  };
}

export interface Comparison {
  /** What would make the profile match. */
  changes: Change[];
  /** What the template brings to the sign-in. */
  signIn: SignIn;
}

/** Of the profile's files, those that the template has are looked at, and those that `extraFiles` selects. */
export function compareWithTemplate(
  context: Context,
  profile: Profile,
  template: Template,
  extraFiles: (entry: string) => boolean,
): Comparison {
  const { contents: wanted, signIn } = templateIn(context, profile, template);
  const own = fileKind.read(
    context,
    profile,
    template.files.map(({ name }) => name),
  );
  const listed = new Set(own.map(({ name }) => name));
  const isApart = (entry: string): boolean =>
    listed.has(entry) ||
    !extraFiles(entry) ||
    isNeverExported(entry) ||
    isPrivateName(entry) ||
    covers(template.manifest.export.exclude, entry);
  const present = [...own, ...readFiles(context, profile, isApart), ...readSetUp(context, profile)];

  const [view, mayStay] = [portableView(context.home, [profile.dir]), isBeyond(template, profile)];
  const changes = diff(present, wanted, view).filter(({ kind, name, before, after }) => {
    if (before === undefined) return true;
    if (after === undefined) return !mayStay({ kind, name, value: before });
    // A server that has its secret written out is in line with its own export.
    return (
      kind !== 'server' ||
      diff(
        [{ kind, name, value: withoutServerSecrets(name, before as Server, []) }],
        [{ kind, name, value: after }],
        view,
      ).length > 0
    );
  });
  return { changes, signIn };
}
