// Profiles that last for one command.
import { setTimeout as sleep } from 'node:timers/promises';
import { forgetInKeychain } from '../claude/keychain.js';
import { settingsFile, stateFile } from '../claude/layout.js';
import { ownPids } from '../claude/sessions.js';
import { readSettings } from '../claude/settings-file.js';
import type { Settings } from '../claude/settings.js';
import { inheritedSignIn, withSignIn } from '../claude/sign-in.js';
import { identityIn } from '../claude/state-copy.js';
import { readState } from '../claude/state.js';
import { CONSOLE_DIR } from '../claude/variables.js';
import { cloneInto } from '../clone/clone.js';
import { callerEnvironment } from '../launch/environment.js';
import { rememberIfNew } from '../launch/note-sign-in.js';
import { buildTemporary, discard, skipOnboarding, startEmpty } from '../lifecycle/build.js';
import { borrowedLogin } from '../lifecycle/share.js';
import { keepSignOfOtherLogin } from '../profile/account-changes.js';
import { newRecord, saveTrashed, withStoreLock } from '../profile/changes.js';
import { isWhole } from '../profile/kept.js';
import { DEFAULT } from '../profile/name.js';
import { withOwnSettings } from '../profile/own-settings.js';
import { fromRecord, requireDirectory, TEMP, type Profile } from '../profile/profile.js';
import type { ProfileRecord } from '../profile/record.js';
import { signInAt } from '../profile/sign-in.js';
import { writable } from '../profile/stand-in.js';
import type { Context } from '../system/context.js';
import { failure, toProblem, unlessFailing } from '../system/failure.js';
import { interruptible } from '../system/interrupts.js';
import { stop } from '../system/orphans.js';
import { writeJson } from '../system/write.js';
import type { Template } from '../template/template.js';

export interface Throwaway {
  profile: Profile;
  notes: string[];
  /** Leaves it in the trash, from where it can be restored. Resolves to words that say so. */
  keep: () => Promise<string>;
  /** Does nothing to one that is kept. */
  remove: () => Promise<void>;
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

/** One that a script left running would make the directory again. */
async function endClaudesIn(dir: string): Promise<void> {
  const others = {
    kill: (signal: NodeJS.Signals) => ownPids(dir).forEach((pid) => unlessFailing(() => process.kill(pid, signal))),
  };
  const ended = (async () => {
    while (ownPids(dir).length > 0) await sleep(50);
  })();
  stop(others, ended);
  await ended;
}

/** It has its source's name, unless it is to be found by a name of its own. */
export async function makeThrowaway(context: Context, makings: Makings, { isNamed = false } = {}): Promise<Throwaway> {
  const store = writable(context.store);
  const [source, { template }] = [makings.source && requireDirectory(makings.source), makings];
  const build = template?.lock && (await (await import('../sync/whole.js')).keptBuild(context, template));
  const fresh = newRecord(store, TEMP);
  const record: ProfileRecord = {
    ...fresh,
    signIn: source?.record?.signIn ?? 'environment',
    ...(source && { name: source.record?.name ?? DEFAULT, ...borrowedLogin(source) }),
    ...(isNamed && { name: fresh.id }),
    keepEnv: source?.record
      ? source.record.keepEnv
      : [...inheritedSignIn(callerEnvironment(context, source?.dir ?? fresh.dir)), CONSOLE_DIR],
  };
  if (source?.record) await rememberIfNew(context, source);
  const notes = await buildTemporary(store, record, async (profile, signal) => {
    await fill(context, profile, makings, build, signal);
    return template ? (await import('../template/apply.js')).remarks(context, profile, template) : [];
  });

  let isSettled = false;
  return {
    profile: fromRecord(record),
    notes,
    async keep() {
      await withStoreLock(store, () =>
        saveTrashed(store, { ...record, name: record.id, keepEnv: undefined }, 'removed'),
      );
      isSettled = true;
      return `kept ${record.dir}${store === context.store ? `. To use it: ccp restore ${record.id}` : ''}`;
    },
    async remove() {
      if (isSettled) return;
      await endClaudesIn(record.dir);
      await keepSignOfOtherLogin(context, record).catch(toProblem);
      await forgetInKeychain(context, record.dir).catch(toProblem);
      discard(store, record);
      isSettled = true;
    },
  };
}

export function withThrowaway<T>(
  context: Context,
  makings: Makings,
  use: (throwaway: Throwaway, signal: AbortSignal) => Promise<T>,
): Promise<T> {
  return interruptible(async (signal) => {
    const throwaway = await makeThrowaway(context, makings);
    try {
      return await use(throwaway, signal);
    } finally {
      await throwaway.remove();
    }
  });
}

export async function namedThrowaway(context: Context, source?: Profile, typed?: string): Promise<Throwaway> {
  const template =
    typed === undefined ? undefined : await (await import('../template/template.js')).loadTemplate(context, typed);
  return makeThrowaway(context, { source, template }, { isNamed: true });
}
