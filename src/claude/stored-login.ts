// Moving a stored login out of a config directory and back. It is never revoked, and never in use in two places.
import path from 'node:path';
import fse from 'fs-extra';
import { entriesAtDepth } from '../system/disk.js';
import { isDirectory, peekJson, readBytes, stat } from '../system/files.js';
import { asString, withValueAt } from '../system/json.js';
import { removeTree, writeFile, writeJson } from '../system/write.js';
import { editSecretStore, editState } from './edit.js';
import { type ConfigDir, CONSOLE_FOLDER, CREDENTIALS } from './layout.js';
import { consoleLogin, type Identity, LOGIN_STATE_KEYS, loginFingerprint } from './login.js';
import { readStateKeys } from './state.js';

export type LoginPart = 'subscription' | 'console' | 'key';

const SUBSCRIPTION = ['claudeAiOauth'];
const KEY_FILE = 'console-key.json';

/** The parts that are there, each as text that tells whether it has been written since. */
export function storedParts(config: ConfigDir, hasConsoleFolder: boolean): Map<LoginPart, string> {
  const consoleDir = path.join(config.dir, CONSOLE_FOLDER);
  const written = (): unknown[] => entriesAtDepth(consoleDir, 2).map(({ file }) => stat(file)?.mtimeMs);
  const marks: [LoginPart, string | undefined][] = [
    ['subscription', loginFingerprint(config.dir)],
    ['console', hasConsoleFolder && consoleLogin(consoleDir) ? written().join() : undefined],
    ['key', asString(readStateKeys(config, LOGIN_STATE_KEYS).primaryApiKey)],
  ];
  return new Map(marks.flatMap(([part, mark]) => (mark ? [[part, mark]] : [])));
}

export function partsKeptIn(folder: string): LoginPart[] {
  const kept = {
    subscription: loginFingerprint(folder),
    console: stat(path.join(folder, CONSOLE_FOLDER)),
    key: stat(path.join(folder, KEY_FILE)),
  };
  return (Object.keys(kept) as LoginPart[]).filter((part) => kept[part]);
}

/** MCP servers' sign-ins and plugins' secrets stay. */
export async function setLoginAside(config: ConfigDir, part: LoginPart, folder: string): Promise<void> {
  const { dir } = config;
  if (part === 'console') return fse.moveSync(path.join(dir, CONSOLE_FOLDER), path.join(folder, CONSOLE_FOLDER));
  if (part === 'key') {
    writeJson(path.join(folder, KEY_FILE), readStateKeys(config, LOGIN_STATE_KEYS));
    return editState(config, ['primaryApiKey'], () => ({}));
  }
  writeFile(path.join(folder, CREDENTIALS), readBytes(path.join(dir, CREDENTIALS))!);
  await editSecretStore(dir, (store) => withValueAt(store, SUBSCRIPTION, undefined));
}

export async function bringLoginBack(config: ConfigDir, part: LoginPart, folder: string): Promise<void> {
  const name = { console: CONSOLE_FOLDER, key: KEY_FILE, subscription: CREDENTIALS }[part];
  const kept = path.join(folder, name);
  if (part === 'console') return fse.moveSync(kept, path.join(config.dir, name), { overwrite: true });
  if (part === 'key') await editState(config, LOGIN_STATE_KEYS, () => peekJson(kept));
  else await editSecretStore(config.dir, (store) => ({ ...peekJson(kept), ...store }));
  removeTree(kept);
}

/** Sets the account that a `.claude.json` shows. Without one, Claude asks for it again once there is a login. */
export async function showAccount(config: ConfigDir, identity: Identity | undefined): Promise<void> {
  if (isDirectory(config.dir))
    await editState(config, ['oauthAccount'], () => (identity ? { oauthAccount: identity } : {}));
}
