// Decides all of a launch, and starts nothing but the Claude that judges settings.
import { hasStoredLogin } from '../claude/account.js';
import { type Flags, withFlags } from '../claude/arguments.js';
import { SOURCES } from '../claude/settings.js';
import type { Selection } from '../profile/selection.js';
import { hasOwnSignIn } from '../profile/sign-in.js';
import type { Context, Env } from '../system/context.js';
import { toProblem } from '../system/failure.js';
import { isEmpty } from '../system/json.js';
import { isWithin } from '../system/paths.js';
import { type Additions, carriedOver, mergedSettings } from './additions.js';
import { checkProfileSettings, checkProject, checkSettings } from './checks.js';
import { type EnvironmentOptions, launchEnvironment } from './environment.js';
import { type Invocation, isAtHome, settingSources } from './invocation.js';
import { checkOwnAccount } from './own-account.js';

export interface LaunchOptions extends Pick<EnvironmentOptions, 'keepEnv' | 'trustProject'> {
  /** Standard input and output are a terminal. */
  atTerminal?: boolean;
  additions?: Additions;
}

export interface Launch {
  program: string;
  args: string[];
  env: Env;
  notes: Note[];
  /** To be called once the program has ended. */
  cleanUp?: () => void;
}

export interface Note {
  text: string;
  /** Not worth a line in a log. */
  onlyOnTerminal?: boolean;
}

export function environmentNotes(context: Context, { profile, note }: Selection, dropped: string[]): Note[] {
  const notes: Note[] = note ? [{ text: note }] : [];
  if (dropped.length === 0) return notes;
  const { name, record } = profile;
  const ignoring = `${name} does not use ${dropped.join(', ')} from the environment`;
  if (hasOwnSignIn(context, profile)) return [...notes, { text: `${ignoring}.`, onlyOnTerminal: true }];
  const cure = record?.shares?.login
    ? `Sign in the owner of its login, shown by: ccp list`
    : `Run: ccp login ${name} (or ccp login ${name} --from-env)`;
  return [...notes, { text: `${ignoring}, and is signed out. ${cure}` }];
}

async function check(
  context: Context,
  { profile, inherited }: Selection,
  invocation: Invocation,
  { trustProject }: LaunchOptions,
): Promise<void> {
  const claude = (invocation.claude && invocation.program) || undefined;
  await checkProfileSettings(context, profile, claude);
  const given = invocation.givenSettings();
  if (given) await checkSettings(context, given.bytes, given.what, claude);
  const trusted = trustProject || (inherited?.trusted !== undefined && isWithin(inherited.trusted, context.cwd));
  // Only Claude itself can be given the flag that keeps ~/.claude out in the home directory.
  if (!trusted)
    checkProject(context, profile, invocation.claude ? settingSources(context, profile, invocation.claude) : SOURCES);
}

/** Claude at a terminal asks for itself. Another program there may be an editor, opened to mend the very fault. */
async function guard(
  context: Context,
  selection: Selection,
  invocation: Invocation,
  options: LaunchOptions,
  dropped: string[],
): Promise<Note[]> {
  const { claude } = invocation;
  if (!selection.profile.record || claude?.isConversation === false) return [];
  try {
    checkOwnAccount(context, selection, dropped);
    if (!claude || claude.isHeadless || !options.atTerminal) await check(context, selection, invocation, options);
    return [];
  } catch (error) {
    if (claude || !options.atTerminal) throw error;
    return [{ text: toProblem(error).message }];
  }
}

/** The environment, once the launch has passed its checks. */
export async function approveLaunch(
  context: Context,
  selection: Selection,
  invocation: Invocation,
  options: LaunchOptions,
): Promise<Pick<Launch, 'env' | 'notes'>> {
  const { profile } = selection;
  const givenSettings =
    profile.record && invocation.claude?.isConversation ? invocation.givenSettings()?.settings : undefined;
  const { env, dropped } = launchEnvironment(context, selection, {
    ...options,
    set: options.additions?.env,
    givenSettings,
  });
  const notes = [
    ...environmentNotes(context, selection, dropped),
    ...(await guard(context, selection, invocation, options, dropped)),
  ];
  if (profile.record?.signIn === 'environment' && hasStoredLogin(profile, context.platform)) {
    await (await import('./end-environment-sign-in.js')).endEnvironmentSignIn(context.store, profile.record);
  }
  return { env, notes };
}

export async function prepareLaunch(
  context: Context,
  selection: Selection,
  invocation: Invocation,
  options: LaunchOptions,
): Promise<Launch> {
  const { profile } = selection;
  const { program, claude } = invocation;
  const { env, notes } = await approveLaunch(context, selection, invocation, options);
  if (!claude?.isConversation) return { program, args: invocation.args, env, notes };

  const { flags: addedFlags, settings: addedSettings = {} } = options.additions ?? {};
  const sources = settingSources(context, profile, claude);
  const carried = carriedOver(profile, sources);
  const flags: Flags = { ...addedFlags, ...(isAtHome(context, profile) && { '--setting-sources': sources.join(',') }) };
  const mustMerge =
    !isEmpty({ ...carried.settings, ...addedSettings }) ||
    ((profile.record ?? options.additions) && invocation.givenSettings()?.consumed);
  const settings = mustMerge ? await mergedSettings(context, invocation, carried.settings, addedSettings) : undefined;
  if (settings) flags['--settings'] = settings.value;
  return {
    program,
    args: withFlags(claude, flags),
    env: { ...env, ...carried.env },
    notes,
    cleanUp: settings?.cleanUp,
  };
}
