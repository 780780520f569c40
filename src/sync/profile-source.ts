// A profile, read as a source. Whatever of it can't be read is unknown, and so never removed from those that follow it.
import path from 'node:path';
import { INSTALLED_PLUGINS, KNOWN_MARKETPLACES, SETTINGS, settingsFile, stateFile } from '../claude/layout.js';
import type { PluginState } from '../claude/plugin-state.js';
import { REGISTRIES } from '../claude/plugins.js';
import type { Server } from '../claude/servers.js';
import { readSettings } from '../claude/settings-file.js';
import type { Settings } from '../claude/settings.js';
import { namesIn, type SignIn } from '../claude/sign-in.js';
import { canFollow, carrier } from '../contents/between-profiles.js';
import {
  isInstall,
  keyOf,
  ofKind,
  sideOf,
  type Change,
  type Contents,
  type Entry,
  type KindName,
} from '../contents/entry.js';
import { fileAt, fileValue, type FileValue } from '../contents/kinds/file.js';
import { KINDS } from '../contents/kinds/index.js';
import { serverKind } from '../contents/kinds/server.js';
import { settingEntries, splitOffSignIn, withChanges } from '../contents/kinds/setting.js';
import { belongsToInstall, knownSecrets, loginFile, readInstalled, type ProfileFile } from '../contents/read.js';
import { isSecretFile, isStoredSession, secretsInFile } from '../contents/secrets/files.js';
import { maskKnown } from '../contents/secrets/values.js';
import { asChosen } from '../contents/seen.js';
import { entryPrefixes, isThirdParty, liesIn } from '../contents/tree.js';
import { checkSettings } from '../launch/checks.js';
import { sourceName, type Source } from '../profile/following.js';
import { withoutOwnSettings } from '../profile/own-settings.js';
import type { Profile } from '../profile/profile.js';
import { signInAt } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';
import { failure, toProblem, unlessFailing, type Problem } from '../system/failure.js';
import { decode, isDirectory, linkStat, readBytes, readText, stat } from '../system/files.js';
import { merge, sameJson } from '../system/json.js';
import type { HeldBack } from './in-step.js';
import { amongSettings, copyable, type Layer } from './layer.js';
import type { ProfileLook } from './look.js';

export interface ProfileSource {
  profile: Profile;
  files: ProfileFile[];
  settings: Settings;
  /** Marketplaces, plugins and servers. */
  installed: Contents;
  signIn: SignIn;
  /** Files and folders that are there, but were not read. */
  unread: Set<string>;
  unreadKinds: KindName[];
  /** What to tell of those. */
  oddities: string[];
  problems: Problem[];
}

function refuseDangling(dir: string, entry: string): void {
  const link = entryPrefixes(entry)
    .map((prefix) => path.join(dir, prefix))
    .find((file) => linkStat(file) && !stat(file));
  if (link) throw failure('dangling_link', `${link} is a link to nothing.`, 'Mend or delete the link.');
}

export async function readProfileSource(
  context: Context,
  { profile, files, others }: ProfileLook,
): Promise<ProfileSource> {
  const { dir } = profile;
  const [unreadKinds, problems] = [[] as KindName[], [] as Problem[]];
  async function attempt<T>(kinds: KindName[], read: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return kinds.every((kind) => unreadKinds.includes(kind)) ? undefined : await read();
    } catch (error) {
      unreadKinds.push(...kinds);
      return void problems.push(toProblem(error));
    }
  }

  const settings = await attempt(['setting', 'marketplace', 'plugin'], async () => {
    refuseDangling(dir, SETTINGS);
    const found = readSettings(dir);
    await checkSettings(context, readBytes(settingsFile(dir)), settingsFile(dir));
    return withoutOwnSettings(found, context.home);
  });
  const installs = await attempt(['marketplace', 'plugin'], () => {
    for (const registry of REGISTRIES) refuseDangling(dir, registry);
    return readInstalled(context, profile);
  });
  const servers = await attempt(['server'], () => {
    refuseDangling(path.dirname(stateFile(profile)), path.basename(stateFile(profile)));
    return serverKind.read(context, profile, []);
  });
  const signIn = unlessFailing(() => signInAt(profile));
  if (!signIn) unreadKinds.push('setting');
  // Removing an entry leaves its file in place. One that is missing or blank has been lost, or has yet to be made.
  const isBlank = unlessFailing(() => readText(settingsFile(dir))?.trim()) === '';
  const homes: [file: string, kinds: KindName[]][] = [
    [dir, ['file']],
    [settingsFile(dir), ['setting', 'plugin', 'marketplace']],
    [path.join(dir, INSTALLED_PLUGINS), ['plugin']],
    [path.join(dir, KNOWN_MARKETPLACES), ['marketplace', 'plugin']],
    [stateFile(profile), ['server']],
  ];
  for (const [file, kinds] of homes)
    if (!stat(file) || (isBlank && file === settingsFile(dir))) unreadKinds.push(...kinds);
  const odd = others.flatMap(({ type, entry }) => (type === 'odd' ? [entry] : []));
  return {
    profile,
    files: files.flatMap(({ entry, file }) => {
      const value = fileAt(file);
      return value ? [{ kind: 'file', name: entry, value, real: file }] : [];
    }),
    settings: settings ?? {},
    installed: [...(installs ?? []), ...(servers ?? [])],
    signIn: signIn ?? {},
    unread: new Set(others.map(({ entry }) => entry)),
    unreadKinds,
    oddities: isDirectory(dir) ? [...odd, ...(isBlank ? [SETTINGS] : [])] : [dir],
    problems,
  };
}

