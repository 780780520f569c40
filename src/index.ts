// ccp as a library, on the same functions as the commands. Failures are errors with a `code` and often a `hint`.
import { findClaude } from './claude/binary.js';
import { listProfiles as summarizeProfiles } from './api/list.js';
import type { ProfileSummary } from './inspect/summary.js';
import { carriedOver } from './launch/additions.js';
import { allowedSources, claudeInvocation, otherInvocation } from './launch/invocation.js';
import { approveLaunch } from './launch/prepare.js';
import { selectProfile } from './profile/selection.js';
import { createContext } from './system/context.js';
import { isEmpty } from './system/json.js';

export type { ProfileSummary };
export type Environment = Record<string, string | undefined>;
export type SettingSource = 'user' | 'project' | 'local';

/** Where a call takes place. These default to the process's own. */
export interface Surroundings {
  cwd?: string;
  env?: Environment;
}

export interface Profile {
  name: string;
  dir: string;
}

export interface CurrentProfile extends Profile {
  origin: 'argument' | 'CLAUDE_CONFIG_DIR' | 'CCP_PROFILE' | 'private' | 'remote' | 'ccprofile' | 'global' | 'default';
}

export interface CreateOptions extends Surroundings {
  /** A profile's name or a config directory to clone. */
  from?: string;
  history?: boolean;
  share?: string[];
  /** A built-in template or a folder. It is applied without a question. */
  template?: string;
}

export interface LaunchOptions extends Surroundings {
  /** The current profile if left out. */
  profile?: string;
  keepEnv?: string[];
  trustProject?: boolean;
}

export interface SdkOptions {
  cwd: string;
  env: Environment;
  settingSources: SettingSource[];
  /** What of the profile's settings has to hold, where the `user` source is left out. */
  settings?: Record<string, unknown>;
}

export function currentProfile(surroundings: Surroundings = {}): CurrentProfile {
  const { profile, origin } = selectProfile(createContext(surroundings));
  return { name: profile.name, dir: profile.dir, origin };
}

export function listProfiles(surroundings: Surroundings = {}): ProfileSummary[] {
  return summarizeProfiles(createContext(surroundings)).profiles;
}

export async function createProfile(name: string, { cwd, env, ...options }: CreateOptions = {}): Promise<Profile> {
  const created = await (await import('./api/create.js')).createProfile(createContext({ cwd, env }), name, options);
  return { name: created.name, dir: created.dir };
}

/** The whole environment for a child process. Rejects where `ccp exec` would refuse a program with no terminal. */
export async function launchEnvironment({ cwd, env, profile, ...options }: LaunchOptions = {}): Promise<Environment> {
  const context = createContext({ cwd, env });
  return (await approveLaunch(context, selectProfile(context, profile), otherInvocation('', []), options)).env;
}

/** Options to spread into the Agent SDK's `query()`. */
export async function sdkOptions(
  options: LaunchOptions & { settingSources?: SettingSource[] } = {},
): Promise<SdkOptions> {
  const context = createContext({ cwd: options.cwd, env: options.env });
  const selection = selectProfile(context, options.profile);
  const sources = allowedSources(
    context,
    selection.profile,
    options.settingSources ?? ['user', 'project'],
  ) as SettingSource[];
  const invocation = claudeInvocation(
    findClaude(context) ?? '',
    ['--print', `--setting-sources=${sources.join()}`],
    context.cwd,
  );
  const { env, facts } = await approveLaunch(context, selection, invocation, options);
  const { settings, env: carried } = carriedOver(facts, sources);
  return {
    cwd: context.cwd,
    env: { ...env, ...carried },
    settingSources: sources,
    ...(!isEmpty(settings) && { settings }),
  };
}
