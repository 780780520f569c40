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
import type { Change } from '../contents/entry.js';
import { fileAt, fileValue } from '../contents/kinds/file.js';
import type { Profile } from '../profile/profile.js';
import { refuseActive } from '../profile/running.js';
import { isDirectory, peekJson } from '../system/files.js';
import { formatJson } from '../system/json.js';
import { ancestors, isWithin, samePlace } from '../system/paths.js';
import { shellWord, someOf } from '../system/text.js';
import { changing, fault, FIX, type Check } from './finding.js';

function pointAtOwnCopies({ name, dir }: Profile): Change[] {
  refuseActive({ name, dir });
  const move = (file: string): string => {
    const entry = ownEntry(dir, file);
    return entry ? path.join(dir, entry) : file;
  };
  return REGISTRIES.flatMap((name) => {
    const [before, registry] = [fileAt(path.join(dir, name)), readRegistry(dir, name)];
    const bytes = (): Buffer => Buffer.from(formatJson(mapRegistryPaths(registry, move)));
    return before ? [{ kind: 'file', name, before, after: fileValue(before.mode, bytes) }] : [];
  });
}

export const checkPluginPaths: Check = (_context, profile) => {
  const { dir, name } = profile;
  const places = [
    ...readInstalls(dir).map((install) => ({ what: install.id, file: install.path })),
    ...readMarketplaces(dir)
      .filter((market) => !isLocal(market))
      .map((market) => ({ what: `the marketplace ${market.name}`, file: market.location })),
  ];
  // A path through another directory counts, even if a link there leads back here.
  const outside = places.filter(
    ({ file }) => !isWithin(dir, file) && !ancestors(file).some((above) => samePlace(above, dir)),
  );
  if (outside.length === 0) return [];
  const message = `Paths lead outside the profile for ${someOf(outside.map(({ what }) => what))}, such as ${outside[0]!.file}.`;
  return outside.some(({ file }) => ownEntry(dir, file))
    ? [fault('foreign_plugins', message, FIX, changing(profile, pointAtOwnCopies))]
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
