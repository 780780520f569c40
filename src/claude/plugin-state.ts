// All that a config directory's files say about one plugin or marketplace. Writing that back needs no network.
import path from 'node:path';
import { isDirectory, peekJson, stat } from '../system/files.js';
import { headCommit } from '../system/git.js';
import { asArray, asObject, asString, canonical, type JsonObject, pick, valueAt, withValueAt } from '../system/json.js';
import { fingerprint } from '../system/text.js';
import { withoutUrlSecrets } from '../system/urls.js';
import { removeTree } from '../system/write.js';
import { editJson, editSecretStore } from './edit.js';
import { CREDENTIALS, INSTALLED_PLUGINS, KNOWN_MARKETPLACES, PLUGIN_CACHE, SETTINGS } from './layout.js';
import { catalogue } from './plugin-contents.js';
import {
  isLocal,
  mapRegistryPaths,
  type Marketplace,
  readMarketplaces,
  readRegistry,
  registeredEntry,
  sourceText,
  userInstalls,
} from './plugins.js';
import { RETIRED_MARK } from './sessions.js';
import { readSettings } from './settings-file.js';

interface Wanted {
  commit?: string;
  /** No other commit will do. */
  isPinned?: boolean;
  /** The folder to copy its files from, instead of having Claude fetch them. */
  copyOf?: string;
}

export interface PluginState extends Wanted {
  version?: string;
  enabled: boolean;
  options?: JsonObject;
  /** Its folder is gone. */
  isMissing?: boolean;
  /** Absent for a plugin that is only wanted. */
  installed?: { row: JsonObject; switch?: unknown; secrets?: unknown };
}

export interface MarketplaceState extends Wanted {
  /** As `marketplace add` takes it. */
  source: string;
  sparsePaths?: string[];
  autoUpdate?: boolean;
  /** Absent for a marketplace that is only wanted. */
  installed?: { row: JsonObject; declared?: unknown; revision?: string };
}

export const switchKeys = (id: string): string[] => ['enabledPlugins', id];
export const optionKeys = (id: string): string[] => ['pluginConfigs', id];
export const marketplaceKeys = (name: string): string[] => ['extraKnownMarketplaces', name];
const secretKeys = (id: string): string[] => ['pluginSecrets', id];

export const PLUGIN_FILES = [SETTINGS, INSTALLED_PLUGINS, PLUGIN_CACHE];
export const MARKETPLACE_FILES = [SETTINGS, KNOWN_MARKETPLACES, 'plugins/marketplaces'];

export function pluginStates(dir: string): [id: string, state: PluginState][] {
  const [settings, secretStore] = [readSettings(dir), peekJson(path.join(dir, CREDENTIALS))];
  return userInstalls(dir).map(({ id, version, path: folder, row }) => {
    const installed = { row, switch: valueAt(settings, switchKeys(id)), secrets: valueAt(secretStore, secretKeys(id)) };
    const options = valueAt(settings, optionKeys(id)) as JsonObject | undefined;
    const isMissing = !isDirectory(folder) || undefined;
    return [id, { version, enabled: Boolean(installed.switch), options, isMissing, installed }];
  });
}

function revisionOf(marketplace: Marketplace): string | undefined {
  if (isLocal(marketplace)) return undefined;
  return headCommit(marketplace.location) ?? fingerprint(Buffer.from(canonical(catalogue(marketplace))));
}

export function marketplaceStates(dir: string): [name: string, state: MarketplaceState][] {
  const settings = readSettings(dir);
  return readMarketplaces(dir).map((marketplace) => {
    const { name, source, row } = marketplace;
    const declared = valueAt(settings, marketplaceKeys(name));
    const state = {
      source: sourceText(marketplace),
      sparsePaths: source.sparsePaths as string[] | undefined,
      autoUpdate: (asObject(declared).autoUpdate ?? row.autoUpdate) as boolean | undefined,
    };
    return [name, { ...state, installed: { row, declared, revision: revisionOf(marketplace) } }];
  });
}

type State = PluginState | MarketplaceState | undefined;

