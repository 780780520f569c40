// Whether an entry at the top of a profile is its own, or a link to another's. A share is such a link.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { classOfEntry } from '../../claude/entries.js';
import { configDirAt } from '../../claude/layout.js';
import { checkMayBorrow } from '../../profile/borrowers.js';
import { changeRecord } from '../../profile/changes.js';
import type { Profile } from '../../profile/profile.js';
import type { Part } from '../../profile/record.js';
import { refuseActive } from '../../profile/running.js';
import { borrowBytes, linkStat, listNames, stat } from '../../system/files.js';
import { sameJson } from '../../system/json.js';
import { makeLink } from '../../system/links.js';
import { realPath } from '../../system/paths.js';
import { copyTree, makePrivateDir, removeTree, stagingPath } from '../../system/write.js';
import { walkConfiguration } from '../configuration.js';
import { copyItems, rewriteBytes } from '../copy.js';
import type { Change } from '../entry.js';
import { pinImports } from '../imports.js';
import { keptIn, type Kind, type Writing } from '../kind.js';
import { rebaser } from '../references.js';
import { entryPrefixes, isThirdParty } from '../tree.js';

export interface LinkValue {
  /** For a share, its owner's directory. */
  owner?: string;
  /** Where it leads, as the link spells it. Absent if it is no link. */
  target?: string;
  /** Of what it holds, if it is its own. */
  digest?: string;
}

export const isFilePart = (name: string): boolean => name.includes('.');

function treeDigest(dir: string, name: string): string {
  const hash = createHash('sha256');
  const visit = (entry: string): void => {
    const file = path.join(dir, entry);
    const stats = linkStat(file);
    if (stats?.isDirectory()) return listNames(file).forEach((child) => visit(`${entry}/${child}`));
    hash.update(`${entry}\0${stats?.size}\0`);
    // Conversations only ever grow.
    if (stats?.isFile() && classOfEntry(name) !== 'history') hash.update(borrowBytes(file, stats.size));
  };
  visit(name);
  return hash.digest('hex');
}

function linkValue({ dir, record }: Profile, name: string): LinkValue | undefined {
  const [file, owner] = [path.join(dir, name), record?.shares?.[name as Part]];
  const stats = linkStat(file);
  if (stats?.isSymbolicLink()) return { owner, target: fs.readlinkSync(file) };
  return stats ? { owner, digest: treeDigest(dir, name) } : owner ? { owner } : undefined;
}

/** `{}` asks for a copy of its own. */
export function linkChange(profile: Profile, name: string, after: LinkValue): Change {
  return { kind: 'link', name, before: linkValue(profile, name), after };
}

export function sharedFrom(owner: string, part: string): LinkValue {
  return { owner, target: path.join(owner, part) };
}

async function saveOwner(
  { context: { store }, profile: { record } }: Writing,
  name: string,
  owner: string | undefined,
): Promise<void> {
  if (!record || record.shares?.[name as Part] === owner) return;
  await changeRecord(store, record, (current) => {
    const next = { ...current, shares: { ...current.shares, [name]: owner } };
    if (owner) checkMayBorrow(store, next, name as Part);
    return next;
  });
}

/** The link is made before anything moves, since making it is what may not be permitted. */
async function link(writing: Writing, name: string, { owner, target }: LinkValue): Promise<void> {
  const { context, profile, backup } = writing;
  const [file, staged] = [path.join(profile.dir, name), stagingPath(path.join(profile.dir, name))];
  if (owner && !isFilePart(name) && !stat(target!)) makePrivateDir(target!);
  makeLink(target!, staged, !isFilePart(name), context.platform);
  try {
    await saveOwner(writing, name, owner);
    // A link takes a file's place in one step, but not a folder's.
    if (linkStat(file)?.isFile()) backup.copy(profile.dir, name);
    else backup.setAside(profile.dir, name);
    fs.renameSync(staged, file);
  } finally {
    removeTree(staged);
  }
}

/** Copies what a link leads to. References to the owner's copy of a shared part then lead to this one. */
async function copyTarget(
  { context: { home }, profile: { dir }, signal }: Writing,
  name: string,
  owner: string | undefined,
  into: string,
): Promise<void> {
  if (!owner) return stat(path.join(dir, name)) && copyTree(realPath(path.join(dir, name)), path.join(into, name));
  const rebase = rebaser({ home, from: owner, to: dir, stays: (entry = '') => entryPrefixes(entry)[0] !== name });
  await copyItems(walkConfiguration(configDirAt(owner), { home, only: name, keepLinks: true }), into, {
    editorFor: (entry, file) =>
      isThirdParty(entry)
        ? undefined
        : (bytes) => rewriteBytes(entry, pinImports(owner, { entry, file }, bytes, name), rebase),
    signal,
  });
}

async function makeOwn(writing: Writing, { name, before, after }: Change<LinkValue>): Promise<void> {
  const [file, staged] = [path.join(writing.profile.dir, name), stagingPath(path.join(writing.profile.dir, name))];
  if (before?.digest) return;
  fs.mkdirSync(staged, 0o700);
  try {
    if (!writing.from) await copyTarget(writing, name, before?.owner, staged);
    else if (after?.digest) copyTree(keptIn(writing, name), path.join(staged, name));
    // A file takes the link's place in one step, which a folder can't.
    if (!linkStat(path.join(staged, name))?.isFile()) removeTree(file);
    if (linkStat(path.join(staged, name))) fs.renameSync(path.join(staged, name), file);
  } finally {
    removeTree(staged);
  }
}

export const linkKind: Kind<LinkValue> = {
  read: (_context, profile, names) =>
    names.flatMap((name) => {
      const value = linkValue(profile, name);
      return value ? [{ kind: 'link', name, value }] : [];
    }),
  same: sameJson,
  show: ({ value }) => (value.target ? `link to ${value.target}` : 'its own'),
  touches: () => [],
  check({ store }, profile, { name, before, after }) {
    if (after?.owner) checkMayBorrow(store, { ...profile.record!, shares: { [name]: after.owner } }, name as Part);
    else if (!before?.owner) refuseActive(profile);
  },
  async write(writing, [change]) {
    const { name, after } = change;
    if (after?.target) return link(writing, name, after);
    await makeOwn(writing, change);
    await saveOwner(writing, name, after?.owner);
  },
};
