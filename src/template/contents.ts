// A template, read as contents, and how a profile differs from it. `diff` and `apply` both go by this.
import path from 'node:path';
import { availablePlugins } from '../claude/plugin-contents.js';
import { type MarketplaceState, optionKeys, type PluginState } from '../claude/plugin-state.js';
import { projectInstalls, splitId } from '../claude/plugins.js';
import type { Server } from '../claude/servers.js';
import type { Settings } from '../claude/settings.js';
import { readSettings } from '../claude/settings-file.js';
import { canTravel, variableAt } from '../claude/settings-parts.js';
import { besideSignIn, keeping, namesIn, type SignIn } from '../claude/sign-in.js';
import { diff } from '../contents/diff.js';
import { type Change, type Contents, entriesOf, type Entry, ofKind } from '../contents/entry.js';
import { fileKind, fileValue, type FileValue } from '../contents/kinds/file.js';
import { settingEntries, signInPart } from '../contents/kinds/setting.js';
import { belongsToInstall, portableView, readFiles, readSetUp } from '../contents/read.js';
import { withoutServerSecrets } from '../contents/secrets/servers.js';
import { intoProfile, type Translator } from '../contents/translate.js';
import { isThirdParty } from '../contents/tree.js';
import type { Profile } from '../profile/profile.js';
import { signInAt } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';
import { type JsonObject, mapValues, merge, undotted, valueAt } from '../system/json.js';
import type { Manifest } from './manifest.js';
import type { Template } from './template.js';
import { covers, isNeverExported, isPrivateName, isStoredSessionFile } from './travel.js';

export function templateFiles({ files }: Template, translate?: Translator): Contents {
  return files.map(({ name, value }) => {
    const bytes = (borrow?: boolean): Buffer => translate!.file(name, value.bytes!(borrow));
    return { kind: 'file', name, value: translate && !isThirdParty(name) ? fileValue(value.mode, bytes) : value };
  });
}

/** All but the files. `settings` are the template's, without a sign-in, and `dir` is where its files are to be. */
export function templateSetUp(manifest: Manifest, settings: Settings, dir: string, translate?: Translator): Contents {
  const marketplaces = mapValues(manifest.marketplaces, (listed): MarketplaceState => {
    const { source, ...options } = typeof listed === 'string' ? { source: listed } : listed;
    return { source: source.startsWith('./') ? path.join(dir, source) : source, ...options };
  });
  const plugins = mapValues(manifest.plugins, ({ version, enabled = true }, id): PluginState => {
    return { version, enabled, options: valueAt(settings, optionKeys(id)) as JsonObject | undefined };
  });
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
  const available = availablePlugins(dir);
  const needed = new Set(Object.keys(manifest.plugins));
  for (const id of needed)
    available.find((plugin) => plugin.id === id)?.dependencies.forEach((other) => needed.add(other));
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

export interface Comparison {
  /** What would make the profile match. */
  changes: Change[];
  /** What the template brings to the sign-in. */
  signIn: SignIn;
}

/** Without `extraFiles`, only the files that the template has are looked at. */
export function compareWithTemplate(
  context: Context,
  profile: Profile,
  template: Template,
  extraFiles: (entry: string) => boolean,
): Comparison {
  const translate = intoProfile(context.home, profile.dir);
  const settings = besideSignIn(translate.settings(template.settings), signInAt(profile));
  const names = namesIn(signInPart(profile, merge(readSettings(profile.dir), settings)));
  const rest = keeping(settings, (name) => !names.includes(name));
  const wanted = [
    ...templateFiles(template, translate),
    ...templateSetUp(template.manifest, rest, profile.dir, translate),
  ];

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
  return { changes, signIn: keeping(settings, (name) => names.includes(name)) };
}
