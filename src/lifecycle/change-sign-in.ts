// The steps by which `login`, `share` and `unshare` change a sign-in whole.
import path from 'node:path';
import { repointJobs } from '../claude/jobs.js';
import { runningService } from '../claude/launcher.js';
import { type ConfigDir, configDirAt, CONSOLE_FOLDER, CREDENTIALS, SETTINGS, settingsFile } from '../claude/layout.js';
import { consoleLogin, type Identity, LOGIN_STATE_KEYS, loginFingerprint, sameIdentity } from '../claude/login.js';
import { settingsEnv } from '../claude/settings.js';
import { editSettings, readSettings } from '../claude/settings-file.js';
import { keeping, type SignIn, signInOf, withoutSignIn, withSignIn } from '../claude/sign-in.js';
import { holdsSecret } from '../claude/sign-in-request.js';
import { readStateKeys } from '../claude/state.js';
import { editState, forgetSubscription } from '../claude/state-edit.js';
import { CONSOLE_DIR, SECRET_STORE } from '../claude/variables.js';
import { noteAccount } from '../launch/note-sign-in.js';
import { stopServiceHint } from '../launch/service.js';
import { Backup } from '../profile/backups.js';
import { changeRecord } from '../profile/changes.js';
import { withConsoleDir } from '../profile/own-settings.js';
import { type Profile, profileAt, profileId } from '../profile/profile.js';
import type { ProfileRecord } from '../profile/record.js';
import { identityShownIn, loginBorrowers, reviewAccount } from '../profile/remembered-account.js';
import { readSignIn } from '../profile/sign-in.js';
import { storePath } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { isDirectory, linkStat, stat } from '../system/files.js';
import { asString, isEmpty, type JsonObject, sameJson } from '../system/json.js';
import { shellWord } from '../system/text.js';
import { entriesAtDepth } from '../system/disk.js';
import { removeTree } from '../system/write.js';

/** Throws, before anything has changed, if a profile can't be given this sign-in now. */
export function checkChangeable(context: Context, profile: Profile, signIn: SignIn, changesLogin: boolean): void {
  const { name, dir } = profile;
  const settings = readSettings(dir);
  const file = settingsFile(dir);
  if (
    linkStat(file)?.isSymbolicLink() &&
    holdsSecret(keeping(signIn, (name) => settingsEnv(signIn)[name] !== settingsEnv(settings)[name]))
  ) {
    throw failure(
      'linked_settings',
      `${file} is a link, and ccp writes no secret through one.`,
      `First make it a copy: cp -L ${shellWord(file)} ${shellWord(`${file}.new`)} && mv ${shellWord(`${file}.new`)} ${shellWord(file)}`,
    );
  }
  if (runningService(dir) && (changesLogin || !sameJson(readSignIn(context, profile).signIn, signIn))) {
    const message = `The background service of ${name} is running, and would go on with the old sign-in.`;
    throw failure('service_running', message, stopServiceHint(name));
  }
}

/** Gives a profile exactly this sign-in, wherever Claude would read one. */
export async function replaceSignIn(context: Context, profile: Profile, signIn: SignIn, backup: Backup): Promise<void> {
  const { signIn: old, settings, state, consoleVariable } = readSignIn(context, profile);
  editSettings(
    profile.dir,
    (now) => withConsoleDir(context, profile, withSignIn(now, signIn, old)),
    () => !isEmpty({ ...old, ...signInOf(settings, signIn) }) && backup.copy(profile.dir, SETTINGS),
    holdsSecret(signIn) ? 0o600 : undefined,
  );
  const withoutOld = (part: JsonObject): JsonObject => {
    const rest = withoutSignIn(part, old);
    return withoutSignIn(rest, signInOf(rest, signIn));
  };
  const { env } = state;
  if (env && !sameJson(withoutOld({ env }), { env })) backup.saveJson('state-env.json', { env });
  await editState(profile, ['env'], withoutOld);
  if (!runningService(profile.dir))
    repointJobs(profile.dir, { [SECRET_STORE]: profile.record?.secretStore, [CONSOLE_DIR]: consoleVariable });
  if (!sameJson(old, signIn)) removeTree(storePath(context.store, 'jobs', profileId(profile)));
}

/** The parts of a directory's own stored login, each as text that tells whether it has been written since. */
export function storedParts(profile: Profile): Partial<Record<'subscription' | 'console' | 'key', string>> {
  const consoleDir = path.join(profile.dir, CONSOLE_FOLDER);
  const written = entriesAtDepth(consoleDir, 2).map(({ file }) => stat(file)?.mtimeMs);
  return {
    subscription: loginFingerprint(profile.dir),
    console: profile.record && consoleLogin(consoleDir) ? written.join() : undefined,
    key: asString(readStateKeys(profile, LOGIN_STATE_KEYS).primaryApiKey),
  };
}

/** Moves a stored login to the backups, where it is not revoked. MCP servers' sign-ins and plugins' secrets stay. */
export async function setLoginAside(profile: Profile, backup: Backup, parts = storedParts(profile)): Promise<void> {
  const { dir } = profile;
  if (parts.subscription) {
    backup.copy(dir, CREDENTIALS);
    forgetSubscription(dir);
  }
  if (parts.console) backup.setAside(dir, CONSOLE_FOLDER);
  if (parts.key) {
    backup.saveJson('console-key.json', readStateKeys(profile, LOGIN_STATE_KEYS));
    await editState(profile, ['primaryApiKey'], () => ({}));
  }
}

/** Takes out the account that a `.claude.json` shows, which Claude asks for again once there is a login. */
export async function forgetShownAccount(config: ConfigDir): Promise<void> {
  if (isDirectory(config.dir)) await editState(config, ['oauthAccount'], () => ({}));
}

/** Makes `identity` the owner's account, and has no borrower show another. Undefined holds it to none. */
export async function rememberAccount(
  { store }: Context,
  owner: Profile,
  identity: Identity | undefined,
): Promise<void> {
  for (const borrower of loginBorrowers(store, owner)) {
    const shown = identityShownIn(borrower);
    if (shown && !(identity && sameIdentity(identity, shown))) await forgetShownAccount(configDirAt(borrower.dir));
  }
  if (owner.record)
    await changeRecord(store, owner.record, (current) => ({ ...current, account: identity && { identity } }));
}

/** Before a borrower goes, and with it the only sign that someone else signed in there. */
export async function keepSignOfOtherLogin({ store }: Context, borrower: ProfileRecord): Promise<void> {
  const owner = borrower.shares?.login && profileAt(store, borrower.shares.login)?.record;
  const shown = owner && owner.account && identityShownIn(borrower);
  if (!shown || sameIdentity(owner.account!.identity, shown)) return;
  await changeRecord(store, owner, (current) => ({
    ...current,
    account: { ...owner.account!, changedTo: shown, changedAt: Date.now() },
  }));
}

/** As a launch would, so that a later sign-in inside a borrower is seen as a change. */
export async function rememberIfNew(context: Context, owner: Profile): Promise<void> {
  const review = reviewAccount(context, readSignIn(context, owner));
  if (review && !review.owner.account) await noteAccount(context.store, review);
}
