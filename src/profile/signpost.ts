import fs from 'node:fs';
import path from 'node:path';
import { type Context, homeStore, storeSignpost } from '../system/context.js';
import { unlessFailing } from '../system/failure.js';
import { samePlace } from '../system/paths.js';

/**
 * Terminals differ in XDG_DATA_HOME, and an empty store would mean `default`. So a store that the variable chose gets a
 * link in a place that depends on no variable. Without the link, only that safety net is missing.
 */
export function signpostStore({ env, home, store, platform }: Context): void {
  const sign = storeSignpost(home);
  if (env.CCP_HOME || platform === 'win32' || samePlace(store, homeStore(home)) || samePlace(sign, store)) return;
  unlessFailing(() => {
    fs.mkdirSync(path.dirname(sign), { recursive: true, mode: 0o700 });
    fs.rmSync(sign, { force: true });
    fs.symlinkSync(store, sign);
  });
}
