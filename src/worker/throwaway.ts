// Profiles that last for one command.
import { settingsFile, stateFile } from '../claude/layout.js';
import type { Settings } from '../claude/settings.js';
import { readSettings } from '../claude/settings-file.js';
import { inheritedSignIn, withSignIn } from '../claude/sign-in.js';
import { readState } from '../claude/state.js';
import { identityIn } from '../claude/state-copy.js';
import { CONSOLE_DIR } from '../claude/variables.js';
import { cloneInto } from '../clone/clone.js';
import { callerEnvironment } from '../launch/environment.js';
import { rememberIfNew } from '../launch/note-sign-in.js';
import { buildTemporary, discard, skipOnboarding, startEmpty } from '../lifecycle/build.js';
import { borrowedLogin } from '../lifecycle/share.js';
import { keepSignOfOtherLogin } from '../profile/account-changes.js';
import { newRecord } from '../profile/changes.js';
import { isWhole } from '../profile/kept.js';
import { DEFAULT } from '../profile/name.js';
import { withOwnSettings } from '../profile/own-settings.js';
import { fromRecord, type Profile, requireDirectory } from '../profile/profile.js';
import type { ProfileRecord } from '../profile/record.js';
import { signInAt } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';
import { failure, toProblem } from '../system/failure.js';
import { interruptible } from '../system/interrupts.js';
import { writeJson } from '../system/write.js';
import type { Template } from '../template/template.js';

const TEMP = 'temp';

export interface Throwaway {
  profile: Profile;
  /** The inherited variables that it signs in with, whatever its settings say. */
  keepEnv: string[];
  notes: string[];
  signal: AbortSignal;
}

/** At least one of the two. */
export interface Makings {
  /** The profile that it signs in as, and without a template is a clone of. With none, it signs in from the environment. */
  source?: Profile;
  template?: Template;
}

/** The template's own sign-in goes, since its endpoint must not get this account's token. */
function lendSignIn(context: Context, source: Profile, profile: Profile): void {
  const settings = withSignIn(readSettings(profile.dir), signInAt(source));
  writeJson(settingsFile(profile.dir), withOwnSettings(context, profile, settings));
  writeJson(stateFile(profile), { ...readState(profile), ...identityIn(readState(source)) });
}

async function fill(
  context: Context,
  profile: Profile,
  { source, template }: Makings,
  build: Profile | undefined,
  signal: AbortSignal,
): Promise<void> {
  const original = template ? build : source;
  if (original) {
    const finishSettings = (settings: Settings): Settings => withOwnSettings(context, profile, settings);
    await cloneInto(original, profile.dir, {
      home: context.home,
      signIn: 'identity',
      isBuild: Boolean(build),
      finishSettings,
      signal,
    });
    if (build && !isWhole(build.dir))
      throw failure('busy', 'ccp gc has just deleted the build of this template.', 'Try again.');
    if (build) skipOnboarding(context, profile);
  } else {
    startEmpty(context, profile);
    await (await import('../sync/whole.js')).applyWhole(context, profile, template!, { isForgotten: true });
  }
  if (template && source) lendSignIn(context, source, profile);
}

export async function withThrowaway<T>(
  context: Context,
  makings: Makings,
  use: (throwaway: Throwaway) => Promise<T>,
): Promise<T> {
  const { store } = context;
  const [source, { template }] = [makings.source && requireDirectory(makings.source), makings];
  const build = template?.lock && (await (await import('../sync/whole.js')).keptBuild(context, template));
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
    await buildTemporary(store, record, (profile) => fill(context, profile, makings, build, signal));
    try {
      const notes = template
        ? (await import('../template/apply.js')).remarks(context, fromRecord(record), template)
        : [];
      return await use({ profile: fromRecord(record), keepEnv, notes, signal });
    } finally {
      await keepSignOfOtherLogin(context, record).catch(toProblem);
      discard(store, record);
    }
  });
}
