// The part of a profile's settings that may go into git.
import { needsInstall, PLUGIN_KEYS } from '../claude/plugins.js';
import { type Settings, settingsEnv, withEnv, withoutHomeExcludes, withoutStorage } from '../claude/settings.js';
import { type SignIn, withoutSignIn } from '../claude/sign-in.js';
import { urlHoldsSecret } from '../contents/server-secrets.js';
import { asObject, isEmpty, isObject, type JsonObject, leaves, mapValues, pick } from '../system/json.js';
import { holdsKey, holdsPassword, isSecretName, looksRandom } from '../system/secrets.js';

export interface SettingsSecret {
  key: string;
  value: string;
}

function isSecret(keys: string[], value: unknown): value is string {
  if (typeof value !== 'string' || value === '' || /^(\w+ )?\$\{?\w+\}?$/.test(value)) return false;
  const isFreeValue = keys.some((key) => ['env', 'headers', 'pluginConfigs'].includes(key));
  // A hook or a deny rule is never dropped for what it holds. A key in one stops the export instead.
  const isDispensable = isFreeValue || keys.join('.') === 'permissions.allow';
  const looksSecret =
    holdsKey(value) ||
    value.split(/[\s"'()]/).some(urlHoldsSecret) ||
    holdsPassword(value) ||
    (isFreeValue &&
      (/^(Bearer|Basic) |=(Bearer|Basic)\b/.test(value) || (looksRandom(value) && /^[\w+=-]+$/.test(value))));
  return isSecretName(keys.at(-1)!) || (isDispensable && looksSecret);
}

function withoutSecrets(value: unknown, keys: string[], secrets: SettingsSecret[]): unknown {
  const keeps = (item: unknown, at: string[]): boolean =>
    !(isSecret(at, item) && secrets.push({ key: at.join('.'), value: item }));
  if (Array.isArray(value)) {
    const items = keys.join('.') === 'permissions.allow' ? value.filter((item) => keeps(item, keys)) : value;
    return items.map((item) => withoutSecrets(item, keys, secrets));
  }
  if (!isObject(value)) return value;
  return mapValues(
    pick(value, (key, item) => keeps(item, [...keys, key])),
    (item, key) => withoutSecrets(item, [...keys, key], secrets),
  );
}

export function exportSettings(
  original: Settings,
  own: SignIn,
  home: string,
): { settings: Settings; secrets: SettingsSecret[]; signIn: SettingsSecret[] } {
  const rest: JsonObject = pick(
    withoutStorage(withoutSignIn(withoutHomeExcludes(original, home), own)),
    (key) => !PLUGIN_KEYS.includes(key) && key !== 'mcpServers',
  );
  const enabledPlugins = pick(asObject(original.enabledPlugins), (id) => !needsInstall(id));
  const secrets: SettingsSecret[] = [];
  const settings = asObject(withoutSecrets(isEmpty(enabledPlugins) ? rest : { ...rest, enabledPlugins }, [], secrets));
  const signIn = leaves(own).map(([key, value]) => ({ key, value: String(value) }));
  return { settings: withEnv(settings, settingsEnv(settings)), secrets, signIn };
}
