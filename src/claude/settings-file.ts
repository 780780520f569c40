// Reading settings where a damaged file must stop the work.
import { failure } from '../system/failure.js';
import { readText } from '../system/files.js';
import { isObject } from '../system/json.js';
import { parseWritten } from '../system/json-syntax.js';
import { settingsFile } from './layout.js';
import type { Settings } from './settings.js';

export function parseSettings(text: string, what: string): Settings {
  const settings = text.trim() === '' ? {} : parseWritten(text, what, { strict: true });
  if (!isObject(settings)) throw failure('bad_json', `${what} must hold a JSON object.`);
  return settings;
}

export function readSettings(dir: string): Settings {
  const file = settingsFile(dir);
  return parseSettings(readText(file) ?? '', file);
}
