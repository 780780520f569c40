// A checkout's remotes, read from git's own files. Each is given as `host/path`, however it was spelled.
import path from 'node:path';
import type { Context } from './context.js';
import { unlessFailing } from './failure.js';
import { listNames, readText } from './files.js';
import { commonGitDir } from './git.js';
import { absolutePath } from './paths.js';
import { escapeRegExp, unique, words } from './text.js';

type Setting = [section: string, name: string, key: string, value: string];

/** Follows `include`, and leaves out `includeIf`. */
function readGitConfig(file: string, home: string, depth = 0): Setting[] {
  let [section, name] = ['', ''];
  return (readText(file) ?? '').split(/\r?\n/).flatMap((line): Setting[] => {
    const header = /^\s*\[([\w-]+)(?:\s+"(.*?)"|\.([^\]]*))?\]/.exec(line);
    if (header) [section, name] = [header[1]!.toLowerCase(), header[2] ?? header[3] ?? ''];
    const [, key, written] = /^\s*([\w-]+)\s*=((?:"[^"]*"|[^"#;])*)/.exec(line.slice(header?.[0].length)) ?? [];
    if (!key) return [];
    const value = written!.trim().replaceAll('"', '');
    const isInclude = section === 'include' && depth < 5;
    return isInclude
      ? readGitConfig(absolutePath(value, { home, cwd: path.dirname(file) }), home, depth + 1)
      : [[section, name, key.toLowerCase(), value]];
  });
}

/** In lower case, without the scheme, user, port and `.git`. Undefined for a local path. */
export function plainAddress(url: string): string | undefined {
  const [, host, rest] =
    /^[\w+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?(.*)$/.exec(url) ??
    /^(?:[^/]*@)?([^/:]{2,}):(?!\/\/)(.*)$/.exec(url) ??
    [];
  if (!host) return undefined;
  const segments = [host.replace(/^(ssh|altssh|www)\.(?=.+\.)/i, ''), ...rest!.split('/')].filter(Boolean);
  return segments
    .join('/')
    .toLowerCase()
    .replace(/\.git$/, '')
    .replace(/^(dev\.azure\.com)\/v3\//, '$1/')
    .replace('/_git/', '/');
}

const asPattern = (glob: string): RegExp =>
  new RegExp(`^${escapeRegExp(glob).replaceAll('\\*', '.*').replaceAll('\\?', '.')}$`, 'i');

/** Each line as its words, with the files that it includes in their place. */
function readSshConfig(file: string, home: string, depth = 0): string[][] {
  return (unlessFailing(() => readText(file)) ?? '').split('\n').flatMap((line) => {
    const [key = '', ...values] = words(line.replace(/["=]/g, ' '));
    if (key.toLowerCase() !== 'include' || depth > 4) return [[key.toLowerCase(), ...values]];
    return values
      .map((value) => path.parse(absolutePath(value, { home, cwd: path.join(home, '.ssh') })))
      .flatMap(({ dir, base }) =>
        (unlessFailing(() => listNames(dir)) ?? [])
          .filter((name) => asPattern(base).test(name))
          .map((name) => path.join(dir, name)),
      )
      .flatMap((included) => readSshConfig(included, home, depth + 1));
  });
}

/** People with several accounts give one host several names in `~/.ssh/config`. */
function realHost(home: string, alias: string): string | undefined {
  let applies = false;
  for (const [key, ...values] of readSshConfig(path.join(home, '.ssh', 'config'), home)) {
    const fitting = (): string[] => values.filter((glob) => asPattern(glob.replace(/^!/, '')).test(alias));
    if (key === 'host') applies = fitting().length > 0 && !fitting().some((glob) => glob.startsWith('!'));
    else if (key === 'match') applies = false;
    else if (key === 'hostname' && applies) return values[0]?.replace('%h', alias);
  }
  return undefined;
}

/** For each remote of the checkout whose root is `dir`, the addresses that it goes by. */
export function remotesAt(dir: string, { home, env }: Pick<Context, 'home' | 'env'>): string[][] {
  const own = readGitConfig(path.join(commonGitDir(dir), 'config'), home);
  const urls = own.flatMap(([section, , key, value]) =>
    section === 'remote' && /^(push)?url$/.test(key) ? [value] : [],
  );
  if (urls.length === 0) return [];
  const users = env.GIT_CONFIG_GLOBAL
    ? [env.GIT_CONFIG_GLOBAL]
    : [path.join(env.XDG_CONFIG_HOME || path.join(home, '.config'), 'git', 'config'), path.join(home, '.gitconfig')];
  const shorthands = [...users.flatMap((file) => unlessFailing(() => readGitConfig(file, home)) ?? []), ...own]
    .filter(([section, , key]) => section === 'url' && key === 'insteadof')
    .sort((a, b) => b[3].length - a[3].length);

  return unique(urls).map((url) => {
    const [, base, , prefix] = shorthands.find(([, , , start]) => url.startsWith(start)) ?? [];
    const spellings = [url, ...(base ? [base + url.slice(prefix!.length)] : [])];
    return spellings.flatMap((spelling) => {
      const address = plainAddress(spelling);
      const [alias = '', ...rest] = address?.split('/') ?? [];
      const host = address && !/^https?:/i.test(spelling) && realHost(home, alias);
      return [
        ...(address ? [address] : []),
        ...(host ? [plainAddress(`ssh://${host}/${rest.join('/')}`) ?? alias] : []),
      ];
    });
  });
}
