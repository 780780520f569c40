// A profile, read as contents.
import path from 'node:path';
import { isPluginEntry } from '../claude/entries.js';
import { CREDENTIALS } from '../claude/layout.js';
import { marketplaceKeys, optionKeys, switchKeys } from '../claude/plugin-state.js';
import { readSettings } from '../claude/settings-file.js';
import type { Settings } from '../claude/settings.js';
import { withoutSignIn } from '../claude/sign-in.js';
import type { Rewrite } from '../claude/texts.js';
import { withoutOwnSettings } from '../profile/own-settings.js';
import { requireDirectory, type Profile } from '../profile/profile.js';
import { signInAt } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';
import { dotted, sameJson, undotted } from '../system/json.js';
import { unique } from '../system/text.js';
import { walkConfiguration } from './configuration.js';
import { diff, type View } from './diff.js';
import { entriesOf, ofKind, type Change, type Contents, type Entry } from './entry.js';
import { fileAt, type FileValue } from './kinds/file.js';
import { KINDS } from './kinds/index.js';
import { settingEntries, signInPart } from './kinds/setting.js';
import { SIGN_IN, signInValue } from './kinds/sign-in.js';
import { referenceReplacer } from './references.js';
import { isSecretFile } from './secrets/files.js';
import { isPlaceholder } from './secrets/words.js';
import { isThirdParty, type Oddity } from './tree.js';

/** Whether a setting is a plugin's switch or options, or declares a marketplace, and so belongs to that entry. */
export function belongsToInstall(contents: Contents): (setting: Entry) => boolean {
  const keys = [
    ...ofKind('plugin', contents).flatMap(({ name }) => [switchKeys(name), optionKeys(name)]),
    ...ofKind('marketplace', contents).map(({ name }) => marketplaceKeys(name)),
  ];
  const names = new Set(keys.map(dotted));
  return ({ name }) => names.has(dotted(undotted(name).slice(0, 2)));
}

export function readInstalled(context: Context, profile: Profile): Contents {
  return [KINDS.marketplace, KINDS.plugin].flatMap((kind) => kind.read(context, profile, []));
}

/** All but the files. The sign-in, and what ccp itself keeps in the settings, are not contents. */
export function readSetUp(context: Context, profile: Profile): Contents {
  const settings = withoutOwnSettings(readSettings(requireDirectory(profile).dir), context.home);
  const installs = [...readInstalled(context, profile), ...KINDS.server.read(context, profile, [])];
  const isTaken = belongsToInstall(installs);
  return [
    ...settingEntries(withoutSignIn(settings, signInPart(profile, settings))).filter((entry) => !isTaken(entry)),
    ...installs,
  ];
}

export interface ProfileFile extends Entry<FileValue & { size: number }> {
  /** Where it really is, if a link leads to it. */
  real: string;
}

/** `onOddity` hears of what is there but can't be read as a file. */
export function readFiles(
  { home }: Context,
  profile: Profile,
  apart: (entry: string) => boolean = () => false,
  onOddity?: (entry: string, why: Oddity) => void,
): ProfileFile[] {
  const files: ProfileFile[] = [];
  for (const item of walkConfiguration(profile, { home, apart: (entry) => isPluginEntry(entry) || apart(entry) })) {
    if (item.type === 'odd') onOddity?.(item.entry, item.why);
    const value = item.type === 'file' && fileAt(item.file);
    if (value) files.push({ kind: 'file', name: item.entry, value, real: item.file });
  }
  return files;
}

function secretFiles({ home }: Context, profile: Profile): Contents {
  const items = [
    ...walkConfiguration(profile, { home, apart: (entry) => isPluginEntry(entry) || isThirdParty(entry) }),
  ];
  return entriesOf(
    'file',
    items.flatMap((item) =>
      item.type === 'file' && isSecretFile(item.entry) && fileAt(item.file)
        ? [[item.entry, fileAt(item.file)] as const]
        : [],
    ),
  );
}

/** Looks at entries with each path into one of `dirs` in a form that is the same for all of them. */
export function portableView(home: string, dirs: string[]): View {
  const mark = referenceReplacer(home, dirs, () => '<profile>');
  const rewrite: Rewrite = (text, syntax) => mark(text, syntax).replaceAll('(/<profile>', '(<profile>');
  return (entry) => ({ ...entry, value: KINDS[entry.kind].rewrite?.(entry, rewrite) ?? entry.value });
}

/** The changes that an edit of settings.json comes to. What it does to the sign-in is one of them. */
export function settingsChanges(profile: Profile, edit: (settings: Settings) => Settings): Change[] {
  const present = readSettings(profile.dir);
  const edited = edit(present);
  const [old, signIn] = [signInPart(profile, present), signInPart(profile, edited)];
  const changes = diff(settingEntries(withoutSignIn(present, old)), settingEntries(withoutSignIn(edited, signIn)));
  if (sameJson(old, signIn)) return changes;
  const before = signInValue(profile);
  return [...changes, { ...SIGN_IN, before, after: { ...before, settings: signIn } }];
}

/** The secrets that some entries spell out, and that would be known again anywhere else. */
export function knownSecrets(contents: Contents): string[] {
  const secrets = contents.flatMap((entry) => KINDS[entry.kind].secrets?.(entry) ?? []);
  return unique(secrets.filter((secret) => secret.length >= 8 && !/\s/.test(secret) && !isPlaceholder(secret)));
}

/** The stored login, for its secrets. It is no part of the contents. */
export function loginFile({ dir }: Profile): Contents {
  const value = fileAt(path.join(dir, CREDENTIALS));
  return value ? [{ kind: 'file', name: CREDENTIALS, value }] : [];
}

export function secretsOfProfile(context: Context, profile: Profile): string[] {
  return knownSecrets([
    ...readSetUp(context, profile),
    ...settingEntries(signInAt(profile)),
    ...secretFiles(context, profile),
    ...loginFile(profile),
  ]);
}
