// Decides all of a launch, and starts nothing but the Claude that judges settings.
import { givenProjectRoot, hasFlagOfClass, withFlags, type Flags } from '../claude/arguments.js';
import { NO_BACKGROUND } from '../claude/launcher.js';
import { settingsFile } from '../claude/layout.js';
import { SOURCES, withEnv } from '../claude/settings.js';
import { variablesOf } from '../claude/sign-in.js';
import { requireDirectory } from '../profile/profile.js';
import { reviewAccount, type AccountReview } from '../profile/remembered-account.js';
import type { Selection } from '../profile/selection.js';
import { quickly, readSignIn, type SignInFacts } from '../profile/sign-in.js';
import type { Context, Env } from '../system/context.js';
import { toProblem } from '../system/failure.js';
import { isEmpty, merge, sameJson } from '../system/json.js';
import { isWithin } from '../system/paths.js';
import { carriedOver, mergedSettings, type Additions } from './additions.js';
import { checkProject, checkSettings } from './checks.js';
import { launchEnvironment, type EnvironmentOptions, type LaunchEnvironment } from './environment.js';
import { isAtHome, settingSources, type Invocation } from './invocation.js';
import { signInNotes, type Note } from './notes.js';
import { checkHome } from './other-home.js';
import { checkAlias, checkCloudAccount, checkOwnAccount, checkStaysInProfile } from './own-account.js';
import { needsPinning, pinnedSignIn } from './pin.js';
import { staleService } from './service.js';

export interface LaunchOptions extends Pick<EnvironmentOptions, 'keepEnv' | 'trustProject' | 'atTerminal'> {
  additions?: Additions;
  /** Every Claude that follows comes through the shim, which keeps `~/.claude` out by itself. */
  throughShim?: boolean;
  /** Someone else starts it, from a printed plan. So no variable may hold a secret, and a settings file has to last. */
  dryRun?: boolean;
}

export interface Launch {
  program: string;
  args: string[];
  env: Env;
  notes: Note[];
  /** It may hold a secret, and is deleted with its folder once the program has ended. */
  privateFile?: string;
}

export interface Approval extends LaunchEnvironment {
  facts: SignInFacts;
  notes: Note[];
  /** `--trust-project` was given, here or to an enclosing launch. */
  trustsProject: boolean;
}

/** Claude at a terminal asks about bad settings and a project's for itself. */
async function check(
  context: Context,
  { origin }: Selection,
  invocation: Invocation,
  options: LaunchOptions,
  { facts, dropped, trustsProject }: Approval,
): Promise<void> {
  const { claude } = invocation;
  const { profile } = facts;
  if (origin === 'CLAUDE_CONFIG_DIR') checkAlias(context, facts, dropped);
  checkCloudAccount(facts, dropped);
  checkHome(context, facts);
  if (claude) checkStaysInProfile(profile, claude);
  if (claude && !claude.isHeadless && options.atTerminal && !givenProjectRoot(claude)) return;

  const program = (claude && invocation.program) || undefined;
  await checkSettings(context, facts.settingsBytes, settingsFile(profile.dir), program);
  const given = invocation.givenSettings();
  if (given) await checkSettings(context, given.bytes, given.what, program);
  if (trustsProject) return;
  // Without the flag for it, nothing keeps ~/.claude out in the home directory.
  const takesFlags = claude?.flagsAt !== undefined || options.throughShim;
  checkProject(context, facts, takesFlags ? settingSources(context, profile, claude) : SOURCES, claude);
}

async function learnFrom({ store }: Context, facts: SignInFacts, review: AccountReview | undefined): Promise<void> {
  const { record } = facts.profile;
  const hasSignedIn = record?.signIn === 'environment' && !record.trashed && facts.login();
  const isNews = review && !sameJson(review.account, review.owner.account);
  if (!hasSignedIn && !isNews) return;
  const { endEnvironmentSignIn, noteAccount } = await import('./note-sign-in.js');
  if (hasSignedIn) await endEnvironmentSignIn(store, record);
  if (isNews) await noteAccount(store, review);
}

