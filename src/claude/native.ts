// Runs Claude's own commands.
import path from 'node:path';
import type { Env } from '../system/context.js';
import { failure } from '../system/failure.js';
import { asObject, asString, tryParse } from '../system/json.js';
import { runToEnd, type RunOptions } from '../system/run.js';
import { withoutUrlSecrets } from '../system/urls.js';
import type { ConfigDir } from './layout.js';

/** A `claude`, and the environment that puts it in one config directory. */
export interface Claude extends ConfigDir {
  program: string;
  env: Env;
}

export interface Output {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** The root directory is the one place with no project above it. */
export function awayFromProjects(claude: Claude): string {
  return path.parse(claude.dir).root;
}

export async function run(claude: Claude, args: string[], options?: RunOptions): Promise<Output> {
  const env = { GIT_TERMINAL_PROMPT: '0', ...claude.env };
  const { failed, timedOut, stdout, stderr } = await runToEnd(
    claude.program,
    args,
    awayFromProjects(claude),
    env,
    options,
  );
  if (timedOut) throw failure('timeout', `claude ${args.slice(0, 2).join(' ')} did not finish in five minutes.`);
  return { ok: !failed, stdout, stderr };
}

/** Runs a command and throws Claude's own words if it fails. */
export async function runOrFail(claude: Claude, args: string[], options?: RunOptions): Promise<string> {
  const { ok, stdout, stderr } = await run(claude, args, options);
  if (ok) return stdout;
  const report = asObject(tryParse(stdout.split('\n').at(-1)));
  const words =
    asString(report.message) ?? (stderr.trim() || stdout.trim() || `claude ${args[0]} failed without a word.`);
  const hint = words.includes('unknown option') ? 'This Claude Code is too old. Run: claude update' : undefined;
  throw failure(asString(report.failureCode) ?? 'claude_failed', withoutUrlSecrets(words), hint);
}

export async function claudeVersion(claude: Claude): Promise<string | undefined> {
  return /\d+\.\d+\.\d+/.exec((await run(claude, ['--version'])).stdout)?.[0];
}

export const LOGIN_ARGS = ['auth', 'login'];
export const LOGOUT_ARGS = ['auth', 'logout'];
