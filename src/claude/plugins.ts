// The two plugin registries.
import path from 'node:path';
import { failure } from '../system/failure.js';
import { readText, stat } from '../system/files.js';
import { asArray, asObject, asString, isObject, type JsonObject, mapValues, parseShallow } from '../system/json.js';
import { withSlashes } from '../system/paths.js';
import { shellWord } from '../system/text.js';
import { INSTALLED_PLUGINS, KNOWN_MARKETPLACES } from './layout.js';
import type { Settings } from './settings.js';

export interface Install {
  /** `name@marketplace` */
  id: string;
  /** `user`, or the scope of one project. */
  scope: string;
  projectPath?: string;
  version?: string;
  path: string;
  /** As the registry has it. */
  row: JsonObject;
}

export interface Marketplace {
  name: string;
  source: JsonObject;
  location: string;
  row: JsonObject;
}

export const REGISTRIES = [INSTALLED_PLUGINS, KNOWN_MARKETPLACES];

function damaged(file: string): Error {
  return failure('damaged_registry', `${file} is damaged.`, 'Mend it, or delete it and install the plugins again.');
}

export function readRegistry(dir: string, registry: string): JsonObject | undefined {
  const file = path.join(dir, registry);
  const text = readText(file);
  const value = parseShallow(text, file);
  if (text === undefined || isObject(value)) return value as JsonObject | undefined;
  throw damaged(file);
}

/** Installs of every scope. */
export function readInstalls(dir: string): Install[] {
  const { plugins } = readRegistry(dir, INSTALLED_PLUGINS) ?? { plugins: {} };
  const file = path.join(dir, INSTALLED_PLUGINS);
  if (!isObject(plugins)) throw damaged(file);
  // The registry's first version had one install for each plugin, rather than a list.
  return Object.entries(plugins).flatMap(([id, installs]) =>
    asArray([installs].flat()).map((install) => {
      const { scope, projectPath, version, installPath } = asObject(install);
      if (typeof installPath !== 'string') throw damaged(file);
      const place = { scope: asString(scope) ?? 'user', projectPath: asString(projectPath) };
      return { id, ...place, version: asString(version), path: installPath, row: asObject(install) };
    }),
  );
}

export function userInstalls(dir: string): Install[] {
  return readInstalls(dir).filter(({ scope }) => scope === 'user');
}

/** A marketplace's plugins that single projects have installed, of the projects that are still there. */
export function projectInstalls(dir: string, marketplace: string): Install[] {
  return readInstalls(dir).filter(
    ({ id, scope, projectPath }) =>
      scope !== 'user' && splitId(id).marketplace === marketplace && stat(projectPath ?? ''),
  );
}

export function uninstallLine({ id, scope }: Install): string {
  return `claude plugin uninstall --scope ${shellWord(scope)} ${shellWord(id)}`;
}

export function readMarketplaces(dir: string): Marketplace[] {
  return Object.entries(readRegistry(dir, KNOWN_MARKETPLACES) ?? {}).map(([name, entry]) => {
    const { source, installLocation } = asObject(entry);
    return { name, source: asObject(source), location: asString(installLocation) ?? '', row: asObject(entry) };
  });
}

/** A marketplace in a folder or a file, which Claude reads in place. */
export function isLocal({ source }: Marketplace): boolean {
  return source.source === 'directory' || source.source === 'file';
}

/** What `marketplace add` takes to add the same marketplace. */
export function sourceText({ source }: Marketplace): string {
  const address = asString(source.repo) ?? asString(source.url) ?? asString(source.path) ?? '';
  return asString(source.ref) ? `${address}#${String(source.ref)}` : address;
}

export function splitId(id: string): { name: string; marketplace?: string } {
  const at = id.lastIndexOf('@');
  return at > 0 ? { name: id.slice(0, at), marketplace: id.slice(at + 1) } : { name: id };
}

/** The ids that `wanted` means: itself, or with no marketplace every plugin of that name. */
export function matchingIds(wanted: string, ids: string[]): string[] {
  return ids.filter((id) => id === wanted || splitId(id).name === wanted);
}

export function enabledIds(settings: Settings): string[] {
  return Object.entries(asObject(settings.enabledPlugins)).flatMap(([id, enabled]) => (enabled ? [id] : []));
}

/** Claude provides these itself, so no registry lists them. */
export function needsInstall(id: string): boolean {
  return !['builtin', 'skills-dir', 'synced', 'inline'].includes(splitId(id).marketplace ?? '');
}

export function registeredEntry(registered: string): string | undefined {
  return /.*\/(plugins\/(?:cache|marketplaces)\/.+)$/.exec(withSlashes(registered))?.[1];
}

/** The entry of `dir` that a registry's path stands for, even if the path leads to the directory that `dir` was copied from. */
export function ownEntry(dir: string, registered: string): string | undefined {
  const entry = registeredEntry(registered);
  return entry && stat(path.join(dir, entry)) ? entry : undefined;
}

/** A registry, or the marketplaces in settings, with each path passed through `move`. */
export function mapRegistryPaths(value: unknown, move: (file: string) => string): unknown {
  if (Array.isArray(value)) return value.map((item) => mapRegistryPaths(item, move));
  if (!isObject(value)) return value;
  return mapValues(value, (item, key) =>
    typeof item === 'string' && ['installPath', 'installLocation', 'path'].includes(key)
      ? move(item)
      : mapRegistryPaths(item, move),
  );
}
