// An adopted directory outlives its profile and that profile's backups. So what ccp set aside goes back into it first.
import path from 'node:path';
import { LINKABLE, settingsFile } from '../claude/layout.js';
import { readSettings } from '../claude/settings-file.js';
import { type SignIn, signInOf, withSignIn } from '../claude/sign-in.js';
import { bringLoginBack, partsKeptIn, showAccount } from '../claude/stored-login.js';
import { readRecord } from '../contents/journal.js';
import { editSettings } from '../contents/kinds/setting.js';
import { loginPartsOf } from '../contents/kinds/sign-in.js';
import { listBackups } from '../profile/backups.js';
import { withConsoleDir } from '../profile/own-settings.js';
import { fromRecord, profileAt } from '../profile/profile.js';
import type { ProfileRecord } from '../profile/record.js';
import type { Context } from '../system/context.js';
import { unlessFailing } from '../system/failure.js';
import { isDirectory, linkStat, peekJson, stat } from '../system/files.js';
import { sameJson } from '../system/json.js';
import { copyTree, replaceTree } from '../system/write.js';

async function giveLoginBack(context: Context, record: ProfileRecord, folders: string[]): Promise<void> {
  const profile = fromRecord({ ...record, shares: undefined, secretStore: undefined });
  const owner = record.shares?.login;
  if (owner) {
    // Its settings hold a copy of the owner's sign-in. The last that differed from that was its own.
    const borrowed = signInOf(readSettings(record.dir));
    const signInKept = (folder: string): SignIn => signInOf(peekJson(settingsFile(folder)));
    const own = folders.findLast(
      (folder) =>
        partsKeptIn(folder).length > 0 || (stat(settingsFile(folder)) && !sameJson(signInKept(folder), borrowed)),
    );
    if (!linkStat(settingsFile(record.dir))?.isSymbolicLink())
      await editSettings({ profile }, (settings) =>
        withConsoleDir(context, profile, withSignIn(settings, own ? signInKept(own) : {})),
      );
  }
  const kept = folders.findLast((folder) => partsKeptIn(folder).length > 0);
  if (!kept || loginPartsOf(profile).size > 0) return;
  if (owner) await showAccount(profile, undefined);
  for (const part of partsKeptIn(kept)) await bringLoginBack(profile, part, kept);
}

export async function giveBack(context: Context, record: ProfileRecord): Promise<void> {
  const { dir, id, shares } = record;
  if (!isDirectory(dir)) return;
  const folders = listBackups(context.store, id).map(({ folder }) => folder);
  // The directory may have been adopted again, and then nothing in it is replaced.
  const isFree = !profileAt(context.store, dir);
  for (const part of LINKABLE) {
    const isSetAside = (folder: string): boolean => {
      const changes = unlessFailing(() => readRecord(folder))?.changes ?? [{ kind: 'link', name: part }];
      return (
        Boolean(linkStat(path.join(folder, part))) && changes.some(({ kind, name }) => kind === 'link' && name === part)
      );
    };
    const isStanding = (folder: string): boolean => {
      const record = unlessFailing(() => readRecord(folder));
      return record?.state !== 'undone' && !record?.isUndo;
    };
    const [newest, ...older] = folders.filter((folder) => isSetAside(folder) && isStanding(folder)).reverse();
    const isShared = isFree && shares?.[part] && linkStat(path.join(dir, part))?.isSymbolicLink() !== false;
    if (newest && isShared) replaceTree(path.join(dir, part), (staged) => copyTree(path.join(newest, part), staged));
    // What has no place any more goes among Claude's own backups.
    for (const folder of newest && !isShared ? [newest, ...older] : older)
      replaceTree(path.join(dir, 'backups', path.basename(folder), part), (staged) =>
        copyTree(path.join(folder, part), staged),
      );
  }
  if (isFree) await giveLoginBack(context, record, folders);
}
