// Rules that choose a profile. They are kept in the store, so nothing is written into a repository.
import path from 'node:path';
import type { Context } from '../system/context.js';
import { usageFailure } from '../system/failure.js';
import { stat } from '../system/files.js';
import { plainAddress } from '../system/git-remotes.js';
import { isWithin, realPath } from '../system/paths.js';
import { escapeRegExp, unique } from '../system/text.js';
import { withoutUrlSecrets } from '../system/urls.js';
import { readOwnFile } from './format.js';
import validate from './rules.schema.json?validator';
import type { Reference } from './store.js';

export interface Rules {
  /** By real path. Each covers the folders below it too. */
  folders?: Record<string, Reference>;
  /** The real paths that the home has had, the latest last. */
  homes?: string[];
  /** By pattern. */
  remotes?: Record<string, Reference>;
  /** Where nothing is chosen, a launch is refused. */
  require?: boolean;
}

export const rulesFile = (store: string): string => path.join(store, 'rules.json');

/** Where a folder of an earlier home is in this one. */
export function inThisHome(dir: string, home: string, { homes = [] }: Rules): string {
  const former = homes.findLast((one) => isWithin(one, dir));
  return former ? path.join(realPath(home), path.relative(former, dir)) : dir;
}

/** A rule for a folder in the home holds after the home has moved, or has become a link. */
export function readRules({ store, home }: Pick<Context, 'store' | 'home'>): Rules {
  const rules =
    readOwnFile<Rules>(rulesFile(store), validate, 'Mend it, or delete it and give its rules to ccp use again.') ?? {};
  if (!rules.folders || !rules.homes || rules.homes.at(-1) === realPath(home)) return rules;
  const places = (dir: string): string[] => [inThisHome(dir, home, rules), ...(stat(dir) ? [realPath(dir)] : [])];
  const folders = Object.entries(rules.folders).flatMap(([dir, rule]) =>
    places(dir).map((place) => [place, rule] as const),
  );
  return { ...rules, folders: Object.fromEntries(folders) };
}

export function withThisHome(rules: Rules, home: string): Rules {
  const real = realPath(home);
  return { ...rules, homes: [...(rules.homes ?? []).filter((one) => one !== real), real] };
}

/** As `host/path`, from that or from a URL. */
export function parsePattern(typed: string): string {
  const text = typed.trim();
  const address =
    plainAddress(text) ?? (/^[./~]|^[a-z]:|:\/\//i.test(text) ? undefined : plainAddress(`ssh://${text}`));
  if (address && /^[^\s\\?#[\]]+$/.test(address)) return address.replace(/\*+/g, '*');
  throw usageFailure(
    `"${withoutUrlSecrets(typed)}" is not a pattern for remotes.`,
    "Write it as in: --remote 'github.com/acme/*'",
  );
}

/** Segment by segment, so `acme` is never the start of `acme-fans`. It covers whatever lies below it. */
function matches(pattern: string, address: string): boolean {
  // A launch may have hundreds to try, and nearly all end here.
  if (!address.includes(pattern.split('*', 1)[0]!)) return false;
  const [wanted, segments] = [pattern.split('/'), address.split('/')];
  const fits = (part: string, segment?: string): boolean =>
    segment !== undefined &&
    (part.includes('*')
      ? part === '*' || new RegExp(`^${part.split('*').map(escapeRegExp).join('.*')}$`).test(segment)
      : part === segment);
  const fitsFrom = (start: number): boolean => wanted.every((part, at) => fits(part, segments[start + at]));
  // One that names no host is for every host.
  return fitsFrom(0) || (!/[.*]/.test(wanted[0]!) && fitsFrom(1));
}

/** The most exact pattern for each of a checkout's remotes that has one. */
export function patternsFor(remotes: string[][], patterns: string[]): string[] {
  // First by how much of the path it names, since `acme/*` says more than `github.com/*`.
  const exactness = (pattern: string): number =>
    pattern.replace(/^[^/]*[.*][^/]*\/?/, '').replaceAll('*', '').length * 1000 + pattern.replaceAll('*', '').length;
  const best = (addresses: string[]): string[] =>
    patterns
      .filter((pattern) => addresses.some((address) => matches(pattern, address)))
      .sort((a, b) => exactness(b) - exactness(a))
      .slice(0, 1);
  return unique(remotes.flatMap(best));
}
