// The sign-in changes as one entry, so that a key never comes back without its endpoint.
import path from 'node:path';
import { describeAccount } from '../../claude/account.js';
import { editState } from '../../claude/edit.js';
import { repointJobs } from '../../claude/jobs.js';
import { runningService } from '../../claude/launcher.js';
import { CONSOLE_FOLDER, SETTINGS, STATE } from '../../claude/layout.js';
import { consoleLogin, type Identity, sameIdentity, shownIdentity } from '../../claude/login.js';
import { type Settings, settingsEnv, withEnv } from '../../claude/settings.js';
import { readSettings } from '../../claude/settings-file.js';
import {
  isSignIn,
  namesIn,
  replacesLogin,
  type SignIn,
  signInOf,
  withoutModels,
  withoutSignIn,
  withSignIn,
  withStateEnv,
} from '../../claude/sign-in.js';
import { spellsOutSecret } from '../../claude/sign-in-request.js';
import { readStateKeys } from '../../claude/state.js';
import {
  bringLoginBack,
  type LoginPart,
  partsKeptIn,
  setLoginAside,
  showAccount,
  storedParts,
} from '../../claude/stored-login.js';
import { CONSOLE_DIR, SECRET_STORE } from '../../claude/variables.js';
import { stopServiceHint } from '../../launch/service.js';
import { keepSignOfOtherLogin } from '../../profile/account-changes.js';
import { checkMayBorrow } from '../../profile/borrowers.js';
import { changeRecord } from '../../profile/changes.js';
import { withConsoleDir } from '../../profile/own-settings.js';
import { fromRecord, type Profile, profileId } from '../../profile/profile.js';
import type { ProfileRecord } from '../../profile/record.js';
import { consoleVariableOf, loginHolder, SIGN_IN_STATE_KEYS, signInAt } from '../../profile/sign-in.js';
import { storePath } from '../../profile/store.js';
import { failure } from '../../system/failure.js';
import { isEmpty, type JsonObject, merge, pick, sameJson } from '../../system/json.js';
import { removeTree } from '../../system/write.js';
import type { Change, EntryName } from '../entry.js';
import type { Kind, Writing } from '../kind.js';
import { editSettings, keepSettings, settingEntries, signInPart } from './setting.js';

export interface SignInValue extends Partial<Pick<ProfileRecord, 'secretStore' | 'account'>> {
  /** Its part of settings.json, and of the `env` in .claude.json. */
  settings: SignIn;
  stateEnv: JsonObject;
  way?: ProfileRecord['signIn'];
  /** The directory whose login it shares. */
  owner?: string;
  /** The parts of its own stored login, and whose that is. No token is ever in here. */
  stored: LoginPart[];
  identity?: Identity;
}

export const SIGN_IN: EntryName = { kind: 'sign-in', name: 'account' };

export const loginPartsOf = (profile: Profile): Map<LoginPart, string> => storedParts(profile, Boolean(profile.record));

export function signInValue(profile: Profile): SignInValue {
  const { dir, record } = profile;
  const [settings, state] = [readSettings(dir), readStateKeys(profile, SIGN_IN_STATE_KEYS)];
  const names = namesIn(signInOf(withStateEnv(settings, state)));
  return {
    settings: signInPart(profile, settings),
    stateEnv: pick(settingsEnv(state), (name) => names.includes(name)),
    way: record?.signIn,
    owner: record?.shares?.login,
    secretStore: record?.secretStore,
    account: record?.account,
    stored: [...loginPartsOf(profile).keys()],
    identity: shownIdentity(state) ?? (record && consoleLogin(path.join(dir, CONSOLE_FOLDER))?.identity),
  };
}

const whole = ({ settings, stateEnv }: SignInValue): SignIn =>
  withStateEnv(settings, isEmpty(stateEnv) ? {} : { env: stateEnv });

/** A whole new sign-in, which takes with it what was the user's own but would now be part of it. */
export function replaceSignIn(profile: Profile, before: SignInValue, parts: Partial<SignInValue>): Change[] {
  const after = { ...before, stateEnv: {}, ...parts };
  const own = withoutSignIn(readSettings(profile.dir), before.settings);
  const taken = settingEntries(signInOf(own, after.settings)).map(({ value, ...name }) => ({ ...name, before: value }));
  return [...taken, { ...SIGN_IN, before, after, task: 'write' }];
}

/** Brings a borrower's copy of its owner's sign-in up to date. */
export function followOwner(borrower: Profile): Change[] {
  const [before, settings] = [signInValue(borrower), signInAt(loginHolder(borrower))];
  return sameButForModels(before, { ...before, settings }) ? [] : replaceSignIn(borrower, before, { settings });
}

export function sameButForModels(a: SignInValue, b: SignInValue): boolean {
  const bare = (value: SignInValue): SignInValue => ({ ...value, settings: withoutModels(value.settings) });
  return signInKind.same(bare(a), bare(b));
}

/**
 * Where `undo` takes a sign-in. A login comes back only if it was put aside for a key or the like, and none took its
 * place. Undefined if the old settings would then be used with another account's login.
 */
