// Claude starts teammates and its background service by its own path, through a launcher if one is named.
import path from 'node:path';
import type { Context } from '../system/context.js';
import { unlessFailing } from '../system/failure.js';
import { peekJson, readBytes } from '../system/files.js';
import { asString, tryParse } from '../system/json.js';
import { isAlive } from '../system/processes.js';
import { policySettingsFiles } from './policy.js';
import { runningPids } from './sessions.js';
import type { Settings } from './settings.js';
import type { Variables } from './variables.js';

export const LAUNCHER = 'CLAUDE_CODE_PROCESS_WRAPPER';

/** Keeps a conversation from moving to the background service. */
export const NO_BACKGROUND = { CLAUDE_CODE_DISABLE_AGENT_VIEW: '1' };

/** Claude sets these for a teammate, which can't do without them. */
export const TEAMMATE_VARIABLES = ['CLAUDECODE', 'CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS'];

export const STOP_SERVICE = 'claude daemon stop --any';

/** The launcher that Claude would use, as a program and its arguments. The variable comes before the key. */
export function launcherIn(env: Variables, settings: Settings): string[] {
  const text = (asString(env[LAUNCHER]) ?? asString(settings.processWrapper) ?? '').trim();
  if (text === '') return [];
  const list = tryParse(text.startsWith('[') ? text : undefined);
  if (Array.isArray(list)) return list.map(String);
  return (text.match(/(?:"[^"]*"|\S)+/g) ?? []).map((word) => word.replaceAll('"', ''));
}

/** Whether an organization's policy names a launcher. Policy comes in several formats, so its text is only searched. */
export function policyNamesLauncher(dir: string, context: Context): boolean {
  return policySettingsFiles(dir, context).some((file) => {
    const bytes = unlessFailing(() => readBytes(file));
    return bytes && (bytes.includes(LAUNCHER) || bytes.includes('processWrapper'));
  });
}

/** The process id of the directory's background service. It keeps the environment that it started with. */
export function runningService(dir: string): number | undefined {
  const { pid, procStart } = peekJson(path.join(dir, 'daemon.lock'));
  return typeof pid === 'number' && isAlive({ pid, start: asString(procStart) }, false) ? pid : undefined;
}

/** The process id of the Claude that started a teammate with these arguments. */
export function parentOfTeammate(dir: string, args: string[]): number | undefined {
  const id = args[args.indexOf('--parent-session-id') + 1];
  return runningPids(dir).find((pid) => peekJson(path.join(dir, 'sessions', `${pid}.json`)).sessionId === id);
}
