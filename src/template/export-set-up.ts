// A profile's settings, marketplaces, plugins and servers, as a template has them.
import path from 'node:path';
import { isPluginEntry } from '../claude/entries.js';
import { KNOWN_MARKETPLACES, SETTINGS, STATE, stateFile } from '../claude/layout.js';
import { hasAddress, headersOf, optionKeys, type MarketplaceState, type PluginState } from '../claude/plugin-state.js';
import { splitId } from '../claude/plugins.js';
import type { Server } from '../claude/servers.js';
import { canTravel, isDispensable, variableAt } from '../claude/settings-parts.js';
import { ofKind, type Contents, type Entry, type EntryName, type KindName } from '../contents/entry.js';
import { KINDS } from '../contents/kinds/index.js';
import { settingEntries, settingKind } from '../contents/kinds/setting.js';
import { withoutServerSecrets, type ServerSecret } from '../contents/secrets/servers.js';
import { MASK } from '../contents/secrets/text.js';
import { maskKnown } from '../contents/secrets/values.js';
import type { Profile } from '../profile/profile.js';
import { isDirectory, readText } from '../system/files.js';
import { mapValues, sorted, undotted, withValueAt } from '../system/json.js';
import { isWithin, withSlashes } from '../system/paths.js';
import { unique } from '../system/text.js';
import { withoutGitSecrets } from '../system/urls.js';
import type { Manifest } from './manifest.js';
import { settingPlace, Settled, type Found } from './suspects.js';

export interface Omissions {
  /** Secrets, sign-in settings and private files, by name. */
  leftOut: string[];
  cannotTravel: string[];
}

export interface ExportedSetUp {
  contents: Contents;
  /** The secrets in servers, with the variables that stand for them now. */
  serverSecrets: ServerSecret[];
  /** Secret variables of the settings, which the template lists in their place. */
  variables: string[];
}

function exportMarketplace(
  { dir }: Profile,
  { name, value }: Entry<MarketplaceState>,
  omissions: Omissions,
): MarketplaceState | undefined {
  const { source, sparsePaths, autoUpdate } = value;
  const inside =
    path.isAbsolute(source) && isDirectory(source) && isWithin(dir, source) && withSlashes(path.relative(dir, source));
  if (inside && !isPluginEntry(inside)) return { source: `./${inside}` };
  if (!hasAddress(value))
    return void omissions.cannotTravel.push(
      `the marketplace ${name}${path.isAbsolute(source) ? ', which is a local folder' : ''}`,
    );
  const address = withoutGitSecrets(source);
  if (address !== source || headersOf(value).length > 0)
    omissions.leftOut.push(`the credentials of the marketplace ${name}`);
  return { source: address, sparsePaths, autoUpdate };
}

export function exportSetUp(
  profile: Profile,
  present: Contents,
  settled: Settled,
  omissions: Omissions,
): ExportedSetUp {
  const exported: ExportedSetUp = { contents: [], serverSecrets: [], variables: [] };
  // A hook or a deny rule is never dropped unasked. A secret in one is a suspect.
  const isKept = (setting: Entry): boolean => {
    const keys = undotted(setting.name);
    if (
      !isDispensable(keys) ||
      settled.isAskedFor(settingPlace(setting.name)) ||
      settingKind.secrets!(setting).length === 0
    )
      return true;
    omissions.leftOut.push(settingPlace(setting.name));
    exported.variables.push(...(variableAt(keys)?.match(/^[A-Za-z_]\w*$/) ?? []));
    return false;
  };
  const exportedValue = (entry: Entry): unknown => {
    const { kind, name, value } = entry;
    if (kind === 'setting') return canTravel(undotted(name)) && isKept(entry) ? value : undefined;
    if (kind === 'server') return withoutServerSecrets(name, sorted(value as Server), exported.serverSecrets);
    if (kind === 'marketplace') return exportMarketplace(profile, entry as Entry<MarketplaceState>, omissions);
    const { version, enabled, options } = value as PluginState;
    if (!ofKind('marketplace', exported.contents).some((marketplace) => marketplace.name === splitId(name).marketplace))
      return void omissions.cannotTravel.push(`the plugin ${name}`);
    exported.contents.push(...settingEntries(withValueAt({}, optionKeys(name), options)).filter(isKept));
    return { version, enabled };
  };
  for (const entry of present) {
    const value = exportedValue(entry);
    if (value !== undefined) exported.contents.push({ ...entry, value });
  }
  return exported;
}

/** The file in which a person finds an entry. */
export function fileOfKind({ kind }: EntryName): string {
  return kind === 'server' ? STATE : kind === 'marketplace' ? KNOWN_MARKETPLACES : SETTINGS;
}

export function suspectsIn(profile: Profile, entry: Entry, known: string[]): Found[] {
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const [written, place] = [JSON.stringify(entry.value), fileOfKind(entry)];
  const secrets = [
    ...(KINDS[entry.kind].secrets?.(entry) ?? []),
    ...known.filter((secret) => written.includes(inJson(secret))),
  ];
  const text =
    secrets.length > 0 ? readText(place === STATE ? stateFile(profile) : path.join(profile.dir, place), Infinity)! : '';
  return unique(secrets).map((secret) => {
    const line = text.slice(0, Math.max(0, text.indexOf(inJson(secret)))).split('\n').length;
    const shown = JSON.stringify(maskKnown(KINDS[entry.kind].show(entry), [secret]));
    const at = shown.indexOf(MASK);
    return {
      path: place,
      line,
      secret,
      isEntry: true,
      preview: `${entry.name}: …${shown.slice(Math.max(0, at - 40), at + 12)}…`,
    };
  });
}

export function manifestParts(contents: Contents): Pick<Manifest, 'marketplaces' | 'plugins' | 'servers'> {
  const byName = <Value>(kind: KindName): Record<string, Value> =>
    Object.fromEntries(ofKind<Value>(kind, contents).map(({ name, value }) => [name, value]));
  return {
    marketplaces: mapValues(byName<MarketplaceState>('marketplace'), (value) =>
      (value.sparsePaths ?? value.autoUpdate !== undefined) ? value : value.source,
    ),
    plugins: mapValues(byName<PluginState>('plugin'), ({ version, enabled }) => ({
      version,
      enabled: enabled && undefined,
    })),
    servers: byName('server'),
  };
}