export function signInToReturnTo(before: SignInValue, after: SignInValue): SignInValue | undefined {
  if (!after.owner && after.stored.length === 0) return before;
  const stored = after.stored.filter((part) => before.stored.includes(part));
  if (stored.length === 0) return { ...before, stored, identity: undefined, account: undefined };
  const isSameLogin = !after.identity || (before.identity && sameIdentity(before.identity, after.identity));
  return isSameLogin || replacesLogin(whole(before))
    ? { ...before, stored, identity: after.identity, account: after.account }
    : undefined;
}

function saveInRecord({ context: { store }, profile: { record } }: Writing, value: SignInValue): Promise<void> {
  return changeRecord(store, record!, (current) => {
    const next = { ...current, ...recordFor(current, value) };
    if (value.owner) checkMayBorrow(store, next, 'login');
    return next;
  });
}

function recordFor(record: ProfileRecord, { way, owner, secretStore, account }: SignInValue): ProfileRecord {
  return {
    ...record,
    signIn: way!,
    secretStore,
    account,
    shares: (owner ?? record.shares) ? { ...record.shares, login: owner } : undefined,
  };
}

async function writeSettings(writing: Writing, before: SignInValue, after: SignInValue): Promise<void> {
  const { context, profile } = writing;
  const [old, signIn] = [whole(before), whole(after)];
  const replace = (settings: Settings, part: SignIn): Settings =>
    merge(withoutSignIn(withSignIn(settings, signIn, old), signIn), part);
  await editSettings(
    writing,
    (settings) => withConsoleDir(context, profile, replace(settings, after.settings)),
    spellsOutSecret(signIn) ? 0o600 : undefined,
  );
  await editState(profile, ['env'], (state) => replace(state, withEnv({}, after.stateEnv)));
  if (!runningService(profile.dir))
    repointJobs(profile.dir, { [SECRET_STORE]: after.secretStore, [CONSOLE_DIR]: consoleVariableOf(context, profile) });
  if (!sameJson(old, signIn)) removeTree(storePath(context.store, 'jobs', profileId(profile)));
}

async function moveLogin({ profile, backup, from }: Writing, before: SignInValue, after: SignInValue): Promise<void> {
  for (const part of before.stored) if (!after.stored.includes(part)) await setLoginAside(profile, part, backup.folder);
  const returning = from
    ? partsKeptIn(from).filter((part) => after.stored.includes(part) && !before.stored.includes(part))
    : [];
  if (!after.identity || returning.length > 0) await showAccount(profile, after.identity);
  for (const part of returning) await bringLoginBack(profile, part, from!);
}

const inRecord = ({ way, owner, secretStore }: SignInValue): unknown => [way, owner, secretStore];

export const signInKind: Kind<SignInValue> = {
  read: (_context, profile) => [{ ...SIGN_IN, value: signInValue(profile) }],
  same: (a, b) =>
    sameJson([a.settings, a.stateEnv, a.stored, inRecord(a)], [b.settings, b.stateEnv, b.stored, inRecord(b)]) &&
    (!a.identity || !b.identity || sameIdentity(a.identity, b.identity)),
  show({ value }) {
    const login = value.stored.length > 0 ? { kind: 'subscription' as const, identity: value.identity } : undefined;
    const label = describeAccount(whole(value), replacesLogin(whole(value)) ? undefined : login)?.label;
    return value.owner ? 'shared' : (label ?? (value.way === 'own' ? 'signed out' : 'environment'));
  },
  touches({ before, after }) {
    const isLoginChanging = !sameJson(
      [before!.stateEnv, before!.stored, before!.identity],
      [after!.stateEnv, after!.stored, after!.identity],
    );
    const files = [
      ...(sameJson(before!.settings, after!.settings) ? [] : [SETTINGS]),
      ...(isLoginChanging ? [STATE] : []),
    ];
    return files.map((file) => [file, true]);
  },
  check({ store }, { name, dir, record }, { before, after }) {
    if (after!.owner) checkMayBorrow(store, recordFor(record!, after!), 'login');
    const paying = (value: SignInValue): unknown => [
      withoutModels(whole(value)),
      value.owner,
      value.stored.length > 0 || isSignIn(whole(value)) || value.way,
    ];
    if (!runningService(dir) || sameJson(paying(before!), paying(after!))) return;
    const message = `The background service of ${name} is running, and would go on with the old sign-in.`;
    throw failure('service_running', message, stopServiceHint(name));
  },
  keep: keepSettings,
  async write(writing, [change]) {
    const [before, after] = [change.before!, change.after!];
    const { record } = writing.profile;
    const isRecorded = record && !sameJson([inRecord(before), before.account], [inRecord(after), after.account]);
    if (record && before.owner !== after.owner) await keepSignOfOtherLogin(writing.context, record);
    // While the record names an owner whose settings these are not, a launch is refused. So that covers the steps between.
    if (isRecorded && after.owner) await saveInRecord(writing, after);
    const next = { ...writing, profile: record ? fromRecord(recordFor(record, after)) : writing.profile };
    await writeSettings(next, before, after);
    await moveLogin(next, before, after);
    if (isRecorded && !after.owner) await saveInRecord(writing, after);
  },
};
