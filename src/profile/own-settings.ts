// What ccp itself keeps in a profile's settings, so that the profile stays apart even when Claude starts without ccp.
import { settingsFile } from '../claude/layout.js';
import {
  withHomeExcludes,
  withHomeGuard,
  withoutHomeExcludes,
  withoutHomeGuard,
  type Settings,
} from '../claude/settings.js';
import { keeping } from '../claude/sign-in.js';
import { CONSOLE_DIR } from '../claude/variables.js';
import type { Context } from '../system/context.js';
import { linkStat } from '../system/files.js';
import { merge } from '../system/json.js';
import type { Profile } from './profile.js';
import { consoleVariableOf } from './sign-in.js';

export function withoutOwnSettings(settings: Settings, home: string): Settings {
  return keeping(withoutHomeGuard(withoutHomeExcludes(settings, home)), (name) => name !== CONSOLE_DIR);
}

/** Linked settings may serve another profile too, so there only a launch sets the Console folder. */
export function withConsoleDir(context: Context, profile: Profile, settings: Settings): Settings {
  if (!profile.record) return settings;
  const isLinked = linkStat(settingsFile(profile.dir))?.isSymbolicLink();
  const value = profile.record.signIn === 'own' && !isLinked ? consoleVariableOf(context, profile) : undefined;
  return value ? merge(settings, { env: { [CONSOLE_DIR]: value } }) : keeping(settings, (name) => name !== CONSOLE_DIR);
}

export function withOwnSettings(context: Context, profile: Profile, settings: Settings): Settings {
  return profile.record
    ? withConsoleDir(
        context,
        profile,
        withHomeGuard(withHomeExcludes(settings, context.home, profile.dir), context.home, profile.dir),
      )
    : settings;
}
