// What a plugin brings, read from its files so that nothing has to start.
import path from 'node:path';
import type { Context } from '../system/context.js';
import { listNames, listPaths, peekJson, stat } from '../system/files.js';
import { checkoutRoot } from '../system/git.js';
import { asArray, asObject, asString, isObject, type JsonObject } from '../system/json.js';
import { ancestors, isWithin } from '../system/paths.js';
import { unique } from '../system/text.js';
import { isLocal, readInstalls, readMarketplaces, splitId, type Marketplace } from './plugins.js';
import { commandsIn } from './texts.js';

export interface Plugin {
  id: string;
  dir: string;
  /** Plugins that were not installed but put in place are on unless settings say otherwise. */
  onByDefault: boolean;
  dependencies: string[];
  /** By their full names, `plugin:<plugin>:<server>`. */
  servers: JsonObject;
  /** It has hooks that can stop a tool call. */
  guardsTools: boolean;
  hookCommands: string[];
  hasSecretOptions: boolean;
}

type Where = Pick<Context, 'cwd' | 'home' | 'env'>;

const readObject = (...parts: string[]): JsonObject => peekJson(path.join(...parts));
const manifestFile = (dir: string): string => path.join(dir, '.claude-plugin', 'plugin.json');

export function catalogueFile({ location }: Marketplace): string {
  return stat(location)?.isFile() ? location : path.join(location, '.claude-plugin', 'marketplace.json');
}

/** A marketplace's entries for its plugins. */
export function catalogue(marketplace: Marketplace): JsonObject[] {
  return asArray(readObject(catalogueFile(marketplace)).plugins).map(asObject);
}

function readPlugin(id: string, dir: string, entry: JsonObject, onByDefault: boolean): Plugin {
  const manifest = { ...entry, ...readObject(manifestFile(dir)) };
  const { name, marketplace } = splitId(id);
  /** Servers and hooks stand in a usual file, in the manifest, or in files that it names. */
  const declared = (key: string, usualFile: string): JsonObject => {
    const parts = [usualFile, entry[key], manifest[key]]
      .flat()
      .map((part) => (typeof part === 'string' && part.endsWith('.json') ? readObject(dir, part) : asObject(part)));
    return Object.assign({}, ...parts.map((part) => (isObject(part[key]) ? part[key] : part))) as JsonObject;
  };
  const dependencies = [...asArray(entry.dependencies), ...asArray(manifest.dependencies)].map((dependency) => {
    const needed = typeof dependency === 'string' ? splitId(dependency) : asObject(dependency);
    return `${String(needed.name)}@${asString(needed.marketplace) ?? marketplace}`;
  });
  const hooks = declared('hooks', 'hooks/hooks.json');
  const prefix = `plugin:${asString(manifest.name) ?? name}:`;
  return {
    id,
    dir,
    onByDefault,
    dependencies: unique(dependencies),
    servers: Object.fromEntries(
      Object.entries(declared('mcpServers', '.mcp.json')).map(([server, config]) => [prefix + server, config]),
    ),
    guardsTools: Object.keys(hooks).some((event) => /Tool|Permission/.test(event)),
    hookCommands: commandsIn({ hooks }).map(({ command }) => command),
    hasSecretOptions: Object.values(asObject(manifest.userConfig)).some((option) => asObject(option).sensitive),
  };
}

function pluginsAt(dirs: string[], marketplace: string): Plugin[] {
  return dirs
    .filter((dir) => stat(manifestFile(dir)))
    .map((dir) =>
      readPlugin(`${asString(readObject(manifestFile(dir)).name) ?? path.basename(dir)}@${marketplace}`, dir, {}, true),
    );
}

/** Each folder in the variable is a plugin, or holds some. */
function pluginsFromEnvironment({ env, cwd }: Where): Plugin[] {
  const dirs = (env.CLAUDE_CODE_PLUGIN_DIRS ?? '')
    .split(path.delimiter)
    .filter(Boolean)
    .map((dir) => path.resolve(cwd, dir));
  return pluginsAt(
    dirs.flatMap((dir) => (stat(manifestFile(dir)) ? [dir] : listPaths(dir))),
    'inline',
  );
}

/** The `.claude` folders from which a project's skills and commands come. */
export function projectFolders(cwd: string, home: string): string[] {
  const root = checkoutRoot(cwd);
  const dirs = ancestors(cwd).filter((dir) => (!root || isWithin(root, dir)) && !isWithin(dir, home));
  return dirs.map((dir) => path.join(dir, '.claude'));
}

/** Every plugin that a config directory could load, with those of the project in `where` if it is given. */
export function availablePlugins(dir: string, where?: Where): Plugin[] {
  const markets = new Map(readMarketplaces(dir).map((market) => [market.name, { market, entries: catalogue(market) }]));
  const installs = new Map(
    readInstalls(dir)
      .sort((a, b) => Number(a.scope === 'user') - Number(b.scope === 'user'))
      .map((install) => [install.id, install.path]),
  );
  const installed = [...installs].map(([id, installPath]) => {
    const { name, marketplace = '' } = splitId(id);
    const { market, entries = [] } = markets.get(marketplace) ?? {};
    const entry = entries.find((candidate) => candidate.name === name) ?? {};
    const inPlace =
      market && isLocal(market) && typeof entry.source === 'string'
        ? path.join(market.location, entry.source)
        : undefined;
    return readPlugin(id, inPlace && stat(inPlace) ? inPlace : installPath, entry, false);
  });
  const folders = [dir, ...(where ? projectFolders(where.cwd, where.home) : [])];
  return [
    ...installed,
    ...folders.flatMap((folder) => pluginsAt(listPaths(path.join(folder, 'skills')), 'skills-dir')),
    ...pluginsAt(listPaths(path.join(dir, 'plugins', 'synced')), 'synced'),
    ...(where ? pluginsFromEnvironment(where) : []),
  ];
}

/** These plugins, and all that they need. */
export function withDependencies(dir: string, ids: string[]): string[] {
  const [available, needed] = [ids.length > 0 ? availablePlugins(dir) : [], new Set(ids)];
  for (const id of needed)
    available.find((plugin) => plugin.id === id)?.dependencies.forEach((other) => needed.add(other));
  return [...needed];
}

export function isEnabled(plugin: Plugin, settings: JsonObject): boolean {
  return Boolean(asObject(settings.enabledPlugins)[plugin.id] ?? plugin.onByDefault);
}

export function skillsIn(folder: string): string[] {
  return listNames(path.join(folder, 'skills')).filter((name) => stat(path.join(folder, 'skills', name, 'SKILL.md')));
}

/** The names by which `skillOverrides` knows the skills and commands in a folder: their file names. */
export function standaloneSkills(folder: string): string[] {
  const commands = (dir: string): string[] =>
    listNames(dir).flatMap((name) =>
      name.endsWith('.md') ? [name.slice(0, -3)] : commands(path.join(dir, name)).map((inner) => `${name}:${inner}`),
    );
  return [...skillsIn(folder), ...commands(path.join(folder, 'commands'))];
}
