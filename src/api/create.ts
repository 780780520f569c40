import { configDirAt, homeConfigDir, looksLikeConfigDir, type ConfigDir } from '../claude/layout.js';
import { withFittingExcludes } from '../claude/settings.js';
import type { CloneReport } from '../clone/clone.js';
import type { CommandOptions } from '../contents/command.js';
import { editSettings } from '../contents/kinds/setting.js';
import type { ShownChange } from '../contents/shown.js';
import { accountSummary, shareOwners, type AccountSummary } from '../inspect/accounts.js';
import { rememberIfNew } from '../launch/note-sign-in.js';
import { buildProfile, startEmpty } from '../lifecycle/build.js';
import { parseParts } from '../lifecycle/parts.js';
import { linkPart, planShares } from '../lifecycle/share.js';
import { newRecord, settleStore } from '../profile/changes.js';
import { sourceNames } from '../profile/following.js';
import { checkNewName, DEFAULT } from '../profile/name.js';
import { withOwnSettings } from '../profile/own-settings.js';
import {
  defaultProfile,
  findProfile,
  profileAt,
  requireDirectory,
  requireProfile,
  type Profile,
} from '../profile/profile.js';
import type { ProfileRecord } from '../profile/record.js';
import { hasOwnSignIn, readSignIn } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';
import { failure, unlessFailing, usageFailure } from '../system/failure.js';
import { isDirectory } from '../system/files.js';
import { absolutePath, isWithin, realPath, samePlace } from '../system/paths.js';
import { shellWord } from '../system/text.js';
import type { Template } from '../template/template.js';

export interface CreateOptions extends CommandOptions {
  /** A profile's name or a config directory. */
  from?: string;
  history?: boolean;
  share?: string[];
  /** Whether a clone follows its source. Unless told, only one of `default` or one that shares the login does. */
  follow?: boolean;
  /** For `apply --create`: fills the profile before it lands. */
  fill?: (profile: Profile) => Promise<void>;
  /** A built-in template, a folder or a git URL. */
  template?: string;
  /** Throws unless the user agrees to the template. */
  consent?: (template: Template) => Promise<void>;
}

export interface Created extends AccountSummary {
  name: string;
  dir: string;
  signIn: ProfileRecord['signIn'];
  shares: Record<string, string>;
  clone?: CloneReport & { source: string };
  applied?: { done: ShownChange[]; notes: string[] };
  sources: string[];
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

export async function createProfile(
  context: Context,
  name: string,
  { from, history, follow, fill, consent, ...options }: CreateOptions = {},
): Promise<Created> {
  const { store, home } = context;
  const share = parseParts(options.share ?? []);
  const fresh = newRecord(store, checkNewName(name, context.platform));
  const needsSource = history ? '--history' : follow ? '--follow' : share.length > 0 && `--share ${share.join()}`;
  if (from === undefined && needsSource)
    throw usageFailure(
      `${needsSource.split(' ')[0]} needs --from.`,
      `As in: ccp create ${name} --from ${DEFAULT} ${needsSource}`,
    );
  const source = from === undefined ? undefined : findSource(context, from);
  const owner = source?.name !== undefined ? source : undefined;
  if (source && !owner && (share.length > 0 || follow))
    throw usageFailure(
      `Only a profile can be ${follow ? 'followed' : 'shared from'}.`,
      `First run: ccp adopt NAME ${shellWord(source.dir)}`,
    );

  const template =
    options.template === undefined
      ? undefined
      : await (await import('../template/template.js')).loadTemplate(context, options.template);
  if (template) await consent?.(template);

  const sharesLogin = share.includes('login');
  const record: ProfileRecord = {
    ...fresh,
    signIn: sharesLogin ? 'own' : usualSignIn(context),
    ...(owner && planShares(context, fresh, owner, share)),
  };
  return buildProfile(store, record, async (profile, signal) => {
    const created: Pick<Created, 'clone' | 'applied'> = {};
    if (source) {
      const [{ cloneInto }, { copyRecorder }] = [
        await import('../clone/clone.js'),
        await import('../clone/recorder.js'),
      ];
      const report = await cloneInto(source, profile.dir, {
        home,
        finishSettings: (settings) => withOwnSettings(context, profile, settings),
        history,
        signIn: sharesLogin ? 'settings' : undefined,
        without: share,
        recorder:
          owner && (follow ?? (!owner.record || sharesLogin)) ? copyRecorder(context, owner, profile) : undefined,
        signal,
      });
      created.clone = { ...report, source: source.dir };
    } else startEmpty(context, profile);

    for (const part of share) if (part !== 'login') linkPart(context, profile, part);
    if (share.includes('rules'))
      await editSettings({ profile }, (settings) => withFittingExcludes(settings, home, profile.dir));
    if (owner && sharesLogin) await rememberIfNew(context, owner);
    if (template) {
      const { changes, heldBack } = await (
        await import('../sync/whole.js')
      ).applyWhole(context, profile, template, { runTasks: options.runTasks });
      const skipped = heldBack.map((entry) => `${entry.name} is shared, and was skipped.`);
      created.applied = {
        done: changes,
        notes: [...skipped, ...(await import('../template/apply.js')).remarks(context, profile, template)],
      };
    }
    await fill?.(profile);
    await settleStore(context);
    const account = accountSummary(context, readSignIn(context, profile));
    return {
      name: record.name,
      dir: record.dir,
      signIn: record.signIn,
      ...account,
      shares: shareOwners(context, profile),
      sources: sourceNames(context, profile),
      ...created,
    };
  });
}
