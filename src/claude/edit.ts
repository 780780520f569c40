// Changing the JSON files that a running Claude writes too. Each edit holds Claude's own lock on the file.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, failure } from '../system/failure.js';
import { linkStat, readText, stat } from '../system/files.js';
import { isEmpty, isObject, parseShallow, pick, sameJson, type JsonObject } from '../system/json.js';
import { ageOf } from '../system/time.js';
import { makePrivateDir, removeTree, writeJson } from '../system/write.js';
import { CREDENTIALS, stateFile, type ConfigDir } from './layout.js';
import { readState, readStateKeys } from './state.js';

/** Claude takes a lock that has not been touched for this long to be abandoned. */
const STALE = 10_000;

/** `work` has to be quick: after half a second, Claude writes its settings without the lock. */
async function withClaudesLock(file: string, work: () => void): Promise<void> {
  const lock = path.basename(file) === CREDENTIALS ? path.join(file, '../.storage-write.lock') : `${file}.lock`;
  if (!stat(path.dirname(lock))) makePrivateDir(path.dirname(lock));
  for (;;) {
    try {
      fs.mkdirSync(lock);
      break;
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw error;
      if (Math.abs(ageOf(stat(lock)?.mtimeMs ?? Date.now())) > STALE) removeTree(lock);
      await sleep(10);
    }
  }
  try {
    work();
  } finally {
    removeTree(lock);
  }
}

/** Writes only if `edit` changes something. `read` must throw if the file is damaged. */
export async function editJson(
  file: string,
  read: () => JsonObject,
  edit: (value: JsonObject) => JsonObject,
  write = (value: JsonObject): void => writeJson(file, value),
): Promise<void> {
  const seen = read();
  if (!sameJson(seen, edit(seen))) await withClaudesLock(file, () => write(edit(read())));
}

/** Replaces the top-level `keys` of `.claude.json` by what `edit` makes of them. */
export function editState(config: ConfigDir, keys: string[], edit: (part: JsonObject) => JsonObject): Promise<void> {
  return editJson(
    stateFile(config),
    () => readStateKeys(config, keys),
    edit,
    (part) => writeJson(stateFile(config), { ...pick(readState(config), (key) => !keys.includes(key)), ...part }),
  );
}

export function editSecretStore(dir: string, edit: (store: JsonObject) => JsonObject): Promise<void> {
  const file = path.join(dir, CREDENTIALS);
  const read = (): JsonObject => {
    const store = parseShallow(readText(file)?.trim() || '{}', file);
    if (!isObject(store))
      throw failure('damaged_state', `${file} is damaged.`, 'Mend it, or move it away and sign in again.');
    return store;
  };
  return editJson(file, read, edit, (store) => {
    // A link may lead to another profile's login, which has to stay.
    if (isEmpty(store) || linkStat(file)?.isSymbolicLink()) removeTree(file);
    if (!isEmpty(store)) writeJson(file, store);
  });
}
