// What a command replaces in a profile is kept in the store, outside Claude's directory.
import path from 'node:path';
import fse from 'fs-extra';
import { linkStat, listNames, stat } from '../system/files.js';
import { realPath } from '../system/paths.js';
import { copyTree, makePrivateDir, removeTree, replaceTree, writeJson } from '../system/write.js';
import { storePath } from './store.js';

/** One command's backups for one owner. Its folder is made when the first thing is kept. */
export class Backup {
  readonly folder: string;

  constructor(store: string, owner: string, commandId: string = String(process.pid)) {
    this.folder = storePath(store, 'backups', owner, `${new Date().toISOString().replace(/[:.]/g, '-')}-${commandId}`);
  }

  /** Where the backups are, if there are any. */
  get location(): string | undefined {
    return linkStat(this.folder) && this.folder;
  }

  /** Keeps the first state of a file or folder, however often it is asked. */
  copy(dir: string, entry: string): void {
    this.copyAs(path.join(dir, entry), entry);
  }

  copyAs(file: string, entry: string): void {
    const copy = path.join(this.folder, entry);
    if (!linkStat(copy) && stat(file)) replaceTree(copy, (staged) => copyTree(realPath(file), staged));
  }

  setAside(dir: string, entry: string): void {
    if (!linkStat(path.join(dir, entry))) return;
    makePrivateDir(this.folder);
    fse.moveSync(path.join(dir, entry), path.join(this.folder, entry), { overwrite: true });
  }

  saveJson(name: string, value: unknown): void {
    writeJson(path.join(this.folder, name), value);
  }

  /** Deletes one entry, or all of it, where nothing was replaced after all. */
  drop(entry = ''): void {
    removeTree(path.join(this.folder, entry));
  }
}

export interface BackupFolder {
  owner: string;
  folder: string;
  /** Sorts by age. */
  time: string;
  /** The same in each profile that one command changed. */
  commandId: string;
}

/** Oldest first. */
export function listBackups(store: string, owner: string): BackupFolder[] {
  return listNames(storePath(store, 'backups', owner)).flatMap((name) => {
    const [, time, commandId] = /^(.+Z)-(\w+)$/.exec(name) ?? [];
    return time && commandId ? [{ owner, folder: storePath(store, 'backups', owner, name), time, commandId }] : [];
  });
}
