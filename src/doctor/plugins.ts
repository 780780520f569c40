import path from 'node:path';
import { settingsFile } from '../claude/layout.js';
import {
  enabledIds,
  isLocal,
  mapRegistryPaths,
  needsInstall,
  ownEntry,
  readInstalls,
  readMarketplaces,
  readRegistry,
  REGISTRIES,
} from '../claude/plugins.js';
import { runningPids } from '../claude/sessions.js';
import type { Backup } from '../profile/backups.js';
import { failure } from '../system/failure.js';
import { isDirectory, peekJson } from '../system/files.js';
import { isWithin, realPath } from '../system/paths.js';
import { shellWord, someOf } from '../system/text.js';
import { writeJson } from '../system/write.js';
import { type Check, fault, FIX } from './finding.js';

function pointAtOwnCopies(dir: string, backup: Backup): void {
  if (runningPids(dir).length > 0) throw failure('in_use', 'Claude is running in it.', 'End it, and try again.');
  const move = (file: string): string => {
    const entry = ownEntry(dir, file);
    return entry ? path.join(dir, entry) : file;
  };
  for (const name of REGISTRIES) {
    const registry = readRegistry(dir, name);
    if (!registry) continue;
    backup.copy(dir, name);
    writeJson(path.join(dir, name), mapRegistryPaths(registry, move));
  }
}

export const checkPluginPaths: Check = (_context, { dir, name }) => {
  const places = [
    ...readInstalls(dir).map((install) => ({ what: install.id, file: install.path })),
    ...readMarketplaces(dir)
      .filter((market) => !isLocal(market))
      .map((market) => ({ what: `the marketplace ${market.name}`, file: market.location })),
  ];
  const outside = places.filter(({ file }) => !isWithin(dir, file) && !isWithin(realPath(dir), realPath(file)));
  if (outside.length === 0) return [];
  const message = `Paths lead outside the profile for ${someOf(outside.map(({ what }) => what))}, such as ${outside[0]!.file}.`;
  return outside.some(({ file }) => ownEntry(dir, file))
    ? [fault('foreign_plugins', message, FIX, (backup) => pointAtOwnCopies(dir, backup))]
    : [
        fault(
          'foreign_plugins',
          message,
          `ccp remove-marketplace ${name} NAME, then add it and install its plugins again`,
        ),
      ];
};

export const checkInstalled: Check = (_context, { dir, name }) => {
  const present = readInstalls(dir)
    .filter((install) => isDirectory(install.path) || ownEntry(dir, install.path))
    .map(({ id }) => id);
  const missing = enabledIds(peekJson(settingsFile(dir))).filter((id) => needsInstall(id) && !present.includes(id));
  return missing.map((id) =>
    fault(
      'not_installed',
      `${id} is enabled in settings, but is not installed.`,
      `ccp install-plugin ${name} ${shellWord(id)}`,
    ),
  );
};
