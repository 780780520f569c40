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

function usualStore(env: Env, home: string, platform: NodeJS.Platform): string {
  const data = platform === 'win32' ? env.LOCALAPPDATA : env.XDG_DATA_HOME;
  // The XDG specification says to ignore a relative path.
  return path.join(data && path.isAbsolute(data) ? data : path.join(home, '.local', 'share'), 'ccp');
}

export function createContext(given: Partial<Omit<Context, 'home'>> = {}): Context {
  const { env = process.env, platform = process.platform } = given;
  const cwd = given.cwd === undefined ? process.cwd() : realPath(path.resolve(given.cwd));
  const home = path.resolve(
    env[platform === 'win32' ? 'USERPROFILE' : 'HOME'] || process.getBuiltinModule('node:os').homedir(),
  );
  const store = env.CCP_HOME
    ? absolutePath(env.CCP_HOME, { home, cwd })
    : (given.store ?? usualStore(env, home, platform));
  return { env, cwd, home, store: realPath(store), platform };
}
