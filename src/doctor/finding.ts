import type { Settings } from '../claude/settings.js';
import { changeOrFail, type Plan } from '../contents/change.js';
import type { Command } from '../contents/command.js';
import { settingsChanges } from '../contents/read.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';

export interface Diagnosed {
  /** A fault makes something fail or go wrong now. A warning may be intended. */
  level: 'fault' | 'warning';
  code: string;
  profile?: string;
  message: string;
  /** The command or step that mends it. */
  fix: string;
}

export interface Finding extends Diagnosed {
  /** Present where mending is safe without a person. */
  mend?: (command: Command) => unknown;
}

export type Check = (context: Context, profile: Profile) => Finding[] | Promise<Finding[]>;

export const FIX = 'ccp doctor --fix';

export function fault(code: string, message: string, fix: string, mend?: Finding['mend']): Finding {
  return { level: 'fault', code, message, fix, mend };
}

export function warning(code: string, message: string, fix: string, mend?: Finding['mend']): Finding {
  return { level: 'warning', code, message, fix, mend };
}

export function changing(profile: Profile, plan: Plan): Finding['mend'] {
  return (command) => changeOrFail(command, [profile], plan);
}

export function changingSettings(profile: Profile, edit: (settings: Settings) => Settings): Finding['mend'] {
  return changing(profile, () => settingsChanges(profile, edit));
}
