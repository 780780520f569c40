// The environment variables that ccp sets or looks for. Their classes are in variable-classes.ts.
import type { Env } from '../system/context.js';
import { pick } from '../system/json.js';
import { classOfVariable } from './variable-classes.js';

export const CONFIG_DIR = 'CLAUDE_CONFIG_DIR';

/** Undocumented. Points Claude at another directory's secret store; empty means the default one. */
export const SECRET_STORE = 'CLAUDE_SECURESTORAGE_CONFIG_DIR';

/** Where the Console login is kept. Unset, all config directories share one. */
export const CONSOLE_DIR = 'ANTHROPIC_CONFIG_DIR';

export const BASE_URL = 'ANTHROPIC_BASE_URL';

export const PLUGIN_ROOT = 'CLAUDE_PLUGIN_ROOT';

/** Names that begin like Claude's own variables. */
export const OWN_PREFIX = /^(ANTHROPIC|CLAUDE)_/;

/** A launch or Claude itself gives these a value. */
export function isSetForServers(name: string): boolean {
  return [CONFIG_DIR, 'CLAUDE_PROJECT_DIR', 'CCP_PROFILE'].includes(name);
}

export type Variables = Record<string, unknown>;

export function isStorageVariable(name: string): boolean {
  return classOfVariable(name) === 'storage';
}

export function isSessionVariable(name: string): boolean {
  return name === 'CLAUDE_ENV_FILE' || classOfVariable(name) === 'session';
}

export function isInsideClaude(env: Variables): boolean {
  return Boolean(env.CLAUDECODE);
}

export function outsideClaude(env: Env): Env {
  return pick(env, (name) => name !== 'CLAUDECODE');
}
