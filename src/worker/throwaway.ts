// Profiles that last for one command.
import { inheritedSignIn } from '../claude/sign-in.js';
import { CONSOLE_DIR } from '../claude/variables.js';
import { cloneInto } from '../clone/clone.js';
import { callerEnvironment } from '../launch/environment.js';
import { rememberIfNew } from '../launch/note-sign-in.js';
import { buildTemporary, discard, startEmpty } from '../lifecycle/build.js';
import { borrowedLogin } from '../lifecycle/share.js';
import { keepSignOfOtherLogin } from '../profile/account-changes.js';
import { newRecord } from '../profile/changes.js';
import { DEFAULT } from '../profile/name.js';
import { withOwnSettings } from '../profile/own-settings.js';
import { fromRecord, type Profile, requireDirectory } from '../profile/profile.js';
import type { ProfileRecord } from '../profile/record.js';
import type { Context } from '../system/context.js';
import { toProblem } from '../system/failure.js';
import { interruptible } from '../system/interrupts.js';
import type { Template } from '../template/template.js';

const TEMP = 'temp';

export interface Throwaway {
  profile: Profile;
  /** The inherited variables that it signs in with, whatever its settings say. */
  keepEnv: string[];
  notes: string[];
  signal: AbortSignal;
}

/** A clone that signs in as its source does, or a template that signs in from the environment. */
export async function withThrowaway<T>(
  context: Context,
  origin: Profile | Template,
  use: (throwaway: Throwaway) => Promise<T>,
): Promise<T> {
  const { store, home } = context;
  const source = 'manifest' in origin ? undefined : requireDirectory(origin);
  const record: ProfileRecord = {
    ...newRecord(store, TEMP),
    signIn: source?.record?.signIn ?? 'environment',
    ...(source && { name: source.record?.name ?? DEFAULT, ...borrowedLogin(source) }),
  };
  const keepEnv = source?.record
    ? []
    : [...inheritedSignIn(callerEnvironment(context, source?.dir ?? record.dir)), CONSOLE_DIR];
  if (source?.record) await rememberIfNew(context, source);

  return interruptible(async (signal) => {
    const notes = await buildTemporary(store, record, async (profile) => {
      if (!('manifest' in origin))
        return cloneInto(origin, profile.dir, {
          home,
          signIn: 'identity',
          finishSettings: (settings) => withOwnSettings(context, profile, settings),
          signal,
        }).then(() => []);
      startEmpty(context, profile);
      const { applyWhole } = await import('../template/apply.js');
      return (await applyWhole(context, profile, origin)).notes;
    });
    try {
      return await use({ profile: fromRecord(record), keepEnv, notes, signal });
    } finally {
      await keepSignOfOtherLogin(context, record).catch(toProblem);
      discard(store, record);
    }
  });
}
