// Each setting is an entry, and so is each permission rule and each hook. The sign-in is not among them.
import { editJson } from '../../claude/edit.js';
import { SETTINGS, settingsFile, type ConfigDir } from '../../claude/layout.js';
import { readSettings } from '../../claude/settings-file.js';
import { changeParts, partsOf } from '../../claude/settings-parts.js';
import { settingsEnv, withEnv, type Settings } from '../../claude/settings.js';
import {
  besideSignIn,
  keeping,
  namesIn,
  signInOf,
  withoutSignIn,
  withStateEnv,
  type SignIn,
} from '../../claude/sign-in.js';
import { readStateKeys } from '../../claude/state.js';
import { statusShimOf, withStatusShim } from '../../claude/status-line.js';
import { rewriteSetting } from '../../claude/texts.js';
import type { Profile } from '../../profile/profile.js';
import { signInAt } from '../../profile/sign-in.js';
import { unlessFailing } from '../../system/failure.js';
import { readBytes } from '../../system/files.js';
import { canonical, formatJson, merge, sameJson, undotted } from '../../system/json.js';
import { writeFile } from '../../system/write.js';
import { sideOf, type Change, type Entry } from '../entry.js';
import type { Kind, Writing } from '../kind.js';
import { maskValue, secretsInValue } from '../secrets/values.js';

export function settingEntries(settings: Settings): Entry[] {
  return partsOf(withStatusShim(settings, undefined)).map((part) => ({ kind: 'setting', ...part }));
}

export function withChanges(settings: Settings, changes: Change[]): Settings {
  const changed = changeParts(withStatusShim(settings, undefined), sideOf(changes, 'before'), sideOf(changes, 'after'));
  return withStatusShim(changed, statusShimOf(settings));
}

/** What of some settings would be the sign-in in this directory. */
export function signInPart(config: ConfigDir, settings: Settings): SignIn {
  const names = namesIn(signInOf(withStateEnv(settings, readStateKeys(config, ['env']))));
  const part = keeping(settings, (name) => names.includes(name));
  return withEnv(part, settingsEnv(part));
}

/** Settings from elsewhere, and apart from them what would be part of this profile's sign-in. */
export function splitOffSignIn(profile: Profile, given: Settings): { rest: Settings; signIn: SignIn } {
  const settings = besideSignIn(given, signInAt(profile));
  const names = namesIn(signInPart(profile, merge(readSettings(profile.dir), settings)));
  return {
    rest: keeping(settings, (name) => !names.includes(name)),
    signIn: keeping(settings, (name) => names.includes(name)),
  };
}

const partKeys = (settings: Settings): string[] => partsOf(settings).map(canonical).sort();

/** Settings that have come back to what they were get their old bytes, and so their order and layout. */
export function editSettings(
  { profile: { dir }, from }: Pick<Writing, 'profile' | 'from'>,
  edit: (settings: Settings) => Settings,
  mode?: number,
): Promise<void> {
  const file = settingsFile(dir);
  const write = (settings: Settings): void => {
    const old = from ? unlessFailing(() => readSettings(from)) : undefined;
    const bytes = old && sameJson(partKeys(old), partKeys(settings)) ? readBytes(settingsFile(from!)) : undefined;
    writeFile(file, bytes ?? formatJson(settings), mode);
  };
  return editJson(file, () => readSettings(dir), edit, write);
}

export const keepSettings = ({ backup, profile }: Writing): void => backup.copy(profile.dir, SETTINGS);

const secrets = ({ name, value }: Entry): string[] => secretsInValue(value, undotted(name));

export const settingKind: Kind<unknown> = {
  read(_context, profile) {
    const settings = readSettings(profile.dir);
    return settingEntries(withoutSignIn(settings, signInPart(profile, settings)));
  },
  same: sameJson,
  rewrite: ({ name, value }, rewrite) => rewriteSetting(value, undotted(name), rewrite),
  show: ({ name, value }) => maskValue(value, undotted(name)),
  secrets,
  touches: (change) => [[SETTINGS, sideOf([change], 'after').flatMap(secrets).length > 0]],
  keep: keepSettings,
  isWrittenAtOnce: true,
  write(writing, changes) {
    const isPrivate = sideOf(changes, 'after').some((entry) => secrets(entry).length > 0);
    const edit = (settings: Settings): Settings => {
      // A variable may have become part of the sign-in since the change was planned, and then stays as it is.
      const [signIn, edited] = [signInPart(writing.profile, settings), withChanges(settings, changes)];
      const would = signInPart(writing.profile, edited);
      return sameJson(signIn, would) ? edited : merge(withoutSignIn(edited, would), signIn);
    };
    return editSettings(writing, edit, isPrivate ? 0o600 : undefined);
  },
};
