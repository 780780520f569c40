// A `claude` for ccp's own use: for native commands, and for asking questions.
import path from 'node:path';
import { requireClaude } from '../claude/binary.js';
import { configDirAt, CONSOLE_FOLDER } from '../claude/layout.js';
import type { Claude } from '../claude/native.js';
import { inheritedSignIn } from '../claude/sign-in.js';
import { CONFIG_DIR, CONSOLE_DIR, isStorageVariable } from '../claude/variables.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { callerEnvironment, launchEnvironment } from './environment.js';

export function claudeAsLaunched(context: Context, profile: Profile): Claude {
  const { env } = launchEnvironment(context, { profile, origin: 'argument' });
  return { dir: profile.dir, variable: profile.variable, program: requireClaude(context), env };
}

/** It runs without a shared login, so that installing or removing a plugin can't change the owner's secrets. */
export function claudeIn(context: Context, profile: Profile): Claude {
  return claudeAsLaunched(context, {
    ...profile,
    record: profile.record && { ...profile.record, secretStore: undefined },
  });
}

/** Signed out, in a directory that is no profile's. */
export function claudeInScratch(context: Context, dir: string): Claude {
  const env = callerEnvironment(context, dir);
  for (const name of [...inheritedSignIn(env), ...Object.keys(env).filter(isStorageVariable)]) delete env[name];
  return {
    ...configDirAt(dir),
    program: requireClaude(context),
    env: { ...env, [CONFIG_DIR]: dir, [CONSOLE_DIR]: path.join(dir, CONSOLE_FOLDER) },
  };
}
