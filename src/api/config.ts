// Reading and changing settings.json.
import { SETTINGS, settingsFile } from '../claude/layout.js';
import { parseSettings, readSettings } from '../claude/settings-file.js';
import { classOfKey, keysMeantInstead, keysOfName } from '../claude/settings-keys.js';
import { holdsMembers, partsOf } from '../claude/settings-parts.js';
import type { Settings } from '../claude/settings.js';
import { withStatusShim } from '../claude/status-line.js';
import { checkReplacement, checkSignInEdits, EDITS, plannedEdit, readingsOf } from '../config/edit.js';
import { changeProfiles, type Outcome, type Plan } from '../contents/change.js';
import { beginCommand } from '../contents/command.js';
import { diff } from '../contents/diff.js';
import type { EntryName } from '../contents/entry.js';
import { fileAt, fileValue } from '../contents/kinds/file.js';
import { settingEntries, withChanges } from '../contents/kinds/setting.js';
import { maskValue } from '../contents/secrets/values.js';
import { checkSettings } from '../launch/checks.js';
import { Backup } from '../profile/backups.js';
import { findProfile, profileId, requireDirectory, type Profile } from '../profile/profile.js';
import { withScratch } from '../profile/scratch.js';
import { selectProfile, selectProfiles } from '../profile/selection.js';
import type { Context } from '../system/context.js';
import { errorCode, failure, toProblem, unlessFailing, usageFailure } from '../system/failure.js';
import { decode, readBytes } from '../system/files.js';
import { parseWritten } from '../system/json-syntax.js';
import { dotted, undotted, valueAt } from '../system/json.js';
import { didYouMean } from '../system/suggest.js';
import { unique } from '../system/text.js';
import { writeFile } from '../system/write.js';

export interface ConfigValue {
  profile: string;
  key: string;
  /** With secrets masked, or null if it is not set. */
  value: unknown;
}

export interface ConfigOptions {
  /** `add` and `unset` with a value work on one member of a list. */
  action?: 'set' | 'add' | 'unset';
  /** Throws unless the user agrees. */
  ask: (question: string) => Promise<void>;
}

export interface Configured {
  outcomes: Outcome[];
  notes: string[];
}

function profilesFor(context: Context, names: string | undefined): Profile[] {
  if (names !== undefined && !findProfile(context, names) && classOfKey(undotted(names)[0] ?? ''))
    throw usageFailure(
      `The profile comes before the key.`,
      `As in: ccp config ${selectProfile(context).profile.name} ${names}`,
    );
  return selectProfiles(context, names).map(requireDirectory);
}

function parseKey(typed: string): string[] {
  const keys = keysOfName(typed);
  if (typed.replaceAll('"', '') === keys.join('.') && keys.every(Boolean) && !/[=[\]]/.test(typed) && keys.length <= 32)
    return keys;
  throw usageFailure(
    'That is not a key.',
    'Join its parts with dots, and give the value apart: ccp config work env.DEBUG 1',
  );
}

/** Without a key, every setting. */
export function readConfigValues(context: Context, names: string | undefined, key?: string): ConfigValue[] {
  const keys = key === undefined ? undefined : parseKey(key);
  return profilesFor(context, names).flatMap(({ name: profile, dir }) => {
    const settings = maskValue(withStatusShim(readSettings(dir), undefined), []) as Settings;
    const places = keys ? [keys] : unique(partsOf(settings).map(({ name }) => name)).map(undotted);
    return places.map((place) => ({ profile, key: dotted(place), value: valueAt(settings, place) ?? null }));
  });
}

function unknownKeyNotes(changes: EntryName[]): string[] {
  return unique(changes.filter(({ kind }) => kind === 'setting').map(({ name }) => name)).flatMap((name) => {
    const known = keysMeantInstead(undotted(name));
    return known ? [`${name} is not a key that ccp knows, so Claude may ignore it.${didYouMean(name, known)}`] : [];
  });
}

