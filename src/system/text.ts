/** Escapes what a terminal would act on: control characters, and marks that reorder text. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  // The first use of a locale costs milliseconds.
  return `${amount < 1000 ? amount : amount.toLocaleString('en-US')} ${amount === 1 ? noun : plural}`;
}

/** "a, b, c and 4 more". */
export function someOf(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** One word for a POSIX shell, quoted only if it has to be. */
export function shellWord(text: string): string {
  return /^[\w@+:,./-]+$/.test(text) ? text : `'${text.replace(/'/g, "'\\''")}'`;
}

/** A 64-bit cache key. Loading node:crypto would take up a launch's whole time budget. */
export function fingerprint(bytes: Uint8Array): string {
  const words = new Int32Array(Math.ceil(bytes.length / 4));
  new Uint8Array(words.buffer).set(bytes);
  let low = 0x811c9dc5;
  let high = bytes.length;
  for (let index = 0; index < words.length; index++) {
    low = Math.imul(low ^ (low >>> 15) ^ words[index]!, 0x9e3779b1);
    high = Math.imul(high ^ (high >>> 13) ^ low, 0x5bd1e995);
  }
  return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
}

export function commaList(text: string): string[] {
  return text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

/** Whether a list of words has this one, followed by any of `endings`. A launch has no time to split its tables. */
export function findWord(list: string, word: string, endings = ''): string | undefined {
  const isGap = (at: number): boolean => !list[at]?.trim();
  for (let at = list.indexOf(word); word && at >= 0; at = list.indexOf(word, at + 1)) {
    const end = at + word.length;
    const ending = isGap(end) ? '' : list[end]!;
    if (isGap(at - 1) && endings.includes(ending) && isGap(end + ending.length)) return word + ending;
  }
  return undefined;
}

export function words(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

/** Node 20 has no Map.groupBy. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, [T, ...T[]]> {
  const groups = new Map<Key, [T, ...T[]]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}
