// A file is its bytes and its run bit.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { isPluginEntry } from '../../claude/entries.js';
import { SETTINGS } from '../../claude/layout.js';
import type { Profile } from '../../profile/profile.js';
import { failure } from '../../system/failure.js';
import {
  borrowBytes,
  decode,
  isDirectory,
  linkStat,
  listEntries,
  listNames,
  MIB,
  stampOf,
  stat,
  unlessAbsent,
} from '../../system/files.js';
import { isWithin, realPath } from '../../system/paths.js';
import { removeTree, writeFile } from '../../system/write.js';
import { rewriteBytes } from '../copy.js';
import { cannotUndo, keptIn, type Kind } from '../kind.js';
import { mergeLines } from '../merge-lines.js';
import { isSecretFile, secretsInText } from '../secrets/files.js';
import { entryPrefixes } from '../tree.js';

export interface FileValue {
  mode: number;
  /** With `borrow`, they last only until the next file is read that way. */
  bytes?: (borrow?: boolean) => Buffer;
  /** The journal has this in place of the bytes. */
  digest?: string;
  /** Of the file that it was read from. While that stays the same, so does the digest. */
  stamp?: string;
  /** Beside the digest, where a sync may need it for a merge. */
  text?: string;
}

export const digestOf = ({ digest, bytes }: FileValue): string => digest ?? hash('sha256', bytes!(true));

export const hasRunBit = ({ mode }: FileValue): boolean => (mode & 0o100) !== 0;

export function fileValue(mode: number, bytes: NonNullable<FileValue['bytes']>): FileValue {
  const value = { mode, bytes, toJSON: () => ({ mode, digest: digestOf({ mode, bytes }) }) };
  return value;
}

/** Undefined if no file is there, as when it has just gone. */
export function fileAt(file: string): (FileValue & { size: number }) | undefined {
  const stats = stat(file);
  if (!stats?.isFile()) return undefined;
  const { mode, size } = stats;
  return Object.assign(
    fileValue(mode & 0o777, (borrow) => (borrow ? borrowBytes(file, size) : fs.readFileSync(file))),
    { size, stamp: stampOf(stats) },
  );
}

export function refuseLeaving({ dir, name, record }: Profile, entry: string): void {
  const leaves = (prefix: string): boolean => {
    const file = path.join(dir, prefix);
    return Boolean(linkStat(file)?.isSymbolicLink()) && (!stat(file) || !isWithin(realPath(dir), realPath(file)));
  };
  const link = entryPrefixes(entry).find(leaves);
  if (!link) return;
  const hint = Object.hasOwn(record?.shares ?? {}, link)
    ? `First run: ccp unshare ${name} ${link}`
    : 'Replace the link with a copy, and try again.';
  throw failure(
    'leaves_profile',
    `This would write through ${path.join(dir, link)}, a link that leaves the profile.`,
    hint,
  );
}

/** A folder at the top stays, since another profile may share it. */
export function removeWithEmptyFolders(dir: string, entry: string): void {
  removeTree(path.join(dir, entry));
  for (const folder of entryPrefixes(entry)
    .slice(1, -1)
    .reverse()
    .map((prefix) => path.join(dir, prefix)))
    if (linkStat(folder)?.isDirectory() && listNames(folder).length === 0) fs.rmdirSync(folder);
}

const holdsAnything = (folder: string): boolean =>
  listEntries(folder).some((child) => !child.isDirectory() || holdsAnything(path.join(folder, child.name)));

export const fileKind: Kind<FileValue> = {
  read: (_context, { dir }, names) =>
    names.flatMap((name) => {
      const value = fileAt(path.join(dir, name));
      return value ? [{ kind: 'file', name, value }] : [];
    }),
  same(a, b) {
    if (process.platform !== 'win32' && hasRunBit(a) !== hasRunBit(b)) return false;
    return a.bytes && b.bytes ? a.bytes().equals(b.bytes(true)) : digestOf(a) === digestOf(b);
  },
  merge(base, ours, theirs) {
    const bytes = base.text !== undefined && ours && theirs && mergeLines(base.text, ours.bytes!(), theirs.bytes!());
    return bytes ? { value: fileValue(ours.mode, () => bytes) } : undefined;
  },
  rewrite: ({ name, value }, rewrite) =>
    value.bytes ? fileValue(value.mode, () => rewriteBytes(name, value.bytes!(), rewrite)) : value,
  show: ({ value }) => (hasRunBit(value) ? 'executable' : 'present'),
  secrets({ name, value }) {
    const bytes = isSecretFile(name) ? unlessAbsent(() => value.bytes!()) : undefined;
    return bytes && bytes.length < MIB ? secretsInText(decode(bytes), 'live').map(({ secret }) => secret) : [];
  },
  touches: ({ name }) => (isPluginEntry(name) || name === SETTINGS ? [[name, name === SETTINGS]] : []),
  check: (_context, profile, { name }) => refuseLeaving(profile, name),
  keep: ({ backup, profile }, { name, before }) => before && backup.copy(profile.dir, name),
  write(writing, [{ name, after }]) {
    const { dir } = writing.profile;
    if (!after) return removeWithEmptyFolders(dir, name);
    const bytes = after.bytes?.(true) ?? fs.readFileSync(keptIn(writing, name));
    const file = path.join(dir, name);
    const obstacle = holdsAnything(file)
      ? name
      : entryPrefixes(name)
          .slice(0, -1)
          .find((above) => stat(path.join(dir, above))?.isFile());
    if (obstacle) throw cannotUndo(`${path.join(dir, obstacle)} is in its way.`);
    if (isDirectory(file)) removeTree(file);
    writeFile(file, bytes, after.mode, { durable: false });
  },
};