/** The environment, once the launch has passed its checks. */
export async function approveLaunch(
  context: Context,
  selection: Selection,
  invocation: Invocation,
  options: LaunchOptions,
): Promise<Approval> {
  const { profile, inherited, note } = selection;
  const { claude } = invocation;
  // Which of a cloud's variables to drop depends on a provider that could be named anywhere in the state file.
  const hasCloud = variablesOf(context.env, 'aws', 'google', 'azure').length > 0;
  const facts = readSignIn(context, requireDirectory(profile), (config, keys, expected) =>
    quickly(config, keys, expected ?? (hasCloud ? 'env' : undefined)),
  );
  const environment = (set = options.additions?.env): LaunchEnvironment => {
    const givenSettings =
      profile.record && claude?.flagsAt !== undefined ? invocation.givenSettings()?.settings : undefined;
    const startsTmux = claude && hasFlagOfClass(claude, 'tmux');
    return launchEnvironment(context, selection, { ...options, set, givenSettings, startsTmux }, facts);
  };
  const launch = environment();
  const approval = {
    ...launch,
    facts,
    notes: [...(note ? [{ text: note }] : []), ...signInNotes(context, facts, launch.dropped)],
    trustsProject:
      options.trustProject || (inherited?.trusted !== undefined && isWithin(inherited.trusted, context.cwd)),
  };
  const review = reviewAccount(context, facts);
  await learnFrom(context, facts, review);
  if (!profile.record || claude?.usesAccount === false) return approval;

  try {
    checkOwnAccount(context, facts, review);
    await check(context, selection, invocation, options, approval);
  } catch (error) {
    // Another program at a terminal may be an editor, opened to mend the very fault.
    if (claude || !options.atTerminal) throw error;
    approval.notes.push({ text: toProblem(error).message });
  }

  const stale = staleService(context, profile, launch.handed!.signInMark);
  if (stale && claude?.usesService) throw stale;
  if (!stale || claude?.isConversation === false) return approval;
  approval.notes.push({ text: `${stale.message} It is not used. ${stale.hint}`, onlyOnTerminal: true });
  return { ...approval, ...environment({ ...options.additions?.env, ...NO_BACKGROUND }) };
}

export async function prepareLaunch(
  context: Context,
  selection: Selection,
  invocation: Invocation,
  options: LaunchOptions,
): Promise<Launch> {
  const { profile } = selection;
  const { program, claude } = invocation;
  const approval = await approveLaunch(context, selection, invocation, options);
  const { env, notes, facts } = approval;
  if (claude?.flagsAt === undefined) return { program, args: invocation.args, env, notes };

  const { flags: addedFlags, settings: addedSettings = {} } = options.additions ?? {};
  const sources = settingSources(context, profile, claude);
  const carried = carriedOver(facts, sources);
  const whole = withEnv(carried.settings, carried.env);
  const held = needsPinning(context, approval, claude, sources)
    ? merge(pinnedSignIn(context, approval, claude, sources), whole)
    : options.dryRun
      ? whole
      : carried.settings;
  const flags: Flags = {
    ...addedFlags,
    ...(isAtHome(context, profile, claude) && { '--setting-sources': sources.join(',') }),
  };
  const mustMerge =
    !isEmpty({ ...held, ...addedSettings }) ||
    ((profile.record ?? options.additions) && invocation.givenSettings()?.consumed);
  const settings = mustMerge
    ? await mergedSettings(context, profile, invocation, held, addedSettings, options.dryRun)
    : undefined;
  if (settings) flags['--settings'] = settings.value;
  return {
    program,
    args: withFlags(claude, flags),
    env: options.dryRun ? env : { ...env, ...carried.env },
    notes,
    privateFile: settings?.privateFile,
  };
}
