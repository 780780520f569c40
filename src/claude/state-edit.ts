// Changing the files in which Claude keeps its state and its login. A running Claude writes them too.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '../system/failure.js';
import { linkStat, peekJson, stat } from '../system/files.js';
import { isEmpty, type JsonObject, pick, sameJson } from '../system/json.js';
import { ageOf } from '../system/time.js';
import { removeTree, writeJson } from '../system/write.js';
import { type ConfigDir, CREDENTIALS, stateFile } from './layout.js';
import { readState, readStateKeys } from './state.js';

/** Claude takes a lock that has not been touched for this long to be abandoned. */
const STALE = 10_000;

async function withClaudesLock(file: string, work: () => void): Promise<void> {
  const lock = `${file}.lock`;
  for (;;) {
    try {
      fs.mkdirSync(lock);
      break;
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw error;
      if (ageOf(stat(lock)?.mtimeMs ?? Date.now()) > STALE) removeTree(lock);
      await sleep(10);
    }
  }
  try {
    work();
  } finally {
    removeTree(lock);
  }
}

/** Replaces the top-level `keys` by what `edit` makes of them. It writes only if that changes something. */
export async function editState(
  config: ConfigDir,
  keys: string[],
  edit: (part: JsonObject) => JsonObject,
): Promise<void> {
  const seen = readStateKeys(config, keys);
  if (sameJson(seen, edit(seen))) return;
  await withClaudesLock(stateFile(config), () => {
    const state = readState(config);
    const part = edit(pick(state, (key) => keys.includes(key)));
    writeJson(stateFile(config), { ...pick(state, (key) => !keys.includes(key)), ...part });
  });
}

export function forgetSubscription(dir: string): void {
  const file = path.join(dir, CREDENTIALS);
  const rest = pick(peekJson(file), (key) => key !== 'claudeAiOauth');
  // A link may lead to another profile's login, which has to stay.
  if (isEmpty(rest) || linkStat(file)?.isSymbolicLink()) removeTree(file);
  if (!isEmpty(rest)) writeJson(file, rest);
}
