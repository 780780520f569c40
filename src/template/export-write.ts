// Writes an export over what was there, and keeps whatever that replaces.
import fs from 'node:fs';
import path from 'node:path';
import fse from 'fs-extra';
import { isPluginEntry } from '../claude/entries.js';
import { AUTHORED, SETTINGS, stateFile } from '../claude/layout.js';
import { walkConfiguration } from '../contents/configuration.js';
import { entryPrefixes, isThirdParty } from '../contents/tree.js';
import { Backup } from '../profile/backups.js';
import { allProfiles, type Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { isDirectory, linkStat, listEntries, listNames, readText } from '../system/files.js';
import { isWithin, packageFile, realPath } from '../system/paths.js';
import { MANIFEST, type Manifest, parseManifest, SCHEMA } from './manifest.js';
import { isRepositoryEntry } from './template.js';

export interface OutputFile {
  entry: string;
  bytes: Buffer;
  isExecutable?: boolean;
}

/** Where links lead that the profile's configuration consists of, and those at the top of any other profile. */
function linkTargets(context: Context, profile: Profile): { link: string; real: string }[] {
  const atTop = allProfiles(context).profiles.flatMap((other) => [
    stateFile(other),
    ...listEntries(other.dir).flatMap((child) => (child.isSymbolicLink() ? [path.join(other.dir, child.name)] : [])),
  ]);
  const root = realPath(profile.dir);
  const deeper = [
    ...walkConfiguration(profile, {
      home: context.home,
      apart: (entry) => isPluginEntry(entry) || isThirdParty(entry),
    }),
  ].flatMap((item) =>
    'file' in item && !item.file.startsWith(root + path.sep)
      ? [{ link: path.join(profile.dir, item.entry), real: item.file }]
      : [],
  );
  return [...atTop.map((link) => ({ link, real: realPath(link) })), ...deeper];
}

/** Returns the manifest of the template that is there, of which an export keeps the description and the answers. */
export function checkDestination(context: Context, profile: Profile, dir: string): Manifest {
  const real = realPath(dir);
  const overlaps = (other: string): boolean => isWithin(other, real) || isWithin(real, other);
  const ownFolder = 'Export to a folder of its own.';
  if ([context.store, ...allProfiles(context).profiles.map((other) => realPath(other.dir))].some(overlaps))
    throw failure('not_a_template', `${dir} overlaps a profile or ccp's store.`, ownFolder);
  const linked = linkTargets(context, profile).find((target) => overlaps(target.real));
  if (linked)
    throw failure(
      'not_a_template',
      `${linked.link} leads into ${dir}, so an export would change the profile.`,
      ownFolder,
    );

  const file = path.join(dir, MANIFEST);
  const text = readText(file);
  if (text !== undefined || !linkStat(dir) || (isDirectory(dir) && listNames(dir).every(isRepositoryEntry)))
    return parseManifest(text || '{}', file);
  throw failure(
    'not_a_template',
    `${dir} is not a template, and was left as it is.`,
    'Export to a new or empty folder.',
  );
}

export interface Written {
  removed: string[];
  others: string[];
  backup?: string;
}

/** Sets aside all that is not already as it should be, links included, so that nothing is written through one. */
function clear(
  dir: string,
  outputs: OutputFile[],
  isBarred: (entry: string) => boolean,
  backup: Backup,
): Written & { current: Set<string> } {
  const wanted = new Map(outputs.map((output) => [output.entry, output]));
  const folders = new Set(outputs.flatMap(({ entry }) => entryPrefixes(entry).slice(0, -1)));
  const [current, removed, others] = [new Set<string>(), [] as string[], [] as string[]];
  const visit = (folder: string, isOurs: boolean): void => {
    for (const child of listEntries(path.join(dir, folder))) {
      const entry = path.posix.join(folder, child.name);
      if (isRepositoryEntry(entry)) continue;
      // Other things at the top, such as a Makefile, are not an export's to remove, unless they have been excluded.
      if (
        !isOurs &&
        ![SETTINGS, ...AUTHORED].includes(entry) &&
        !folders.has(entry) &&
        !wanted.has(entry) &&
        !isBarred(entry)
      ) {
        if (child.isDirectory() && !isThirdParty(entry)) visit(entry, false);
        else others.push(entry);
      } else if (child.isDirectory() && folders.has(entry)) visit(entry, true);
      else if (child.isFile() && wanted.get(entry)?.bytes.equals(fs.readFileSync(path.join(dir, entry))))
        current.add(entry);
      // With the manifest in place throughout, an export that is cut short can be run again.
      else if (entry === MANIFEST && child.isFile()) backup.copy(dir, entry);
      else {
        backup.setAside(dir, entry);
        if (!wanted.has(entry)) removed.push(entry);
      }
    }
  };
  visit('', false);
  return { current, removed, others };
}

export function writeTemplate(
  { store }: Context,
  dir: string,
  manifest: string,
  files: OutputFile[],
  isBarred: (entry: string) => boolean,
): Written {
  const schema = fs.readFileSync(packageFile('templates', SCHEMA));
  const outputs: OutputFile[] = [
    { entry: MANIFEST, bytes: Buffer.from(manifest) },
    { entry: SCHEMA, bytes: schema },
    ...files,
  ];
  const backup = new Backup(store, 'exports');
  const { current, ...cleared } = clear(dir, outputs, isBarred, backup);
  for (const output of outputs) {
    const [file, mode] = [path.join(dir, output.entry), output.isExecutable ? 0o755 : 0o644];
    if (current.has(output.entry)) fs.chmodSync(file, mode);
    else fse.outputFileSync(file, output.bytes, { mode });
  }
  return { ...cleared, backup: backup.location };
}
