import { settingsFile } from '../claude/layout.js';
import { makeScratch } from '../profile/scratch.js';
import type { Context } from '../system/context.js';
import { removeTree, writeFile } from '../system/write.js';
import type { SettingsFlag } from './additions.js';

export function privateSettingsFile({ store }: Context, json: string): SettingsFlag {
  const dir = makeScratch(store);
  writeFile(settingsFile(dir), json);
  return { value: settingsFile(dir), cleanUp: () => removeTree(dir) };
}
