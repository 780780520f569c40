// The words that the manual uses for what a profile holds.
import { canonical } from '../system/json.js';

export const CONTENT_KINDS = ['setting', 'file', 'marketplace', 'plugin', 'server'] as const;

/** These are not contents, so they are never compared or followed, but they change in the same way. */
type OtherKind = 'sign-in' | 'link' | 'sync' | 'status line' | 'history' | 'prompts' | 'project';

export type KindName = (typeof CONTENT_KINDS)[number] | OtherKind;

export interface EntryName {
  kind: KindName;
  name: string;
  /** One of several of that name, known by its value: a permission rule, a hook or the like. */
  isMember?: boolean;
}

export interface Entry<Value = unknown> extends EntryName {
  value: Value;
}

export type Contents = Entry[];

/** Without `before` an entry is added, and without `after` it is removed. */
export interface Change<Value = unknown> extends EntryName {
  before?: Value;
  after?: Value;
  /** To be carried out even if both sides look the same, since only that tells what comes of it. */
  task?: 'write' | 'update';
}

/** The same for all members of one list. */
export const nameOf = ({ kind, name }: EntryName): string => `${kind} ${name}`;

export function keyOf(entry: Entry | Change): string {
  const value = 'value' in entry ? entry.value : entry.before === undefined ? entry.after : entry.before;
  return `${nameOf(entry)}${entry.isMember ? ` ${canonical(value)}` : ''}`;
}

/** Claude installs these, and chooses their names, versions and dependencies. */
export const isInstall = ({ kind }: EntryName): boolean => kind === 'plugin' || kind === 'marketplace';

/** There can be thousands of these. */
export const isFile = ({ kind }: Pick<EntryName, 'kind'>): boolean => kind === 'file' || kind === 'history';

/** These are written in one step, so even a command that was killed left them old or new. */
export const isAtomic = ({ kind }: EntryName): boolean =>
  ['setting', 'file', 'status line', 'history', 'prompts', 'project'].includes(kind);

export function entriesOf<Value>(kind: KindName, values: Iterable<readonly [string, Value]>): Entry<Value>[] {
  return Array.from(values, ([name, value]) => ({ kind, name, value }));
}

export function ofKind<Value>(kind: KindName, contents: Contents): Entry<Value>[] {
  return contents.filter((entry) => entry.kind === kind) as Entry<Value>[];
}

/** The entries as they are on one side of some changes. */
export function sideOf<Value>(changes: Change<Value>[], side: 'before' | 'after'): Entry<Value>[] {
  return changes.flatMap(({ kind, name, isMember, [side]: value }) =>
    value === undefined ? [] : [{ kind, name, isMember, value }],
  );
}
