import { failure } from './failure.js';

export type JsonObject = Record<string, unknown>;

export function tooDeep(what: string, limit: number): Error {
  return failure('too_deep', `${what} is nested deeper than the limit of ${limit} levels.`);
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** For files that others write, where a value may have any shape. */
export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** Undefined if it is not JSON. Node's own error is dropped, as it quotes the text, which may hold a secret. */
export function tryParse(text: string | undefined): unknown {
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

const DEEPEST = 256;

function isDeeper(value: unknown, levels: number): boolean {
  return (
    typeof value === 'object' &&
    value !== null &&
    (levels === 0 || Object.values(value).some((item) => isDeeper(item, levels - 1)))
  );
}

/** As `tryParse`, for a value that will be walked. Nesting that would overflow the stack is refused. */
export function parseShallow(text: string | undefined, what: string): unknown {
  const value = tryParse(text);
  if (isDeeper(value, DEEPEST)) throw tooDeep(what, DEEPEST);
  return value;
}

export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function pick<T>(object: Record<string, T>, keep: (key: string, value: T) => boolean): Record<string, T> {
  return Object.fromEntries(Object.entries(object).filter(([key, value]) => keep(key, value)));
}

export function mapValues<T, U>(object: Record<string, T>, map: (value: T, key: string) => U): Record<string, U> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));
}

export function isEmpty(object: object): boolean {
  return Object.keys(object).length === 0;
}

/** The same text for equal values, whatever the order of their keys. */
export function canonical(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
}

/** With the keys of its objects in order. */
export function sorted<T>(value: T): T {
  return JSON.parse(canonical(value)) as T;
}

export function sameJson(a: unknown, b: unknown): boolean {
  return canonical(a) === canonical(b);
}

/** Objects merge by key and arrays gain what they lack; any other value of `over` wins. */
export function merge(base: JsonObject, over: JsonObject): JsonObject {
  const merged = mapValues(over, (value, key) => {
    const present = base[key];
    if (isObject(present) && isObject(value)) return merge(present, value);
    if (!Array.isArray(present) || !Array.isArray(value)) return value;
    const held = new Set(present.map(canonical));
    return [...asArray(present), ...asArray(value).filter((item) => !held.has(canonical(item)))];
  });
  return { ...base, ...merged };
}

/** Every value that is not an object, by its dotted path. */
export function leaves(object: JsonObject, prefix = ''): [path: string, value: unknown][] {
  return Object.entries(object).flatMap(([key, value]) =>
    isObject(value) ? leaves(value, `${prefix}${key}.`) : [[prefix + key, value] as [string, unknown]],
  );
}

export function valueAt(object: unknown, keys: string[]): unknown {
  return keys.reduce((value, key) => (isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined), object);
}

/** A copy with another value at `keys`. Undefined removes it, and any object above it that this leaves empty. */
export function withValueAt(object: JsonObject, keys: string[], value: unknown): JsonObject {
  if (value === undefined && valueAt(object, keys) === undefined) return object;
  const [key = '', ...rest] = keys;
  const inner = rest.length > 0 ? withValueAt(asObject(valueAt(object, [key])), rest, value) : value;
  const isGone = value === undefined && isEmpty(inner ?? {});
  return isGone ? pick(object, (other) => other !== key) : { ...object, [key]: inner };
}

/** `env.DEBUG`. A key that has a dot of its own is put in quotes. */
export function dotted(keys: string[]): string {
  return keys.map((key) => (/^[^."]+$/.test(key) ? key : JSON.stringify(key))).join('.');
}

export function undotted(name: string): string[] {
  return (name.match(/"(\\.|[^\\"])*"|[^."]+/g) ?? []).map((key) =>
    key.startsWith('"') ? String(tryParse(key)) : key,
  );
}

/** Three-way, key by key. Undefined if both sides have changed one value, differently. */
export function mergeEdits(base: unknown, ours: unknown, theirs: unknown): { value: unknown } | undefined {
  if (sameJson(base, ours)) return { value: theirs };
  if (sameJson(base, theirs) || sameJson(ours, theirs)) return { value: ours };
  if (![base, ours, theirs].every((side) => side === undefined || isObject(side))) return undefined;
  const merged = mapValues({ ...asObject(ours), ...asObject(theirs) }, (_value, key) =>
    mergeEdits(valueAt(base, [key]), valueAt(ours, [key]), valueAt(theirs, [key])),
  );
  return Object.values(merged).every(Boolean) ? { value: sorted(mapValues(merged, (one) => one!.value)) } : undefined;
}
