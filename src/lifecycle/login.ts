import { storedLogin } from '../claude/account.js';
import { LOGIN_ARGS } from '../claude/native.js';
import { type Settings, settingsEnv, signInNames, signInSettings, withEnv } from '../claude/settings.js';
import { readSettings } from '../claude/settings-file.js';
import { BASE_URL } from '../claude/variables.js';
import { claudeIn } from '../launch/claude-in.js';
import { supervise } from '../launch/hand-over.js';
import { Backup } from '../profile/backups.js';
import { changeRecord } from '../profile/changes.js';
import { ownerName, type Profile, profileId, requireDirectory } from '../profile/profile.js';
import { liveRecords } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { failure, usageFailure } from '../system/failure.js';
import { interruptible } from '../system/interrupts.js';
import { pick } from '../system/json.js';
import { replaceSignInSettings } from './share.js';

export interface LoginOptions {
  keyCommand?: string;
  baseUrl?: string;
  fromEnv?: boolean;
  /** For Claude's own sign-in, such as `--console`. */
  claudeArgs?: string[];
  /** Throws unless the user agrees. */
  ask: (question: string) => Promise<void>;
}

function check(context: Context, profile: Profile, { keyCommand, baseUrl, fromEnv }: LoginOptions): void {
  const { name, record } = requireDirectory(profile);
  if (record?.shares?.login) {
    const owner = ownerName(context, record.shares.login);
    throw failure(
      'shared_login',
      `${name} uses the login of ${owner}.`,
      `Sign in there: ccp login ${owner}\nOr give it its own: ccp unshare ${name} login`,
    );
  }
  if (keyCommand?.trim() === '' || /^sk-[\w-]+$/.test(keyCommand ?? '')) {
    throw usageFailure(
      '--key-command takes a command that prints the key, not the key.',
      "As in: --key-command 'pass show anthropic'",
    );
  }
  const url = baseUrl === undefined ? undefined : URL.parse(baseUrl);
  if (url !== undefined && !/^https?:$/.test(url?.protocol ?? ''))
    throw usageFailure('--base-url must start with https:// or http://.');
  if (url && /\/v1\/?$/.test(url.pathname))
    throw usageFailure('Claude adds /v1 itself, so leave that out of --base-url.');
  if (fromEnv && !record) throw usageFailure('default always takes its credentials from the environment.');
  if (fromEnv && storedLogin(profile, context.platform)) {
    throw failure(
      'signed_in',
      `${name} has a login, which would be used instead.`,
      `First run: ccp exec ${name} -- claude auth logout`,
    );
  }
}

/** A new key command goes on using the gateway, and a new gateway the key. Whatever would outrank them goes. */
function settingsFor(current: Settings, { keyCommand, baseUrl }: LoginOptions): Settings {
  const endpoint =
    baseUrl === undefined ? pick(settingsEnv(current), (name) => name === BASE_URL) : { [BASE_URL]: baseUrl };
  if (keyCommand !== undefined) return withEnv({ apiKeyHelper: keyCommand }, endpoint);
  if (baseUrl === undefined) return pick(current, (key) => key.startsWith('forceLogin'));
  return withEnv(current, {
    ...pick(settingsEnv(current), (name) => !name.startsWith('CLAUDE_CODE_USE_')),
    ...endpoint,
  });
}

/** Returns where the settings that it replaced are now. */
export async function login(context: Context, profile: Profile, options: LoginOptions): Promise<string | undefined> {
  const { store } = context;
  check(context, profile, options);
  const signIn = settingsFor(signInSettings(readSettings(profile.dir)), options);
  const record = profile.record && {
    ...profile.record,
    signIn: options.fromEnv ? ('environment' as const) : ('own' as const),
  };

  if (options.keyCommand === undefined && options.baseUrl === undefined && !options.fromEnv) {
    const { program, env } = claudeIn(context, { ...profile, record });
    // Interrupted, Claude may exit 0 all the same.
    const finished = await interruptible(async (signal) => {
      const { code } = await supervise({
        program,
        args: [...LOGIN_ARGS, ...(options.claudeArgs ?? [])],
        env,
        notes: [],
      });
      return code === 0 && !signal.aborted && storedLogin(profile, context.platform);
    });
    if (!finished) throw failure('login_failed', `Claude's sign-in did not finish, so ${profile.name} is as it was.`);
  } else if (
    options.baseUrl !== undefined &&
    !signInNames(signIn).some((name) => name !== BASE_URL) &&
    storedLogin(profile, context.platform)
  ) {
    await options.ask(`With no --key-command, the gateway gets the login token of ${profile.name}. Go on?`);
  }

  const backup = new Backup(store, profileId(profile));
  const hadSignIn = Object.keys(signInSettings(readSettings(profile.dir))).length > 0;
  replaceSignInSettings(profile.dir, signIn, backup);
  if (record) await changeRecord(store, record, (current) => ({ ...current, signIn: record.signIn }));
  // A sign-in in settings is shared by copy, so the copies follow.
  for (const borrower of liveRecords(store).records.filter(({ shares }) => shares?.login === profile.dir)) {
    replaceSignInSettings(borrower.dir, signIn, new Backup(store, borrower.id));
  }
  return hadSignIn ? backup.location : undefined;
}
