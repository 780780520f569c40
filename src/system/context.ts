import fs from 'node:fs';
import path from 'node:path';
import { absolutePath, realPath } from './paths.js';

export type Env = Record<string, string | undefined>;

/** All that ccp takes from its surroundings. It is passed down, so nothing below depends on globals. */
export interface Context {
  env: Env;
  cwd: string;
  /** As the environment spells it. */
  home: string;
  /** CCP_HOME, with links resolved. */
  store: string;
  platform: NodeJS.Platform;
}

export const homeStore = (home: string): string => path.join(home, '.local', 'share', 'ccp');
export const storeSignpost = (home: string): string => path.join(home, '.local', 'state', 'ccp', 'store');

export function isInUse(store: string): boolean {
  return ['profiles', 'config.json', 'rules.json'].some((entry) => fs.existsSync(path.join(store, entry)));
}

/** Some terminals change XDG_DATA_HOME, so a store that is in use comes before an empty one. */
function usualStore(env: Env, home: string, platform: NodeJS.Platform): string {
  const data = platform === 'win32' ? env.LOCALAPPDATA : env.XDG_DATA_HOME;
  // The XDG specification says to ignore a relative path.
  const named = data && path.isAbsolute(data) ? path.join(data, 'ccp') : homeStore(home);
  return [named, homeStore(home), storeSignpost(home)].find(isInUse) ?? named;
}

/** A shell can open in a folder that has been deleted, and still runs its rc file there. */
function workingDirectory(env: Env): string {
  try {
    // Windows keeps the letter case that was typed after `cd`.
    return process.platform === 'win32' ? realPath(process.cwd()) : process.cwd();
  } catch {
    return path.resolve('/', env.PWD ?? '');
  }
}

/** Windows compares the names of variables without letter case, so there ccp has them all in capitals. */
export function inOneCase(env: Env, platform = process.platform): Env {
  if (platform !== 'win32') return env;
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name.toUpperCase(), value]));
}

export function createContext(given: Partial<Omit<Context, 'home'>> = {}): Context {
  // A copy, since each look at process.env is a call into Node.
  const { env: variables = { ...process.env }, platform = process.platform } = given;
  const env = inOneCase(variables, platform);
  const cwd = given.cwd === undefined ? workingDirectory(env) : realPath(path.resolve(given.cwd));
  const home = path.resolve(
    env[platform === 'win32' ? 'USERPROFILE' : 'HOME'] || process.getBuiltinModule('node:os').homedir(),
  );
  const store = env.CCP_HOME
    ? absolutePath(env.CCP_HOME, { home, cwd })
    : path.resolve(given.store || usualStore(env, home, platform));
  return { env, cwd, home, store: realPath(store), platform };
}