async function change(
  context: Context,
  words: string,
  profiles: Profile[],
  plan: Plan,
  ask: ConfigOptions['ask'],
): Promise<Configured> {
  await checkSignInEdits(context, profiles, plan, ask);
  const options = { isEachAlone: profiles.length > 1, isStrict: true, source: SETTINGS };
  const outcomes = await changeProfiles(beginCommand(context, words), profiles, plan, options);
  return {
    outcomes,
    notes: unknownKeyNotes(outcomes.flatMap(({ changes }) => changes.filter(({ action }) => action !== 'remove'))),
  };
}

export async function changeConfigValue(
  context: Context,
  names: string,
  key: string,
  typed: string | undefined,
  { action = 'set', ask }: ConfigOptions,
): Promise<Configured> {
  const [profiles, keys] = [profilesFor(context, names), parseKey(key)];
  const words = ['config', dotted(keys), ...(action === 'set' ? [] : [`--${action}`])].join(' ');
  const attempt = (values: unknown[]): Promise<Configured> =>
    change(
      context,
      words,
      profiles,
      (profile) => plannedEdit(context, profile, (now) => EDITS[action](now, keys, values), keys),
      ask,
    );
  const readings = typed === undefined ? [] : readingsOf(typed, keys);
  try {
    return await attempt(readings);
  } catch (error) {
    if (errorCode(error) !== 'bad_settings') throw error;
    if (readings.length > 1) return attempt(readings.slice(1)).catch(() => Promise.reject(error as Error));
    // For what was meant as JSON, the syntax is the likelier cause.
    if (/^\s*[[{]/.test(typed ?? '')) parseWritten(typed!, 'The value', { strict: true });
    if (action === 'set' && /Expected array/i.test((error as Error).message) && holdsMembers(dotted(keys)))
      throw failure('bad_settings', `${key} is a list.`, 'To add to it, use --add.');
    throw error;
  }
}

/** `edit` is given a draft to change. What it changes is merged into the settings as they are by then. */
export async function editConfig(
  context: Context,
  names: string | undefined,
  edit: (draft: string) => Promise<void>,
  ask: ConfigOptions['ask'],
): Promise<Configured> {
  const [profile, another] = profilesFor(context, names);
  if (!profile || another) throw usageFailure('--edit takes one profile.');
  const file = settingsFile(profile.dir);
  const [bytes = Buffer.from('{}\n'), original] = [readBytes(file), unlessFailing(() => readSettings(profile.dir))];
  return withScratch(context.store, async (dir) => {
    writeFile(settingsFile(dir), bytes);
    await edit(settingsFile(dir));
    const draft = readBytes(settingsFile(dir)) ?? bytes;
    if (decode(draft).trim() === '' && !draft.equals(bytes))
      throw failure(
        'declined',
        'The file came back empty, so nothing was changed.',
        'For no settings at all, write {} in it.',
      );
    try {
      const edited = parseSettings(decode(draft), SETTINGS);
      const changes = diff(settingEntries(original ?? {}), settingEntries(edited));
      // Settings that can't be read have no entries, and are replaced as a file.
      if (!original) {
        await checkSettings(context, draft, SETTINGS);
        await checkReplacement(context, profile, edited, ask);
      }
      const plan: Plan = (now) =>
        original
          ? plannedEdit(context, now, (settings) => withChanges(settings, changes))
          : [{ kind: 'file', name: SETTINGS, before: fileAt(file), after: fileValue(0o600, () => draft) }];
      return await change(context, 'config --edit', [profile], plan, ask);
    } catch (error) {
      if (draft.equals(bytes)) throw error;
      const kept = settingsFile(new Backup(context.store, profileId(profile)).folder);
      writeFile(kept, draft);
      const { code, message, hint = 'Nothing was changed.' } = toProblem(error);
      throw failure(code, message, `${hint}\nYour version is in ${kept}`);
    }
  });
}
