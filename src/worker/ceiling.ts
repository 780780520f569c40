// Watches a call's input tokens. The output passes through untouched, and the exit status stays Claude's.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import type { Readable } from 'node:stream';
import { type InputTokens, inputTokensIn } from '../claude/usage.js';
import { storePath } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { errorCode } from '../system/failure.js';
import { MINUTE } from '../system/time.js';

export interface Ceiling {
  tokens: number;
  onBreach?: string;
}

/** Whom a breach is counted against. */
export interface BreachOwner {
  id: string;
  name: string;
}

export function watchTokens(output: Readable, ceiling: number, onBreach: (tokens: InputTokens) => void): void {
  output.pipe(process.stdout, { end: false });
  // With its reader gone, Claude should find its own output closed.
  process.stdout.on('error', () => output.destroy());
  readline.createInterface({ input: output }).on('line', (line) => {
    for (const tokens of inputTokensIn(line)) if (tokens.total > ceiling) onBreach(tokens);
  });
}

/** Creating the file is what decides, so of many workers at once exactly one is first. */
function isFirstToday(store: string, id: string): boolean {
  const now = new Date();
  const file = storePath(
    store,
    'cache',
    'breaches',
    `${id}-${now.getFullYear()}-${now.getMonth() + 1}-${now.getDate()}`,
  );
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    fs.writeFileSync(file, '', { flag: 'wx' });
    return true;
  } catch (error) {
    // Where nothing can be noted, too many alarms are better than none.
    return errorCode(error) !== 'EEXIST';
  }
}

/** Returns what went wrong with the command, if anything did. */
export function raiseAlarm(
  { store, env, cwd }: Context,
  { id, name }: BreachOwner,
  ceiling: Ceiling,
  tokens: InputTokens,
): string | undefined {
  if (!ceiling.onBreach || !isFirstToday(store, id)) return undefined;
  const figures = {
    CCP_BREACH_PROFILE: name,
    CCP_BREACH_CEILING: String(ceiling.tokens),
    CCP_BREACH_TOKENS: String(tokens.total),
    CCP_BREACH_UNCACHED: String(tokens.uncached),
    CCP_BREACH_CACHE_WRITE: String(tokens.cacheWrite),
    CCP_BREACH_CACHE_READ: String(tokens.cacheRead),
  };
  // Its output goes to standard error, since standard output is Claude's.
  const { status, signal } = spawnSync(ceiling.onBreach, {
    shell: true,
    cwd,
    env: { ...env, ...figures },
    stdio: ['ignore', 2, 2],
    timeout: MINUTE,
  });
  return status === 0 ? undefined : `The --on-breach command ended with ${status ?? signal}.`;
}
