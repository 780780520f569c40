import { usageFailure } from '../system/failure.js';

export const DEFAULT = 'default';
export const ALL = 'all';

const ASCII_NAME = /^[A-Za-z0-9][\w.-]{0,63}$/;
// Built on demand, as compiling Unicode classes is a measurable part of a launch.
const anyName = (): RegExp => new RegExp('^[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}._-]{0,63}$', 'u');
/** A name becomes a file name, which has at most 255 bytes with its endings. */
const MAX_BYTES = 200;

/** Names are the same if their keys are: letter case and Unicode form don't count. */
export function nameKey(name: string): string {
  return ASCII_NAME.test(name)
    ? name.toLowerCase()
    : name.normalize('NFKC').toLowerCase().toUpperCase().toLowerCase().normalize('NFC');
}

export function sameName(a: string, b: string): boolean {
  return nameKey(a) === nameKey(b);
}

export function isName(text: string): boolean {
  if (ASCII_NAME.test(text)) return true;
  const key = nameKey(text);
  return anyName().test(text.normalize('NFC')) && Buffer.byteLength(key) <= MAX_BYTES && !/[/\\\s]/.test(key);
}

/** Returns the name as it is stored. */
export function checkNewName(name: string, platform: NodeJS.Platform): string {
  if (!isName(name)) {
    const rule =
      'A name has up to 64 letters, digits, dots, underscores and hyphens, and starts with a letter or digit.';
    throw usageFailure(`"${name}" can't be a profile name.`, rule);
  }
  const isDevice = platform === 'win32' && /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/.test(nameKey(name));
  if (isDevice || [DEFAULT, ALL].includes(nameKey(name)))
    throw usageFailure(`The name "${name}" is reserved.`, 'Choose another.');
  return name.normalize('NFC');
}
