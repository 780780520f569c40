import path from 'node:path';
import {
  type ConfigDir,
  configDirAt,
  homeConfigDir,
  looksLikeConfigDir,
  settingsFile,
  STATE,
} from '../claude/layout.js';
import { withFittingExcludes } from '../claude/settings.js';
import { ONBOARDING_KEYS, readStateKeys } from '../claude/state.js';
import type { CloneReport } from '../clone/clone.js';
import type { CommandOptions } from '../contents/command.js';
import { editSettings } from '../contents/kinds/setting.js';
import { rememberIfNew } from '../launch/note-sign-in.js';
import { newRecord } from '../profile/changes.js';
import { checkNewName, DEFAULT } from '../profile/name.js';
import { withOwnSettings } from '../profile/own-settings.js';
import {
  defaultProfile,
  findProfile,
  fromRecord,
  type ManagedProfile,
  type Profile,
  profileAt,
  requireDirectory,
  requireProfile,
} from '../profile/profile.js';
import type { Part, ProfileRecord } from '../profile/record.js';
import { hasOwnSignIn, readSignIn } from '../profile/sign-in.js';
import { signpostStore } from '../profile/signpost.js';
import type { Context } from '../system/context.js';
import { failure, unlessFailing, usageFailure } from '../system/failure.js';
import { isDirectory } from '../system/files.js';
import { isEmpty } from '../system/json.js';
import { absolutePath, isWithin, realPath, samePlace } from '../system/paths.js';
import { shellWord } from '../system/text.js';
import { writeJson } from '../system/write.js';
import type { Applied } from '../template/apply.js';
import type { Template } from '../template/template.js';
import { buildProfile } from './build.js';
import { linkPart, planShares } from './share.js';

export interface CreateOptions extends CommandOptions {
  /** A profile's name or a config directory. */
  from?: string;
  history?: boolean;
  share?: Part[];
  template?: Template;
}

export interface Created {
  profile: ManagedProfile;
  clone?: CloneReport & { source: string };
  applied?: Applied;
}

/** A name is a profile's before it is a folder's. */
function findSource(context: Context, from: string): Profile | (ConfigDir & { name?: undefined }) {
  const named = findProfile(context, from);
  if (named) return requireDirectory(named);
  const dir = absolutePath(from, context);
  if (!isDirectory(dir)) {
    if (/^[.~]|[/\\]/.test(from)) throw failure('not_found', `There is no directory ${dir}.`);
    return requireProfile(context, from);
  }
  const known = [profileAt(context.store, dir), defaultProfile(context), homeConfigDir(context.home)].find(
    (other) => other && samePlace(other.dir, dir),
  );
  if (known) return known;
  if (isWithin(realPath(dir), realPath(context.home)) || !looksLikeConfigDir(dir)) {
    throw failure(
      'not_a_config_dir',
      `${dir} is not a Claude config directory.`,
      'One holds settings.json or .claude.json, as ~/.claude does.',
    );
  }
  return configDirAt(dir);
}

/** Where plain `claude` has no stored sign-in, as in CI, the environment is how people sign in. */
function usualSignIn(context: Context): ProfileRecord['signIn'] {
  return unlessFailing(() => !hasOwnSignIn(readSignIn(context, defaultProfile(context)))) ? 'environment' : 'own';
}

export function startEmpty(context: Context, profile: Profile): void {
  const { dir } = profile;
  // Someone who knows Claude is spared its first-run screens, and the second sign-in among them.
  const onboarding = unlessFailing(() => readStateKeys(defaultProfile(context), ONBOARDING_KEYS)) ?? {};
  if (!isEmpty(onboarding)) writeJson(path.join(dir, STATE), onboarding);
  writeJson(settingsFile(dir), withOwnSettings(context, profile, {}));
}

export async function createProfile(
  context: Context,
  name: string,
  { from, history, share = [], template, ...options }: CreateOptions = {},
): Promise<Created> {
  const { store, home } = context;
  const fresh = newRecord(store, checkNewName(name, context.platform));
  if (from === undefined && (history || share.length > 0)) {
    throw usageFailure(
      `${history ? '--history' : '--share'} needs --from.`,
      `As in: ccp create ${name} --from ${DEFAULT} ${history ? '--history' : `--share ${share.join()}`}`,
    );
  }
  const source = from === undefined ? undefined : findSource(context, from);
  const owner = source?.name !== undefined ? source : undefined;
  if (source && !owner && share.length > 0)
    throw usageFailure('Only a profile can be shared from.', `First run: ccp adopt NAME ${shellWord(source.dir)}`);

  const sharesLogin = share.includes('login');
  const record: ProfileRecord = {
    ...fresh,
    signIn: sharesLogin ? 'own' : usualSignIn(context),
    ...(owner && planShares(context, fresh, owner, share)),
  };
  return buildProfile(store, record, async (profile, signal) => {
    const created: Created = { profile: fromRecord(record) };
    if (source) {
      const { cloneInto } = await import('../clone/clone.js');
      const report = await cloneInto(source, profile.dir, {
        home,
        finishSettings: (settings) => withOwnSettings(context, profile, settings),
        history,
        signIn: sharesLogin ? 'settings' : undefined,
        without: share,
        signal,
      });
      created.clone = { ...report, source: source.dir };
    } else startEmpty(context, profile);

    for (const part of share) if (part !== 'login') linkPart(context, profile, part);
    if (share.includes('rules'))
      await editSettings({ profile }, (settings) => withFittingExcludes(settings, home, profile.dir));
    if (owner && sharesLogin) await rememberIfNew(context, owner);
    if (template)
      created.applied = await (await import('../template/apply.js')).applyWhole(context, profile, template, options);
    signpostStore(context);
    return created;
  });
}
