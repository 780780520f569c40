// Which profile. Nothing here falls back to another profile: a doubt is an error.
import path from 'node:path';
import { CONFIG_DIR } from '../claude/variables.js';
import type { Context } from '../system/context.js';
import { failure, unlessFailing } from '../system/failure.js';
import { realPath, samePlace } from '../system/paths.js';
import { shellWord } from '../system/text.js';
import { describeChoice, findChoice, nearestPlace } from './choice.js';
import { FAILED_VARIABLE, isSetByCcp, PROFILE_VARIABLE, readEnclosing, type Enclosing } from './enclosing.js';
import { GLOBAL_CHOICE, missingProfile } from './missing.js';
import { DEFAULT, sameName } from './name.js';
import {
  defaultProfile,
  followReference,
  isInStore,
  profileAt,
  requireProfile,
  requireProfiles,
  unmanaged,
  type Profile,
} from './profile.js';
import { readRules } from './rules.js';
import { readConfig } from './store.js';

export type Origin =
  'argument' | 'CLAUDE_CONFIG_DIR' | 'CCP_PROFILE' | 'private' | 'remote' | 'ccprofile' | 'global' | 'default';

/** The code of the refusal that `use --require` asks for, which is no fault. */
export const NOTHING_CHOSEN = 'nothing_chosen';

export interface Selection {
  profile: Profile;
  origin: Origin;
  /** The rule's folder or pattern, or the `.ccprofile`, if one decided. */
  rule?: string;
  /** Where the nearest of those is, whether or not it decided. */
  file?: string;
  /** The launch that this one is inside and takes its profile from. */
  inherited?: Enclosing;
  note?: string;
}

function byConfigDir(context: Context): Selection | undefined {
  const { env, store, cwd } = context;
  const variable = env[CONFIG_DIR];
  if (!variable || isSetByCcp(env, CONFIG_DIR)) return undefined;
  const { defaultDir } = readConfig(store);
  const dir = path.resolve(cwd, variable);
  if (defaultDir && samePlace(dir, defaultDir)) return undefined;

  const managed = profileAt(store, dir);
  if (!managed && isInStore(store, dir)) throw missingProfile(store, { name: dir, dir: realPath(dir) }, CONFIG_DIR);
  const profile = managed ?? unmanaged(defaultDir ? dir : DEFAULT, variable, cwd);
  const choice = unlessFailing(() => findChoice(context));
  const overrides = choice && !sameName(unlessFailing(choice.profile)?.name ?? '', profile.name);
  const note = `CLAUDE_CONFIG_DIR overrides ${choice && describeChoice(choice)}. ${managed ? `This runs as ${managed.name}.` : `Unset it, or if you always export it: ccp adopt default ${shellWord(dir)}`}`;
  return { profile, origin: 'CLAUDE_CONFIG_DIR', file: choice?.place, note: overrides ? note : undefined };
}

/** An editor or tmux carries a launch's profile into other projects. */
function byEnclosingLaunch(context: Context, enclosing: Enclosing): Selection {
  const profile = followReference(context, enclosing, PROFILE_VARIABLE);
  const choice = findChoice(context);
  if (choice && !(enclosing.file && samePlace(choice.place, enclosing.file))) {
    const wanted = choice.profile();
    if (wanted.dir !== profile.dir) {
      throw failure(
        'profile_conflict',
        `This was started inside the profile ${profile.name}, but ${describeChoice(choice)} names ${wanted.name}.`,
        `Say which: ccp exec ${wanted.name}, or ccp exec ${profile.name}`,
      );
    }
  }
  return { profile, origin: 'CCP_PROFILE', file: enclosing.file, inherited: enclosing };
}

export function selectProfile(context: Context, name?: string): Selection {
  const { env, store } = context;
  if (name !== undefined)
    return { profile: requireProfile(context, name), origin: 'argument', file: nearestPlace(context) };

  if (env[FAILED_VARIABLE]) {
    throw failure(
      'env_failed',
      `No profile is chosen, because ccp env failed in this shell: ${env[FAILED_VARIABLE]}`,
      'Mend that and evaluate ccp env again, or name a profile: ccp exec NAME',
    );
  }

  const exported = env[CONFIG_DIR] ? byConfigDir(context) : undefined;
  if (exported) return exported;

  if (isSetByCcp(env, PROFILE_VARIABLE) && env[PROFILE_VARIABLE])
    return byEnclosingLaunch(context, readEnclosing(env)!);
  const variable = env[PROFILE_VARIABLE];
  if (variable)
    return {
      profile: requireProfile(context, variable, PROFILE_VARIABLE),
      origin: 'CCP_PROFILE',
      file: nearestPlace(context),
    };

  const rules = readRules(context);
  const choice = findChoice(context, rules);
  if (choice) return { profile: choice.profile(), origin: choice.origin, rule: choice.rule, file: choice.place };

  const { global } = readConfig(store);
  if (global) return { profile: followReference(context, global, GLOBAL_CHOICE), origin: 'global' };
  if (rules.require)
    throw failure(
      NOTHING_CHOSEN,
      'No profile is chosen for this folder, and ccp use --require is on.',
      'Choose one: ccp use NAME --private\nOr for once: ccp exec NAME',
    );
  return { profile: defaultProfile(context), origin: 'default' };
}

export function explainSelection({ origin, rule = '' }: Selection, home: string): string {
  if (origin === 'private' || origin === 'remote' || origin === 'ccprofile')
    return `from ${describeChoice({ origin, rule }, home)}`;
  const reasons = {
    argument: 'named on the command line',
    CLAUDE_CONFIG_DIR: 'from CLAUDE_CONFIG_DIR',
    CCP_PROFILE: 'from CCP_PROFILE',
    global: 'the global choice',
    default: 'nothing else is chosen',
  };
  return reasons[origin];
}

/** A list of names, or without one the current profile. */
export function selectProfiles(context: Context, names: string | undefined): Profile[] {
  return names === undefined ? [selectProfile(context).profile] : requireProfiles(context, names);
}