export const locationOf = (state: State): string | undefined =>
  asString(state?.installed?.row.installPath ?? state?.installed?.row.installLocation);

export function commitOf(state: State): string | undefined {
  const { row, revision } = (state as MarketplaceState | undefined)?.installed ?? {};
  return state?.commit ?? revision ?? asString(row?.gitCommitSha);
}

/** Commits count against a pin, and between two states of one install. */
export function sameCommit(a: NonNullable<State>, b: NonNullable<State>): boolean {
  const counts = a.isPinned ?? b.isPinned ?? (a.installed && b.installed);
  return !counts || (commitOf(a) ?? commitOf(b)) === (commitOf(b) ?? commitOf(a));
}

export function isFresher(a: MarketplaceState, b: MarketplaceState): boolean {
  return commitOf(a) !== commitOf(b) && String(a.installed?.row.lastUpdated) > String(b.installed?.row.lastUpdated);
}

export function hasFiles(state: State): boolean {
  return stat(locationOf(state) ?? '') !== undefined;
}

/** The entry of a config directory that holds its files, unless they lie elsewhere. */
export function folderOf(state: State): string | undefined {
  return registeredEntry(locationOf(state) ?? '');
}

/** The same with its files in `dir`, which may have moved since. */
export function placedIn<One extends PluginState | MarketplaceState>(dir: string, state: One): One {
  const move = (file: string): string => (registeredEntry(file) ? path.join(dir, registeredEntry(file)!) : file);
  return { ...state, installed: { ...state.installed, row: mapRegistryPaths(state.installed?.row, move) } };
}

export function isOnlyDependency({ installed }: PluginState): boolean {
  return installed?.row.auto === true;
}

function editRegistry(dir: string, name: string, edit: (registry: JsonObject) => JsonObject): Promise<void> {
  return editJson(path.join(dir, name), () => readRegistry(dir, name) ?? {}, edit);
}

export function putInstall(dir: string, id: string, { row }: NonNullable<PluginState['installed']>): Promise<void> {
  // Claude would delete a version that is marked as replaced.
  removeTree(path.join(String(row.installPath), RETIRED_MARK));
  return editRegistry(dir, INSTALLED_PLUGINS, (registry) => {
    const others = asArray(valueAt(registry, ['plugins', id])).filter((other) => asObject(other).scope !== 'user');
    return withValueAt({ version: 2, ...registry }, ['plugins', id], [row, ...others]);
  });
}

export function forgetInstall(dir: string, id: string, state: PluginState): Promise<void> {
  if (folderOf(state)) removeTree(path.join(dir, folderOf(state)!));
  return editRegistry(dir, INSTALLED_PLUGINS, (registry) => ({
    ...registry,
    plugins: pick(asObject(registry.plugins), (other) => other !== id),
  }));
}

export function putPluginSecrets(dir: string, id: string, secrets: unknown): Promise<void> {
  return editSecretStore(dir, (store) => withValueAt(store, secretKeys(id), valueAt(store, secretKeys(id)) ?? secrets));
}

export function putMarketplaceRow(dir: string, name: string, row: JsonObject | undefined): Promise<void> {
  return editRegistry(dir, KNOWN_MARKETPLACES, (registry) => withValueAt(registry, [name], row));
}

/** Claude stores a source in its own spelling. */
export function sourceKey(source: string): string {
  return withoutUrlSecrets(source)
    .replace(/^(https:\/\/|git@)github\.com[/:]/, '')
    .replace(/(\.git)?\/?(?=#|$)/, '')
    .replace(/^([\w.-]+\/[\w.-]+)@/, '$1#')
    .toLowerCase();
}

/** Whether a template can name its source. */
export function hasAddress({ installed }: MarketplaceState): boolean {
  const { source, path: inner } = asObject(installed?.row.source);
  return ['github', 'git', 'url'].includes(String(source)) && !inner;
}

export function headersOf({ installed }: MarketplaceState): string[] {
  return Object.values(asObject(asObject(installed?.row.source).headers)).map(String);
}
