// What a profile follows, and what its last sync saw. They lie in the store, and go back with the entries that they explain.
import fs from 'node:fs';
import path from 'node:path';
import { followingFile, readFollowing, seenFile, type Following, type Source } from '../../profile/following.js';
import { FORMAT } from '../../profile/format.js';
import { firstNameOf, type Profile } from '../../profile/profile.js';
import type { Context } from '../../system/context.js';
import { sameJson, type JsonObject } from '../../system/json.js';
import { withoutUrlSecrets } from '../../system/urls.js';
import { removeTree, writeFile, writeJson } from '../../system/write.js';
import { entriesOf, type Change, type EntryName } from '../entry.js';
import { keptIn, type Kind } from '../kind.js';
import { digestOf, fileAt } from './file.js';

const SYNC_STATE: EntryName = { kind: 'sync', name: 'state' };

/** Its name in a backup. */
export const KEPT_STATE = '.ccp-seen.json';

interface State {
  digest: string;
  /** For a state that is yet to be written, and depends on what has failed. */
  text?: (failed: EntryName[]) => string;
}

export const isSyncState = ({ kind, name }: EntryName): boolean => kind === SYNC_STATE.kind && name === SYNC_STATE.name;

export function saveFollowing(store: string, profile: Profile, following: Following): void {
  writeJson(followingFile(store, profile), { format: FORMAT, ...following });
}

function valuesOf({ sources, auto }: Following): JsonObject {
  return { ...(sources.length > 0 && { sources }), ...(auto && { auto }) };
}

export function followingChanges({ store }: Context, profile: Profile, edit: Partial<Following>): Change[] {
  const present = readFollowing(store, profile);
  const [before, after] = [present, { ...present, ...edit }].map(valuesOf);
  return Object.keys(edit).flatMap((name) =>
    sameJson(before![name], after![name]) ? [] : [{ kind: 'sync', name, before: before![name], after: after![name] }],
  );
}

export function stateChange(context: Context, profile: Profile, text: State['text']): Change {
  const [present] = syncKind.read(context, profile, [SYNC_STATE.name]);
  return { ...SYNC_STATE, before: present?.value, after: { digest: '', text }, task: 'write' };
}

export const syncKind: Kind<unknown> = {
  read({ store }, profile, names) {
    const state = names.includes(SYNC_STATE.name) ? fileAt(seenFile(store, profile)) : undefined;
    return [
      ...entriesOf('sync', Object.entries(valuesOf(readFollowing(store, profile)))).filter(({ name }) =>
        names.includes(name),
      ),
      ...(state ? [{ ...SYNC_STATE, value: { digest: digestOf(state) } }] : []),
    ];
  },
  same: sameJson,
  show: ({ name, value }) =>
    name === 'sources'
      ? (value as Source[])
          .map(({ type, id }) => (type === 'profile' && !path.isAbsolute(id) ? firstNameOf(id) : withoutUrlSecrets(id)))
          .join(', ')
      : name === 'auto'
        ? 'on'
        : undefined,
  touches: () => [],
  keep({ context, profile, backup }, change) {
    if (isSyncState(change)) backup.copyAs(seenFile(context.store, profile), KEPT_STATE);
  },
  write(writing, [change]) {
    const [{ store }, { profile }, { name, after }] = [writing.context, writing, change];
    if (!isSyncState(change)) {
      const { sources = [], auto } = { ...readFollowing(store, profile), [name]: after } as Partial<Following>;
      return saveFollowing(store, profile, { sources, auto });
    }
    if (!after) return removeTree(seenFile(store, profile));
    writeFile(
      seenFile(store, profile),
      (after as State).text?.(writing.failed) ?? fs.readFileSync(keptIn(writing, KEPT_STATE)),
    );
  },
};
