// Settings, taken apart into the pieces that can change one by one, and put together again.
import {
  asArray,
  asObject,
  asString,
  canonical,
  dotted,
  isObject,
  undotted,
  valueAt,
  withValueAt,
} from '../system/json.js';
import { groupBy, unique } from '../system/text.js';
import { needsInstall } from './plugins.js';
import type { Settings } from './settings.js';
import { classOfKey } from './settings-keys.js';
import { classOfVariable } from './variable-classes.js';
import { isStorageVariable } from './variables.js';

export interface SettingsPart {
  /** Dotted, as in `env.DEBUG`. */
  name: string;
  /** The value is one member of the list of that name, such as a permission rule or a hook. */
  isMember?: boolean;
  value: unknown;
}

/** Objects whose keys belong together. */
const WHOLE =
  /^(statusLine|subagentStatusLine|fileSuggestion|policyHelper|spinnerVerbs|(extraKnownMarketplaces|additionalMarketplaces|mcpServers|managedMcpServers)\..+)$/;
/** Lists that allow only what they name, so that an empty one differs from none. */
const ALLOW_LIST =
  /^(availableModels|strictKnownMarketplaces|allowed(Marketplaces|McpServers|HttpHookUrls|ChannelPlugins)|httpHookAllowedEnvVars)$/;
/** The other lists whose order does not matter. */
const SET =
  /^((permissions|hooks|sandbox|worktree|autoMode)\.(?!.*args$).+|claudeMdExcludes|(en|dis)abledMcpjsonServers|denied\w+|blockedMarketplaces|pluginSuggestionMarketplaces|companyAnnouncements|sshConfigs|footerLinksRegexes)$/;

export function holdsMembers(name: string): boolean {
  return SET.test(name) || ALLOW_LIST.test(name);
}

const isHookEvent = (name: string): boolean => /^hooks\.[^.]+$/.test(name);

/** A hook's event and matcher. Undefined for anything else. */
export function placeOfHook({ name, isMember, value }: SettingsPart): string | undefined {
  return isMember && isHookEvent(name) ? `${name} ${asString(asObject(value).matcher) ?? ''}` : undefined;
}

/** Hooks stand in groups that share a matcher. As a member, each has a group to itself. */
function membersOf(name: string, list: unknown[]): unknown[] {
  const split = (group: unknown): unknown[] =>
    isObject(group) && Array.isArray(group.hooks)
      ? group.hooks.map((hook: unknown) => ({ ...group, hooks: [hook] }))
      : [group];
  return isHookEvent(name) ? list.flatMap(split) : list;
}

export function partsOf(settings: Settings, above: string[] = []): SettingsPart[] {
  return Object.entries(settings).flatMap(([key, value]) => {
    const name = dotted([...above, key]);
    if (isObject(value) && !WHOLE.test(name)) return partsOf(value, [...above, key]);
    if (!Array.isArray(value) || !holdsMembers(name)) return [{ name, value }];
    const members = membersOf(name, value).map((member) => ({ name, isMember: true, value: member }));
    return ALLOW_LIST.test(name) ? [{ name, value: [] }, ...members] : members;
  });
}

function changeList(name: string, list: unknown[], removed: unknown[], added: unknown[]): unknown[] {
  const gone = new Set(removed.map(canonical));
  const kept = list.flatMap((item) => {
    const members = membersOf(name, [item]);
    const staying = members.filter((member) => !gone.has(canonical(member)));
    if (staying.length === members.length) return [item];
    const hooks = staying.flatMap((member) => asArray(asObject(member).hooks));
    return hooks.length > 0 ? [{ ...asObject(item), hooks }] : [];
  });
  const held = new Set(membersOf(name, kept).map(canonical));
  return [...kept, ...added.filter((member) => !held.has(canonical(member)))];
}

/** Whatever the parts do not name stays as it is, in its order. */
export function changeParts(settings: Settings, removed: SettingsPart[], added: SettingsPart[]): Settings {
  const [going, coming] = [removed, added].map((parts) => groupBy(parts, ({ name }) => name));
  const members = (parts: SettingsPart[]): unknown[] => parts.flatMap((part) => (part.isMember ? [part.value] : []));
  return unique([...going!.keys(), ...coming!.keys()]).reduce((result, name) => {
    const [gone, fresh, keys] = [going!.get(name) ?? [], coming!.get(name) ?? [], undotted(name)];
    const [present, whole] = [valueAt(result, keys), fresh.find((part) => !part.isMember)];
    const isList = holdsMembers(name) && (whole ? Array.isArray(whole.value) : true);
    if (!isList) return withValueAt(result, keys, whole?.value);
    const list = changeList(name, asArray(present), members(gone), members(fresh));
    const staysEmpty = ALLOW_LIST.test(name) && (whole ?? (present && gone.every((part) => part.isMember)));
    return withValueAt(result, keys, list.length > 0 || staysEmpty ? list : undefined);
  }, settings);
}

/** The name of the environment variable that stands at `keys`, if one does. */
export function variableAt([key, name]: string[]): string | undefined {
  return key === 'env' ? name : undefined;
}

/** Whether it would send Claude to another directory's login or plugins. */
export function leadsOut(keys: string[]): boolean {
  return isStorageVariable(variableAt(keys) ?? '');
}

export function isIgnoredServer([key]: string[]): boolean {
  return key === 'mcpServers';
}

/** Whether a setting means the same in another directory. Plugins, marketplaces and servers have to be installed there. */
export function canTravel(keys: string[]): boolean {
  const [key = '', inner = ''] = keys;
  if (key === 'enabledPlugins') return !needsInstall(inner);
  return key !== 'extraKnownMarketplaces' && classOfKey(key) !== 'storage' && !leadsOut(keys) && !isIgnoredServer(keys);
}

/** Whether leaving a setting out takes no safeguard away. */
export function isDispensable(keys: string[]): boolean {
  return ['env', 'pluginConfigs'].includes(keys[0]!) || dotted(keys) === 'permissions.allow' || !classOfKey(keys[0]!);
}

/** What a setting could do to someone who takes it from a stranger. Undefined if it is known to be harmless. */
export function riskOf(keys: string[]): string | undefined {
  const [name, kind, variable] = [dotted(keys), classOfKey(keys[0]!), variableAt(keys)];
  if (kind === 'harmless' || /^permissions\.(deny|ask)$/.test(name)) return undefined;
  if (variable !== undefined) return classOfVariable(variable) === 'endpoint' ? 'endpoint' : 'variable';
  if (keys[0] === 'hooks' || keys[0] === 'permissions') return keys[0] === 'hooks' ? 'hook' : 'permission';
  return kind === 'helper' || kind === 'runs code' ? 'helper' : 'setting';
}
