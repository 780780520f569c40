// One command's record for one profile: written before anything is touched, and put right once it is known what came of it.
import { partsKeptIn } from '../claude/stored-login.js';
import { Backup } from '../profile/backups.js';
import { FORMAT } from '../profile/format.js';
import { profileId, type Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { isEmpty } from '../system/json.js';
import { groupBy } from '../system/text.js';
import type { Command } from './command.js';
import { diff } from './diff.js';
import { isInstall, keyOf, type Change, type Contents, type Entry } from './entry.js';
import { saveRecord, type JournalRecord } from './journal.js';
import type { Writing } from './kind.js';
import { KINDS } from './kinds/index.js';
import type { SignInValue } from './kinds/sign-in.js';

/** The entries that some changes are about, as they are now. */
export function readAffected(context: Context, profile: Profile, changes: Change[], all = isInstall): Contents {
  const keys = new Set(changes.map(keyOf));
  return [...groupBy(changes, ({ kind }) => kind)].flatMap(([kind, group]) =>
    KINDS[kind]
      .read(
        context,
        profile,
        group.map(({ name }) => name),
      )
      .filter((entry) => all(entry) || keys.has(keyOf(entry))),
  );
}

/** A file's bytes are read only when they are asked for, which may be after it has changed. */
const frozen = <T>(value: T): T => JSON.parse(JSON.stringify(value)) as T;

export class Recording {
  readonly backup: Backup;
  private readonly at = new Date().toISOString();
  private planned: Change[] = [];
  private before: Contents;
  private changes: Change[] = [];

  constructor(
    private readonly command: Command,
    profile: Profile,
  ) {
    this.backup = new Backup(command.context.store, profileId(profile), command.id);
    this.before = command.earlier?.get(profile.dir) ?? [];
  }

  /** Where the backups are, if something was replaced. */
  get location(): string | undefined {
    const replaces = ({ kind, before }: Change): boolean => {
      if (kind !== 'sign-in') return kind !== 'sync' && !this.command.move && before !== undefined;
      const { settings, stateEnv } = before as SignInValue;
      return !isEmpty({ ...settings, ...stateEnv }) || partsKeptIn(this.backup.folder).length > 0;
    };
    return this.changes.some(replaces) ? this.backup.location : undefined;
  }

  begin(writing: Writing, changes: Change[]): void {
    const [seen, kinds] = [
      new Set([...this.planned, ...this.before].map(keyOf)),
      new Set(this.planned.map(({ kind }) => kind)),
    ];
    const isNew = (entry: Entry | Change): boolean =>
      !seen.has(keyOf(entry)) && !(isInstall(entry) && kinds.has(entry.kind));
    this.before = [
      ...this.before,
      ...frozen(readAffected(this.command.context, writing.profile, changes).filter(isNew)),
    ];
    this.planned = [...this.planned, ...changes];
    if (!this.command.isRecorded) return;
    for (const change of changes) KINDS[change.kind].keep?.(writing, change);
    const done = new Set(this.changes.map(keyOf));
    const installed = changes.some(isInstall) ? this.before.filter(isInstall).map(keyOf) : undefined;
    this.save('unfinished', [...this.changes, ...changes.filter((change) => !done.has(keyOf(change)))], installed);
  }

  /** Returns what really changed. */
  finish(profile: Profile): Change[] {
    this.changes = diff(this.before, frozen(readAffected(this.command.context, profile, this.planned)));
    if (this.changes.length > 0 && this.command.isRecorded) this.save('done', this.changes);
    else this.backup.drop();
    return this.changes;
  }

  private save(state: JournalRecord['state'], changes: Change[], installed?: string[]): void {
    const { words, undoes, isAutomatic, move } = this.command;
    saveRecord(this.backup.folder, {
      format: FORMAT,
      command: words,
      at: this.at,
      state,
      isUndo: undoes && true,
      isAutomatic,
      move: move && { from: profileId(move.from), to: profileId(move.to) },
      changes,
      installed,
    });
  }
}
