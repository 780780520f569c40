// The functions that lead to a launch. They load apart from the rest, and so as quickly as the commands do.
import { listProfiles as summarize } from '../api/list.js';
import { findClaude } from '../claude/binary.js';
import type { ProfileSummary } from '../inspect/summary.js';
import { carriedOver } from '../launch/additions.js';
import {
  allowedSources,
  claudeInvocation,
  otherInvocation,
  parseSources,
  readInvocation,
} from '../launch/invocation.js';
import { approveLaunch } from '../launch/prepare.js';
import { selectProfile, type Origin } from '../profile/selection.js';
import { envChanges } from '../shell/shells.js';
import { isEmpty } from '../system/json.js';
import { takeInventory } from '../worker/inventory.js';
import { prepareMasked } from '../worker/masked-launch.js';
import { applyMasks, hasMasks, type Masks } from '../worker/masks.js';
import { endWorkersIn, spawner, type Spawner } from '../worker/sdk.js';
import {
  ABORTABLE,
  call,
  CALLBACK,
  contextFor,
  LIST,
  list,
  quickCall,
  SURROUNDINGS,
  SWITCH,
  TEXT,
  type Abortable,
  type Environment,
  type Shape,
  type Surroundings,
} from './call.js';
import { MASKS } from './masks.js';

export interface Profile {
  name: string;
  dir: string;
}

export interface CurrentProfile extends Profile {
  origin: Origin;
}

export function currentProfile(options: Surroundings = {}): CurrentProfile {
  const { profile, origin } = selectProfile(contextFor(options, SURROUNDINGS));
  return { name: profile.name, dir: profile.dir, origin };
}

export function listProfiles(options: Surroundings = {}): ProfileSummary[] {
  return summarize(contextFor(options, SURROUNDINGS)).profiles;
}

export interface LaunchOptions extends Abortable {
  /** The current profile if left out. */
  profile?: string;
  keepEnv?: string[];
  trustProject?: boolean;
}

const LAUNCH: Shape<LaunchOptions> = { ...ABORTABLE, profile: TEXT, keepEnv: LIST, trustProject: SWITCH };

/** The whole environment for a child process. Rejects where `ccp exec` would refuse a program with no terminal. */
export function launchEnvironment(options: LaunchOptions = {}): Promise<Environment> {
  return quickCall(options, LAUNCH, async (context) => {
    const selection = selectProfile(context, options.profile);
    return (await approveLaunch(context, selection, otherInvocation('', []), options)).env;
  });
}

export interface LaunchPlan {
  program: string;
  args: string[];
  set: Record<string, string>;
  unset: string[];
}

/** What `ccp exec --dry-run` prints for a command. */
export function planLaunch(command: string[], options: LaunchOptions & Masks = {}): Promise<LaunchPlan> {
  return quickCall(options, { ...LAUNCH, ...MASKS }, async (context) => {
    const [selection, invocation] = [selectProfile(context, options.profile), readInvocation(context, list(command))];
    const { program, args, env } = await prepareMasked(context, selection, invocation, {
      ...options,
      masks: options,
      dryRun: true,
    });
    return { program, args, ...envChanges(context.env, env) };
  });
}

export type SettingSource = 'user' | 'project' | 'local';

export interface WorkerOptions extends LaunchOptions, Masks {
  /** `user` and `project` if left out. */
  settingSources?: SettingSource[];
  /** Hears what `ccp exec` would print. Without it, that is a warning of the process's. */
  onWarning?: (text: string) => void;
}

export interface SdkOptions {
  cwd: string;
  env: Environment;
  settingSources: SettingSource[];
  /** What of the profile's settings has to hold, where the `user` source is left out. */
  settings?: Record<string, unknown>;
  /** So that ccp sees the settings that a caller adds, and can merge its own with them. */
  settingsDelivery: 'argv';
  /** Applies the masks, and checks whatever was added to these options. */
  spawnClaudeCodeProcess: Spawner;
}

/** Options to spread into the Agent SDK's `query()`. */
export function sdkOptions(options: WorkerOptions = {}): Promise<SdkOptions> {
  return quickCall(options, { ...LAUNCH, ...MASKS, settingSources: LIST, onWarning: CALLBACK }, async (context) => {
    const selection = selectProfile(context, options.profile);
    const wanted = parseSources((options.settingSources ?? ['user', 'project']).join());
    const sources = allowedSources(context, selection.profile, wanted) as SettingSource[];
    const args = ['--print', `--setting-sources=${sources.join()}`];
    const invocation = claudeInvocation(findClaude(context) ?? '', args, context.cwd);
    const { env, facts } = await approveLaunch(context, selection, invocation, options);
    // An unknown name is an error now, and not in the middle of a run.
    if (hasMasks(options))
      applyMasks(options, takeInventory(context, selection.profile, invocation), invocation.claude!);
    const { settings, env: carried } = carriedOver(facts, sources);
    return {
      cwd: context.cwd,
      env: { ...env, ...carried },
      settingSources: sources,
      ...(!isEmpty(settings) && { settings }),
      settingsDelivery: 'argv',
      spawnClaudeCodeProcess: spawner(context, selection, options),
    };
  });
}

export interface TemporaryOptions extends Abortable {
  /** The profile that it signs in as, and without a template is a clone of. With neither, the current one. */
  from?: string;
  /** A built-in template, a folder or a git URL. It is applied without a question. */
  template?: string;
}

export interface TemporaryProfile extends Profile, AsyncDisposable {
  /** Ends the Claudes that are still running in it, and deletes it. */
  remove(): Promise<void>;
}

/** A throwaway profile. Its name works wherever a profile's does, until it is removed. */
export function temporaryProfile(options: TemporaryOptions = {}): Promise<TemporaryProfile> {
  return call(options, { ...ABORTABLE, from: TEXT, template: TEXT }, async (context) => {
    const { from, template } = options;
    const source = from === undefined && template !== undefined ? undefined : selectProfile(context, from).profile;
    const throwaway = await (await import('../worker/throwaway.js')).namedThrowaway(context, source, template);
    const { name, dir } = throwaway.profile;
    const remove = async (): Promise<void> => {
      await endWorkersIn(dir);
      await throwaway.remove();
    };
    return { name, dir, remove, [Symbol.asyncDispose]: remove };
  });
}
