export type JsonObject = Record<string, unknown>;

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
