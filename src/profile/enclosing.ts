// What a launch tells the launches inside it, in one variable. It never holds a secret.
import type { Env } from '../system/context.js';
import { asObject, tryParse } from '../system/json.js';

export const PROFILE_VARIABLE = 'CCP_PROFILE';
export const LAUNCH_VARIABLE = 'CCP_LAUNCH';
/** Why the last `ccp env` in this shell failed. */
export const FAILED_VARIABLE = 'CCP_ENV_FAILED';

export interface Enclosing {
  name: string;
  /** Absent for `default`. */
  dir?: string;
  /** Where the nearest rule or `.ccprofile` was at that launch. */
  file?: string;
  /** The variables that ccp changed, with null for unset. */
  changed: Record<string, [before: string | null, after: string | null]>;
  /** Variables in the profile's settings that the caller already had, with the same value. */
  callerHad?: string[];
  /** The sign-in variables that its settings set, known by name since their values may change. */
  settingsSet?: string[];
  /** Equal for two launches with the same sign-in. */
  signIn?: string;
  keepEnv?: string[];
  /** The folder that `--trust-project` was given in. */
  trusted?: string;
}

export function readEnclosing(env: Env): Enclosing | undefined {
  const value = asObject(tryParse(env[LAUNCH_VARIABLE]));
  const isWhole =
    typeof value.name === 'string' && value.changed && Object.values(asObject(value.changed)).every(Array.isArray);
  return isWhole ? (value as unknown as Enclosing) : undefined;
}

/** False once someone has given the variable another value by hand. */
export function isSetByCcp(env: Env, name: string): boolean {
  const change = readEnclosing(env)?.changed[name];
  return change !== undefined && change[1] === (env[name] ?? null);
}

/** The environment with ccp's own changes taken back. */
export function withoutLaunch(env: Env): Env {
  const restored = { ...env };
  delete restored[LAUNCH_VARIABLE];
  delete restored[FAILED_VARIABLE];
  for (const [name, [before]] of Object.entries(readEnclosing(env)?.changed ?? {})) {
    if (!isSetByCcp(env, name)) continue;
    if (before === null) delete restored[name];
    else restored[name] = before;
  }
  return restored;
}
