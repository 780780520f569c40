// ccp's line above the user's own status line. Its value is the program that prints it.
import { SETTINGS } from '../../claude/layout.js';
import { readSettings } from '../../claude/settings-file.js';
import { statusShimOf, withStatusShim } from '../../claude/status-line.js';
import type { EntryName } from '../entry.js';
import type { Kind } from '../kind.js';
import { editSettings, keepSettings } from './setting.js';

export const STATUS_LINE: EntryName = { kind: 'status line', name: '' };

export const statusLineKind: Kind<string> = {
  read(_context, { dir }) {
    const value = statusShimOf(readSettings(dir));
    return value ? [{ ...STATUS_LINE, value }] : [];
  },
  same: (a, b) => a === b,
  show: () => undefined,
  touches: () => [[SETTINGS, false]],
  keep: keepSettings,
  write: (writing, [{ after }]) => editSettings(writing, (settings) => withStatusShim(settings, after)),
};
