// What can go from a live profile. Only what is named here is ever deleted, and no link is followed.
import path from 'node:path';
import { classOfEntry, DISPOSABLE_CACHES } from '../claude/entries.js';
import { INSTALLED_PLUGINS, PLUGIN_CACHE, settingsFile } from '../claude/layout.js';
import { ownEntry, readInstalls, readMarketplaces } from '../claude/plugins.js';
import { userServers } from '../claude/servers.js';
import { isVersionInUse, isVersionRetired } from '../claude/sessions.js';
import type { Profile } from '../profile/profile.js';
import { entriesAtDepth } from '../system/disk.js';
import { linkStat, readText } from '../system/files.js';
import { ancestors, realPath, withSlashes } from '../system/paths.js';
import { ageOf, HOUR } from '../system/time.js';

export interface Leftover {
  kind: 'staging leftovers' | 'old plugin versions' | 'caches';
  file: string;
}

/** Anything younger may belong to an install that is under way. */
const isOld = (file: string): boolean => ageOf(linkStat(file)?.mtimeMs ?? Date.now()) > HOUR;

/** The real paths that a profile's registries name, with every folder above them. Throws if one is damaged. */
export function namedPaths({ dir }: Profile): string[] {
  const named = [
    ...readInstalls(dir).map((install) => install.path),
    ...readMarketplaces(dir).map(({ location }) => location),
  ];
  const own = named.flatMap((file) => ownEntry(dir, file) ?? []).map((entry) => path.join(dir, entry));
  return [...new Set([...named, ...own])].flatMap((file) => ancestors(realPath(file)));
}

/** `named` covers every profile, since a copy made with `cp -r` runs its source's plugins. */
export function findLeftovers(profile: Profile, named: Set<string>): Leftover[] {
  const dir = realPath(profile.dir);
  const entryOf = (file: string): string => withSlashes(path.relative(dir, file));
  const isReal = (folder: string): boolean => realPath(path.join(dir, folder)) === path.join(dir, folder);
  const within = (folder: string, depth: number): ReturnType<typeof entriesAtDepth> =>
    isReal(folder) ? entriesAtDepth(path.join(dir, folder), depth) : [];
  const isStaging = (entry: string): boolean => classOfEntry(entry) === 'staging leftovers';

  const staging = ['', 'plugins', PLUGIN_CACHE, 'plugins/marketplaces']
    .flatMap((folder) => within(folder, 1))
    .filter(({ file }) => isStaging(entryOf(file)) && !named.has(file) && isOld(file));

  const unnamed = linkStat(path.join(dir, INSTALLED_PLUGINS))
    ? within(PLUGIN_CACHE, 3).filter(
        ({ file, entry }) => entry.isDirectory() && !named.has(file) && !isStaging(entryOf(path.join(file, '../..'))),
      )
    : [];
  // A status line or a server may run a script from a version that is no longer installed.
  const commands = unnamed.length > 0 ? `${readText(settingsFile(dir))}${JSON.stringify(userServers(profile))}` : '';
  const versions = unnamed.filter(
    ({ file }) => (isVersionRetired(file) || isOld(file)) && !isVersionInUse(file) && !commands.includes(entryOf(file)),
  );

  const caches = within('', 1).filter(({ entry }) => DISPOSABLE_CACHES.includes(entry.name) && !entry.isSymbolicLink());
  return [
    ...staging.map(({ file }) => ({ kind: 'staging leftovers' as const, file })),
    ...versions.map(({ file }) => ({ kind: 'old plugin versions' as const, file })),
    ...caches.filter(({ file }) => !named.has(file)).map(({ file }) => ({ kind: 'caches' as const, file })),
  ];
}
