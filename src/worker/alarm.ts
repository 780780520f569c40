// The command for a profile's first breach of the day.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { InputTokens } from '../claude/usage.js';
import { writable } from '../profile/stand-in.js';
import { storePath } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { errorCode, unlessFailing } from '../system/failure.js';
import { MINUTE } from '../system/time.js';

/** Whom a breach is counted against. */
export interface BreachOwner {
  id: string;
  name: string;
}

/** Creating a file is what decides, so of many workers at once exactly one is first. That one gets a way to step back. */
function claimToday(store: string, id: string): (() => void) | undefined {
  const now = new Date();
  const name = `${id}-${now.getFullYear()}-${now.getMonth() + 1}-${now.getDate()}`;
  try {
    const file = storePath(writable(store), 'cache', 'breaches', name);
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    fs.writeFileSync(file, '', { flag: 'wx' });
    return () => unlessFailing(() => fs.rmSync(file));
  } catch (error) {
    // Where nothing can be noted, too many alarms are better than none.
    return errorCode(error) === 'EEXIST' ? undefined : () => {};
  }
}

/** Resolves to what went wrong with the command, if anything did. The next breach then tries again. */
export async function raiseAlarm(
  { store, env, cwd, platform }: Context,
  command: string,
  { owner, ceiling, tokens }: { owner: BreachOwner; ceiling: number; tokens: InputTokens },
): Promise<string | undefined> {
  const stepBack = claimToday(store, owner.id);
  if (!stepBack) return undefined;
  const figures = {
    CCP_BREACH_PROFILE: owner.name,
    CCP_BREACH_CEILING: String(ceiling),
    CCP_BREACH_TOKENS: String(tokens.total),
    CCP_BREACH_UNCACHED: String(tokens.uncached),
    CCP_BREACH_CACHE_WRITE: String(tokens.cacheWrite),
    CCP_BREACH_CACHE_READ: String(tokens.cacheRead),
  };
  const child = spawn(command, {
    shell: true,
    cwd,
    env: { ...env, ...figures },
    // Standard output is Claude's. And whatever ends the call, as `timeout` does with its whole group, must not end this.
    stdio: ['ignore', 2, 2],
    detached: platform !== 'win32',
    timeout: MINUTE,
  });
  const status = await new Promise<string | number | undefined>((resolve) =>
    child.on('exit', (code, signal) => resolve(code ?? signal!)).on('error', (error) => resolve(errorCode(error))),
  );
  if (status === 0) return undefined;
  stepBack();
  return `The --on-breach command ended with ${status}. The next breach runs it again.`;
}
