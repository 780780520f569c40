import fs from 'node:fs';
import path from 'node:path';
import { configDirAt } from '../claude/layout.js';
import { walkConfiguration } from '../contents/configuration.js';
import { copyItems, rewriteBytes } from '../contents/copy.js';
import { rebaser } from '../contents/references.js';
import { entryPrefixes, isThirdParty } from '../contents/tree.js';
import { Backup } from '../profile/backups.js';
import { changeRecord } from '../profile/changes.js';
import { fromRecord, type ManagedProfile, requireDirectory } from '../profile/profile.js';
import type { Part } from '../profile/record.js';
import type { Context } from '../system/context.js';
import { linkStat, stat } from '../system/files.js';
import { interruptible } from '../system/interrupts.js';
import { removeTree, stagingPath } from '../system/write.js';
import { checkChangeable, forgetShownAccount, keepSignOfOtherLogin, replaceSignIn } from './change-sign-in.js';
import { fitExcludes } from './share.js';

async function replaceLinkWithCopy(
  home: string,
  dir: string,
  owner: string,
  part: Part,
  signal: AbortSignal,
): Promise<void> {
  const [link, staged] = [path.join(dir, part), stagingPath(path.join(dir, part))];
  if (linkStat(link)?.isSymbolicLink() === false) return;
  const isInPart = (entry = ''): boolean => entryPrefixes(entry)[0] === part;
  const rebase = rebaser({ home, from: owner, to: dir, stays: (entry) => !isInPart(entry) });
  fs.mkdirSync(staged, 0o700);
  try {
    await copyItems(walkConfiguration(configDirAt(owner), { home, only: part, keepLinks: true }), staged, {
      editorFor: (entry) => (isThirdParty(entry) ? undefined : (bytes) => rewriteBytes(entry, bytes, rebase)),
      signal,
    });
    removeTree(link);
    if (stat(path.join(staged, part))) fs.renameSync(path.join(staged, part), link);
  } finally {
    removeTree(staged);
  }
}

async function endSharedLogin(context: Context, { record }: ManagedProfile): Promise<void> {
  const alone = fromRecord({ ...record, shares: { ...record.shares, login: undefined }, secretStore: undefined });
  await keepSignOfOtherLogin(context, record);
  await replaceSignIn(context, alone, {}, new Backup(context.store, record.id));
  await forgetShownAccount(alone);
}

/** Returns the parts that were shared until now. The record changes last, so that running it again finishes the job. */
export async function unshare(context: Context, profile: ManagedProfile, parts: Part[]): Promise<Part[]> {
  const { store, home } = context;
  const { dir, record } = requireDirectory(profile);
  const shared = parts.filter((part) => record.shares?.[part]);
  if (shared.includes('login')) checkChangeable(context, profile, {}, true);
  for (const part of shared) {
    if (part === 'login') await endSharedLogin(context, profile);
    else await interruptible((signal) => replaceLinkWithCopy(home, dir, record.shares![part]!, part, signal));
    if (part === 'rules') fitExcludes(context, profile);
    await changeRecord(store, record, (current) => ({
      ...current,
      shares: { ...current.shares, [part]: undefined },
      secretStore: part === 'login' ? undefined : current.secretStore,
    }));
  }
  return shared;
}
