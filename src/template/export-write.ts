// Writes an export over what was there, and keeps whatever that replaces.
import fs from 'node:fs';
import path from 'node:path';
import fse from 'fs-extra';
import { AUTHORED, SETTINGS } from '../claude/layout.js';
import { Backup } from '../profile/backups.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { isDirectory, linkStat, listEntries, listNames, readText } from '../system/files.js';
import { isWithin, realPath } from '../system/paths.js';
import { entryPrefixes } from '../contents/tree.js';
import { MANIFEST, parseManifest } from './manifest.js';
import { isRepositoryEntry } from './template.js';

export interface Output {
  entry: string;
  bytes: Buffer;
  isExecutable?: boolean;
}

/** Returns the description of the template that is there, which an export keeps. */
export function checkDestination({ store }: Context, profile: Profile, dir: string): string | undefined {
  const [real, source] = [realPath(dir), realPath(profile.dir)];
  if (isWithin(source, real) || isWithin(real, source) || isWithin(real, store) || isWithin(store, real)) {
    throw failure('not_a_template', `${dir} overlaps the profile or ccp's store.`, 'Export to a folder of its own.');
  }
  const file = path.join(dir, MANIFEST);
  const text = readText(file);
  if (text !== undefined) return parseManifest(text || '{}', file).description;
  if (!linkStat(dir) || (isDirectory(dir) && listNames(dir).every(isRepositoryEntry))) return undefined;
  throw failure(
    'not_a_template',
    `${dir} is not a template, and was left as it is.`,
    'Export to a new or empty folder.',
  );
}

/** Sets aside all that is not already as it should be, links included, so that nothing is written through one. */
function clear(dir: string, outputs: Output[], backup: Backup): Set<string> {
  const wanted = new Map(outputs.map((output) => [output.entry, output]));
  const folders = new Set(outputs.flatMap(({ entry }) => entryPrefixes(entry).slice(0, -1)));
  const current = new Set<string>();
  const visit = (folder: string): void => {
    for (const child of listEntries(path.join(dir, folder))) {
      const entry = path.posix.join(folder, child.name);
      // Other things at the top, such as a Makefile, are not an export's to remove.
      if (
        isRepositoryEntry(entry) ||
        (!folder && ![SETTINGS, ...AUTHORED].includes(entry) && !folders.has(entry) && !wanted.has(entry))
      )
        continue;
      if (child.isDirectory() && folders.has(entry)) visit(entry);
      else if (child.isFile() && wanted.get(entry)?.bytes.equals(fs.readFileSync(path.join(dir, entry))))
        current.add(entry);
      // With the manifest in place throughout, an export that is cut short can be run again.
      else if (entry === MANIFEST && child.isFile()) backup.copy(dir, entry);
      else backup.setAside(dir, entry);
    }
  };
  visit('');
  return current;
}

/** Returns where the replaced files are now. The manifest comes first in `outputs`. */
export function writeTemplate({ store }: Context, dir: string, outputs: Output[]): string | undefined {
  const backup = new Backup(store, 'exports');
  const current = clear(dir, outputs, backup);
  for (const output of outputs) {
    const [file, mode] = [path.join(dir, output.entry), output.isExecutable ? 0o755 : 0o644];
    if (current.has(output.entry)) fs.chmodSync(file, mode);
    else fse.outputFileSync(file, output.bytes, { mode });
  }
  return backup.location;
}
