// What each kind of entry has to know about itself.
import path from 'node:path';
import type { Rewrite } from '../claude/texts.js';
import { Backup } from '../profile/backups.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { linkStat } from '../system/files.js';
import type { Change, Entry, EntryName } from './entry.js';

/** What a write has at hand. */
export interface Writing {
  context: Context;
  profile: Profile;
  /** Where what it replaces is kept. */
  backup: Backup;
  /** When it takes a change back: the backup that was made then. */
  from?: string;
  /** In a move: the other profile. */
  counterpart?: Profile;
  signal: AbortSignal;
  /** The entries that this command has failed to write so far. */
  failed: EntryName[];
}

export interface Kind<Value> {
  /** At least the entries that are named. */
  read(context: Context, profile: Profile, names: string[]): Entry<Value>[];
  same(a: Value, b: Value): boolean;
  /** Joins what two sides have changed since `base`, if that can be done. A value that is absent has been removed. */
  merge?(base: Value, ours?: Value, theirs?: Value): { value?: Value } | undefined;
  /** The value with each path in it passed through `rewrite`. */
  rewrite?(entry: Entry<Value>, rewrite: Rewrite): Value;
  /** The value as it may be printed. */
  show(entry: Entry<Value>): unknown;
  /** The secrets that the value spells out. */
  secrets?(entry: Entry<Value>): string[];
  /** Claude's own files that a change writes, each with whether it puts a sign-in or a secret there. */
  touches(change: Change<Value>): [entry: string, isPrivate: boolean][];
  /** Throws, before anything is touched, if a change can't be made. */
  check?(context: Context, profile: Profile, change: Change<Value>): void;
  /** Backs up what the journal alone could not bring back. */
  keep?(writing: Writing, change: Change<Value>): void;
  /** All of a profile's changes of this kind are one write. Otherwise each is. */
  isWrittenAtOnce?: boolean;
  write(writing: Writing, changes: [Change<Value>, ...Change<Value>[]]): Promise<void> | void;
}

/** Trying again would not help, so `undo` leaves the entry and goes on. */
export function cannotUndo(why: string): Error {
  return failure('cannot_undo', why);
}

/** A file or folder in the backup that a change is taken back from. */
export function keptIn({ from }: Writing, entry: string): string {
  const file = path.join(from!, entry);
  if (!linkStat(file)) throw cannotUndo(`its backup is gone: ${file}`);
  return file;
}
