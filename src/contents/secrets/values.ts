// Secrets in settings, where a value's place says something about it.
import { classOfKey, holdsFreeValues } from '../../claude/settings-keys.js';
import { isObject, mapValues } from '../../system/json.js';
import type { TextKind } from './rules.js';
import { findSecrets, MASK, replaceSpans } from './text.js';
import { isSecretName, isWordy } from './words.js';

/** Whether the value of a variable, a header or an option is a secret as a whole. */
export function isSecretValue(name: string, value: unknown): boolean {
  if (typeof value !== 'string' || /^(\w+ )?(\$\{?\w+(:-)?\}?)?$|^(true|false|[01])$/.test(value)) return false;
  if (
    isSecretName(name) ||
    /HEADERS$/.test(name) ||
    /^(Bearer|Basic) |=(Bearer|Basic)\b/.test(value) ||
    findSecrets(value, 'live').length > 0
  )
    return true;
  const isOneWord = !/_ID$/.test(name) && !/\s|^[~./$]|^\{\{|^[A-Za-z]:[\\/]|:\/\//.test(value);
  return isOneWord && (!isWordy(value) || /secret/i.test(value));
}

/** Passes each secret in a setting's value, at the path `keys`, through `hide`. */
function hideSecrets(
  value: unknown,
  keys: string[],
  hide: (secret: string) => string,
  kind: TextKind = 'live',
): unknown {
  if (isObject(value)) return mapValues(value, (item, key) => hideSecrets(item, [...keys, key], hide, kind));
  const name = keys.at(-1) ?? '';
  if (Array.isArray(value)) {
    // In a list of arguments, the one before says what this one is.
    const isFlagged = (item: unknown, before: string): item is string =>
      typeof item === 'string' && findSecrets(before + item, kind).some(({ start }) => start === before.length);
    return value.map((item, at) =>
      name === 'args' && at > 0 && isFlagged(item, ` ${String(value[at - 1])} `)
        ? hide(item)
        : hideSecrets(item, keys, hide, kind),
    );
  }
  if (typeof value !== 'string') return value;
  const echoed =
    classOfKey(name) === 'helper' && /^(?:echo|printf) (?:\S+ )?["']?([^\s"'$`;|&<>]+)["']?$/.exec(value)?.[1];
  const spans = findSecrets(value, kind, echoed ? [echoed] : []);
  const isNamed = isSecretName(name) && (holdsFreeValues(keys) || !classOfKey(keys[0]!));
  const isWhole =
    (isNamed || (kind === 'live' && holdsFreeValues(keys) && spans.length === 0)) && isSecretValue(name, value);
  return isWhole ? hide(value) : replaceSpans(value, spans, hide);
}

/** A setting's value as it may be shown. As a `document`, only what is plainly a secret is masked. */
export function maskValue(value: unknown, keys: string[], kind?: TextKind): unknown {
  return hideSecrets(value, keys, () => MASK, kind);
}

export function secretsInValue(value: unknown, keys: string[]): string[] {
  const found: string[] = [];
  hideSecrets(value, keys, (secret) => (found.push(secret), secret));
  return found;
}

/** Masks secrets from elsewhere in a profile, however they look here. */
export function maskKnown(value: unknown, known: string[], hide: (secret: string) => string = () => MASK): unknown {
  const mask = (_key: string, item: unknown): unknown =>
    typeof item === 'string' ? known.reduce((text, secret) => text.replaceAll(secret, hide), item) : item;
  return JSON.parse(JSON.stringify(value, mask));
}
