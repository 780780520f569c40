// What `config` does to settings.
import {
  changeParts,
  holdsMembers,
  isIgnoredServer,
  leadsOut,
  partsOf,
  variableAt,
  type SettingsPart,
} from '../claude/settings-parts.js';
import { settingsEnv, withEnv, type Settings } from '../claude/settings.js';
import { usesSubscription } from '../claude/sign-in-request.js';
import { leadsElsewhere, withoutModels, type SignIn } from '../claude/sign-in.js';
import type { Plan } from '../contents/change.js';
import { diff } from '../contents/diff.js';
import { sideOf, type Change } from '../contents/entry.js';
import { settingEntries, signInPart } from '../contents/kinds/setting.js';
import type { SignInValue } from '../contents/kinds/sign-in.js';
import { settingsChanges } from '../contents/read.js';
import { checkOwnsLogin } from '../profile/borrowers.js';
import { withoutOwnSettings } from '../profile/own-settings.js';
import type { Profile } from '../profile/profile.js';
import { readSignIn } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';
import { failure, unlessFailing, usageFailure } from '../system/failure.js';
import { parseWritten } from '../system/json-syntax.js';
import { dotted, isObject, merge, sameJson, tryParse, undotted, valueAt, withValueAt } from '../system/json.js';

/** What typed text may mean, the likelier first. A variable is always text. */
export function readingsOf(typed: string, keys: string[]): unknown[] {
  const parsed = variableAt(keys) === undefined ? tryParse(typed) : undefined;
  if (parsed === undefined) return [typed];
  if (typeof parsed === 'object' && parsed) return [parseWritten(typed, 'The value', { strict: true })];
  return typeof parsed === 'string' ? [parsed] : [parsed, typed];
}

function listAt(settings: Settings, keys: string[]): unknown[] {
  const list = valueAt(settings, keys) ?? [];
  if (!Array.isArray(list) || variableAt(keys) !== undefined) throw usageFailure(`${dotted(keys)} is not a list.`);
  return list;
}

const asMembers = (keys: string[], values: unknown[]): SettingsPart[] =>
  partsOf(withValueAt({}, keys, values)).filter(({ isMember }) => isMember);

type Ask = (question: string) => Promise<void>;
type Edit = (settings: Settings, keys: string[], readings: unknown[]) => Settings;

export const EDITS: Record<'set' | 'add' | 'unset', Edit> = {
  set(settings, keys, [value]) {
    const above = keys.map((_, at) => keys.slice(0, at)).find((place) => !isObject(valueAt(settings, place) ?? {}));
    if (above)
      throw usageFailure(`${dotted(above)} has no keys of its own.`, 'For a member of a list, use --add or --unset.');
    return withValueAt(settings, keys, value);
  },
  add(settings, keys, [value]) {
    const [list, added] = [listAt(settings, keys), [value].flat()];
    if (holdsMembers(dotted(keys))) return changeParts(settings, [], asMembers(keys, added));
    return EDITS.set(settings, keys, [
      [...list, ...added.filter((item) => !list.some((other) => sameJson(item, other)))],
    ]);
  },
  unset(settings, keys, readings) {
    if (readings.length === 0) return withValueAt(settings, keys, undefined);
    const [list, gone] = [listAt(settings, keys), readings.flat()];
    if (holdsMembers(dotted(keys))) return changeParts(settings, asMembers(keys, gone), []);
    const rest = list.filter((item) => !gone.some((other) => sameJson(item, other)));
    return rest.length < list.length ? withValueAt(settings, keys, rest) : settings;
  },
};

function refuseRedirect(present: Settings, edited: Settings): void {
  const added = sideOf(diff(settingEntries(present), settingEntries(edited)), 'after');
  const redirect = added.find(({ name }) => leadsOut(undotted(name)));
  if (redirect) throw failure('storage_redirect', `${redirect.name} would lead Claude out of the profile.`);
}

/** What ccp itself keeps in the settings stays. So does the sign-in, where `keys` is only the table that holds it. */
export function plannedEdit(
  { home }: Context,
  profile: Profile,
  edit: (settings: Settings) => Settings,
  keys: string[] = [],
): Change[] {
  const changes = settingsChanges(profile, (present) => {
    const own = sideOf(diff(settingEntries(withoutOwnSettings(present, home)), settingEntries(present)), 'after');
    const edited = edit(present);
    refuseRedirect(present, edited);
    const isTable = keys.length === 1 && variableAt([...keys, '']) !== undefined;
    return changeParts(
      isTable ? merge(withEnv({}, settingsEnv(signInPart(profile, present))), edited) : edited,
      [],
      profile.record ? own : [],
    );
  });
  if (sideOf(changes, 'after').some(({ name }) => isIgnoredServer(undotted(name))))
    throw failure(
      'ignored_servers',
      'Claude does not read servers from its settings.',
      `Use: ccp add-mcp ${profile.name} JSON`,
    );
  return changes;
}

/** A sign-in belongs to one profile, so it is changed in one at a time, and with the checks that `login` makes. */
export async function checkSignInEdits(context: Context, profiles: Profile[], plan: Plan, ask: Ask): Promise<void> {
  for (const profile of profiles) {
    const change = unlessFailing(() => plan(profile))?.find(({ kind }) => kind === 'sign-in') as
      Change<SignInValue> | undefined;
    const [old, signIn] = [change?.before?.settings ?? {}, change?.after?.settings ?? {}];
    if (sameJson(withoutModels(old), withoutModels(signIn))) continue;
    if (profiles.length > 1)
      throw usageFailure(
        `That would change the sign-in of ${profile.name}, so name one profile at a time.`,
        'See also: ccp login --help',
      );
    checkOwnsLogin(context, profile);
    await askAboutGateway(context, profile, signIn, ask);
  }
}

/** For settings that take the place of some that can't be read, so that all of them count as new. */
export async function checkReplacement(context: Context, profile: Profile, edited: Settings, ask: Ask): Promise<void> {
  refuseRedirect({}, edited);
  await askAboutGateway(context, profile, signInPart(profile, edited), ask);
}

async function askAboutGateway(context: Context, profile: Profile, signIn: SignIn, ask: Ask): Promise<void> {
  if (leadsElsewhere(settingsEnv(signIn)) && usesSubscription(signIn, readSignIn(context, profile).login()))
    await ask(`With no key of its own, the gateway gets the login token of ${profile.name}. Go on?`);
}