/** As it will be, for showing the plan of those that follow it before anything is done. */
export function afterChanges(source: ProfileSource, changes: Change[]): ProfileSource {
  const changed = new Set(changes.map(keyOf));
  const stays = (entry: Entry): boolean => !changed.has(keyOf(entry));
  const coming = sideOf(changes, 'after');
  const files = ofKind<ProfileFile['value']>('file', coming).map(({ name, value }): ProfileFile => {
    return {
      kind: 'file',
      name,
      value: { ...value, digest: undefined, stamp: undefined },
      real: path.join(source.profile.dir, name),
    };
  });
  const withVersion = (entry: Entry): Entry => {
    const present = source.installed.find((other) => keyOf(other) === keyOf(entry))?.value as PluginState | undefined;
    const state = entry.value as PluginState;
    return isInstall(entry)
      ? {
          ...entry,
          value: {
            ...present,
            ...state,
            version: state.version ?? present?.version,
            installed: state.installed ?? present?.installed ?? { row: {} },
          },
        }
      : entry;
  };
  return {
    ...source,
    unreadKinds: source.unreadKinds.filter(
      (kind) => source.problems.length > 0 || !coming.some((entry) => entry.kind === kind),
    ),
    files: [...source.files.filter(stays), ...files],
    settings: withChanges(
      source.settings,
      changes.filter(({ kind }) => kind === 'setting'),
    ),
    installed: [
      ...source.installed.filter(stays),
      ...coming.filter((entry) => isInstall(entry) || entry.kind === 'server').map(withVersion),
    ],
  };
}

function secretsOf({ settings, installed, signIn, files, profile }: ProfileSource): string[] {
  const secretFiles = files.filter(({ name }) => isSecretFile(name) && !isThirdParty(name));
  return knownSecrets([
    ...settingEntries(merge(settings, signIn)),
    ...installed,
    ...secretFiles,
    ...loginFile(profile),
  ]);
}

function holdsSecret(entry: Entry, known: string[]): boolean {
  const { kind, name, value } = entry;
  if (kind !== 'file') return KINDS[kind].secrets!(entry).length > 0 || !sameJson(maskKnown(value, known), value);
  if (isThirdParty(name)) return false;
  const bytes = (value as FileValue).bytes!();
  return isSecretFile(name) || isStoredSession(decode(bytes)) || secretsInFile(name, bytes, known).length > 0;
}

export function profileLayer(context: Context, follower: Profile, source: Source, read: ProfileSource): Layer {
  const { profile, unread, unreadKinds } = read;
  const name = sourceName(context, source);
  const carry = carrier(context.home, profile, follower.dir);
  const isTaken = belongsToInstall(read.installed);
  const carried = carry.settings(read.settings, read.signIn);
  const { rest } = splitOffSignIn(follower, carried);
  const settings = settingEntries(rest).filter((entry) => canFollow(entry) && !isTaken(entry));
  const isSignIn = amongSettings([
    ...namesIn(read.signIn),
    ...namesIn(carried).filter((key) => !namesIn(rest).includes(key)),
  ]);

  const files = read.files.map(({ kind, name: entry, value, real }) => {
    const carriedValue = fileValue(value.mode | 0o600, (borrow) => carry.file(entry, real, value.bytes!(borrow)));
    return { kind, name: entry, value: Object.assign(carriedValue, { stamp: value.stamp }) };
  });
  const installs = read.installed.filter(isInstall).map((entry) => copyable(entry, profile.dir, follower.dir, carry));
  const servers = ofKind<Server>('server', read.installed).map((entry) => ({
    ...entry,
    value: carry.server(entry.value),
  }));
  const broken = installs.filter(({ value }) => !stat((value as PluginState).copyOf ?? profile.dir));

  let known: string[] | undefined;
  const secrets = (): string[] => (known ??= secretsOf(read));
  return {
    source,
    name,
    contents: [...files, ...settings, ...installs.map(asChosen), ...servers],
    installs,
    isUnknown: (entry) =>
      unreadKinds.includes(entry.kind) ||
      (entry.kind === 'file'
        ? liesIn(unread, entry.name)
        : isSignIn(entry) || broken.some((other) => keyOf(other) === keyOf(entry))),
    heldBack: [...read.oddities.map((entry) => ({ kind: 'file', name: entry })), ...broken].map((entry): HeldBack => ({
      kind: entry.kind,
      name: entry.name,
      source: name,
      why: 'unreadable',
    })),
    holdsSecret: (entry) =>
      holdsSecret(
        installs.find((other) => entry.kind === 'marketplace' && keyOf(other) === keyOf(entry)) ?? entry,
        secrets(),
      ),
    secrets,
  };
}
