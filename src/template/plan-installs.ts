// The steps that bring a profile's marketplaces, plugins and servers in line with a template.
import path from 'node:path';
import * as native from '../claude/plugin-commands.js';
import { availablePlugins } from '../claude/plugin-contents.js';
import { enabledIds, readMarketplaces, sourceText, splitId, userInstalls } from '../claude/plugins.js';
import { type Server, type Servers, userServers } from '../claude/servers.js';
import { readSettings } from '../claude/settings-file.js';
import { withoutServerSecrets } from '../contents/server-secrets.js';
import { installPlugin, removeMarketplace, uninstallPlugin } from '../install/plugins.js';
import { backUpServer, putServer, removeServer, sameServer } from '../install/servers.js';
import { failure } from '../system/failure.js';
import { isDirectory } from '../system/files.js';
import { mapValues, pick } from '../system/json.js';
import { withoutUrlSecrets } from '../system/secrets.js';
import type { Step } from './change.js';
import type { Manifest } from './manifest.js';
import type { Target } from './plan-files.js';

/** Claude stores a source in its own spelling. */
function sourceKey(source: string): string {
  const key = withoutUrlSecrets(source).replace(/^(https:\/\/|git@)github\.com[/:]/, '');
  return key
    .replace(/(\.git)?\/?(?=#|$)/, '')
    .replace(/^([\w.-]+\/[\w.-]+)@/, '$1#')
    .toLowerCase();
}

function planMarketplaces({ marketplaces }: Manifest, dir: string): Step[] {
  const known = new Map(readMarketplaces(dir).map((marketplace) => [marketplace.name, sourceText(marketplace)]));
  return Object.entries(marketplaces).flatMap(([name, given]): Step[] => {
    // A folder in the template has been copied into the profile by then.
    const source = given.startsWith('./') ? path.join(dir, given) : given;
    if (sourceKey(known.get(name) ?? '') === sourceKey(source)) return [];
    const run: Step['run'] = async (backup, place) => {
      if (known.has(name)) backup.saveJson(`marketplace-${name}.json`, { marketplaces: { [name]: known.get(name) } });
      const actual = await native.addMarketplace(place().claude, source);
      if (actual !== name)
        throw failure(
          'bad_template',
          `The marketplace listed as ${name} calls itself ${actual}.`,
          'Use that name in ccp.json.',
        );
    };
    return [{ action: known.has(name) ? 'replace' : 'add', kind: 'marketplace', name, run }];
  });
}

function planPlugins({ plugins }: Manifest, dir: string): Step[] {
  const installed = userInstalls(dir).flatMap((install) => (isDirectory(install.path) ? [install.id] : []));
  const on = enabledIds(readSettings(dir));
  const missing = Object.keys(plugins).filter((id) => !installed.includes(id));
  const switches = Object.entries(plugins).filter(
    ([id, { enabled = true }]) => enabled !== (missing.includes(id) || on.includes(id)),
  );
  return [
    ...missing.map((id): Step => ({
      action: 'add',
      kind: 'plugin',
      name: id,
      run: (_backup, place) => installPlugin(place(), id),
    })),
    ...switches.map(([id, { enabled = true }]): Step => {
      const run: Step['run'] = (_backup, place) => native.setPluginEnabled(place().claude, id, enabled);
      return { action: enabled ? 'enable' : 'disable', kind: 'plugin', name: id, run };
    }),
  ];
}

/** The template's servers that the profile does not yet have as they are. */
export function pendingServers({ mcpServers }: Manifest, { profile, translate }: Target): Servers {
  const present = userServers(profile);
  // A server that has its secret written out is in line with its own export.
  const isInLine = (name: string, server: Server): boolean =>
    name in present &&
    [present[name]!, withoutServerSecrets(name, present[name]!, [])].some((own) => sameServer(own, server));
  return pick(mapValues(mcpServers, translate.server), (name, server) => !isInLine(name, server));
}

function planPruning({ plugins, marketplaces, mcpServers }: Manifest, { profile }: Target): Step[] {
  const available = availablePlugins(profile.dir);
  const kept = new Set(Object.keys(plugins));
  for (const id of kept)
    available.find((plugin) => plugin.id === id)?.dependencies.forEach((needed) => kept.add(needed));
  const keptMarketplaces = [...Object.keys(marketplaces), ...[...kept].map((id) => splitId(id).marketplace)];
  const removal = (kind: Step['kind'], name: string, run: Step['run']): Step => ({ action: 'remove', kind, name, run });
  return [
    ...userInstalls(profile.dir)
      .filter(({ id }) => !kept.has(id))
      .map(({ id }) => removal('plugin', id, (_backup, place) => uninstallPlugin(place(), id))),
    ...readMarketplaces(profile.dir)
      .filter(({ name }) => !keptMarketplaces.includes(name))
      .map(({ name }) => removal('marketplace', name, (_backup, place) => removeMarketplace(place(), name))),
    ...Object.keys(userServers(profile))
      .filter((name) => !(name in mcpServers))
      .map((name) =>
        removal('server', name, (backup, place) => {
          backUpServer(place(), name, backup);
          return removeServer(place(), name);
        }),
      ),
  ];
}

export function planInstalls(manifest: Manifest, servers: Servers, target: Target): Step[] {
  const { profile } = target;
  const present = userServers(profile);
  return [
    ...planMarketplaces(manifest, profile.dir),
    ...planPlugins(manifest, profile.dir),
    ...Object.entries(servers).map(([name, server]): Step => {
      const run: Step['run'] = (backup, place) => putServer(place(), name, server, backup);
      return { action: present[name] ? 'replace' : 'add', kind: 'server', name, run };
    }),
    ...(target.prune ? planPruning(manifest, target) : []),
  ];
}
