// How two profiles differ. A path into either's own directory counts as the same path.
import fs from 'node:fs';
import { isPluginEntry, isSpareSettings } from '../claude/entries.js';
import {
  enabledIds,
  needsInstall,
  PLUGIN_KEYS,
  readMarketplaces,
  sourceText,
  userInstalls,
} from '../claude/plugins.js';
import { userServers } from '../claude/servers.js';
import type { Settings } from '../claude/settings.js';
import { readSettings } from '../claude/settings-file.js';
import { withoutSignIn } from '../claude/sign-in.js';
import { type Rewrite, rewriteServer, rewriteSettings } from '../claude/texts.js';
import { walkConfiguration } from '../contents/configuration.js';
import { rewriteBytes } from '../contents/copy.js';
import { referenceReplacer } from '../contents/references.js';
import { sameServer } from '../install/servers.js';
import { withoutOwnSettings } from '../profile/own-settings.js';
import { type Profile, requireDirectory } from '../profile/profile.js';
import { accountOf, readSignIn, signInAt } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';
import { decode } from '../system/files.js';
import { asArray, asObject, canonical, isObject, leaves, pick, sameJson, tryParse } from '../system/json.js';
import { holdsKey, isSecretName, withoutUrlSecrets } from '../system/secrets.js';
import { count, unique } from '../system/text.js';
import { accountSummary } from './accounts.js';

export interface Difference {
  kind: 'sign-in' | 'setting' | 'marketplace' | 'plugin' | 'server' | 'file';
  name: string;
  /** What each side has, or null if it has none. */
  a: string | null;
  b: string | null;
}

const HIDDEN = 'differs';
const PRESENT = 'present';

function compare<T>(
  kind: Difference['kind'],
  a: Map<string, T>,
  b: Map<string, T>,
  show: (value: T, other: T | undefined, name: string) => string,
  same: (a: T, b: T, name: string) => boolean = sameJson,
): Difference[] {
  return unique([...a.keys(), ...b.keys()])
    .sort()
    .flatMap((name) => {
      const [left, right] = [a.get(name), b.get(name)];
      if (left !== undefined && right !== undefined && same(left, right, name)) return [];
      return [
        {
          kind,
          name,
          a: left === undefined ? null : show(left, right, name),
          b: right === undefined ? null : show(right, left, name),
        },
      ];
    });
}

const hidden = (_value: unknown, other: unknown): string => (other === undefined ? PRESENT : HIDDEN);

/** Only what can't be a secret is shown: any variable, header or command might hold one. */
function showSetting(value: unknown, other: unknown, key: string): string {
  const isPlain = (item: unknown): boolean =>
    typeof item !== 'string' || (!holdsKey(item) && !/[=@]|: |\s-/.test(item) && !item.split(/\W+/).some(isSecretName));
  if (/^(env|pluginConfigs)\.|\.(headers|command)\b/.test(key) || isSecretName(key) || /Helper$/.test(key))
    return hidden(value, other);
  if (!Array.isArray(value)) return [value, other].every(isPlain) ? String(value) : hidden(value, other);
  const others = new Set(asArray(other).map(canonical));
  const extra = asArray(value).filter((item) => !others.has(canonical(item)));
  if (extra.length === 0) return count(value.length, 'entry', 'entries');
  return `+ ${extra.every((item) => typeof item === 'string' && isPlain(item)) ? extra.join(', ') : count(extra.length, 'entry', 'entries')}`;
}

export function diffProfiles(context: Context, a: Profile, b: Profile): Difference[] {
  const { home } = context;
  const mark = referenceReplacer(home, [requireDirectory(a).dir, requireDirectory(b).dir], () => '<profile>');
  const neutral: Rewrite = (text, syntax) => mark(text, syntax).replaceAll('(/<profile>', '(<profile>');
  const neutralSettings = (settings: Settings): Settings =>
    rewriteSettings(withoutSignIn(withoutOwnSettings(settings, home)), neutral);
  const both = <T>(read: (profile: Profile) => Iterable<readonly [string, T]>): [Map<string, T>, Map<string, T>] => [
    new Map(read(a)),
    new Map(read(b)),
  ];

  const signIns = both((profile) => {
    const { label = accountSummary(context, readSignIn(context, profile)).account ?? 'signed out', identity } =
      accountOf(readSignIn(context, profile)) ?? {};
    const { organizationName, organizationUuid } = identity ?? {};
    const organization =
      organizationName && organizationUuid
        ? `${organizationName} (${organizationUuid})`
        : (organizationName ?? organizationUuid);
    return [['account', label] as const, ...(organization ? [['organization', organization] as const] : [])];
  });
  const signInKeys = both((profile) => leaves(rewriteSettings(signInAt(profile), neutral)));
  const settings = both(({ dir }) => {
    const all = neutralSettings(readSettings(dir));
    const installed = userInstalls(dir).map(({ id }) => id);
    const enabledPlugins = pick(asObject(all.enabledPlugins), (id) => !needsInstall(id) || !installed.includes(id));
    return leaves({ ...pick(all, (key) => !PLUGIN_KEYS.includes(key)), enabledPlugins });
  });
  const marketplaces = both(({ dir }) =>
    readMarketplaces(dir).map((market) => [market.name, neutral(sourceText(market), 'plain')]),
  );
  const plugins = both(({ dir }) => {
    const enabled = enabledIds(readSettings(dir));
    return userInstalls(dir).map(({ id, version }) => [id, `${version}${enabled.includes(id) ? '' : ' (off)'}`]);
  });
  const servers = both((profile) =>
    Object.entries(userServers(profile)).map(([name, server]) => [name, rewriteServer(server, neutral)]),
  );
  const files = both((profile) =>
    [...walkConfiguration(profile, { home, apart: isPluginEntry })].flatMap((item) =>
      item.type === 'file' ? [[item.entry, item.file] as const] : [],
    ),
  );

  const sameFile = (left: string, right: string, entry: string): boolean => {
    const [one, other] = [fs.readFileSync(left), fs.readFileSync(right)];
    if (one.equals(other)) return true;
    const [first, second] = isSpareSettings(entry) ? [tryParse(decode(one)), tryParse(decode(other))] : [];
    if (isObject(first) && isObject(second)) return sameJson(neutralSettings(first), neutralSettings(second));
    return rewriteBytes(entry, one, neutral).equals(rewriteBytes(entry, other, neutral));
  };
  return [
    ...compare('sign-in', ...signIns, String),
    ...compare('sign-in', ...signInKeys, hidden),
    ...compare('setting', ...settings, showSetting),
    ...compare('marketplace', ...marketplaces, withoutUrlSecrets),
    ...compare('plugin', ...plugins, String),
    ...compare('server', ...servers, hidden, sameServer),
    ...compare('file', ...files, hidden, sameFile),
  ];
}
