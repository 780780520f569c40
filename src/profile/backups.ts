// What a command replaces in a profile is kept in the store, outside Claude's directory.
import path from 'node:path';
import fse from 'fs-extra';
import { linkStat, readBytes } from '../system/files.js';
import { writeFile, makePrivateDir, writeJson } from '../system/write.js';
import { storePath } from './store.js';

/** One command's backups for one owner. Its folder is made when the first thing is kept. */
export class Backup {
  private readonly folder: string;

  constructor(store: string, owner: string) {
    this.folder = storePath(
      store,
      'backups',
      owner,
      `${new Date().toISOString().replace(/[:.]/g, '-')}-${process.pid}`,
    );
  }

  /** Where the backups are, if there are any. */
  get location(): string | undefined {
    return linkStat(this.folder) && this.folder;
  }

  /** Keeps a file's first state, however often it is asked. */
  copy(dir: string, entry: string): void {
    const [bytes, copy] = [readBytes(path.join(dir, entry)), path.join(this.folder, entry)];
    if (bytes && !linkStat(copy)) writeFile(copy, bytes);
  }

  setAside(dir: string, entry: string): void {
    if (!linkStat(path.join(dir, entry))) return;
    makePrivateDir(this.folder);
    fse.moveSync(path.join(dir, entry), path.join(this.folder, entry));
  }

  saveJson(name: string, value: unknown): void {
    writeJson(path.join(this.folder, name), value);
  }
}
