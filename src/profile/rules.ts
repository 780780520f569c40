// Rules that choose a profile. They are kept in the store, so nothing is written into a repository.
import path from 'node:path';
import { usageFailure } from '../system/failure.js';
import { plainAddress } from '../system/git-remotes.js';
import { escapeRegExp, unique } from '../system/text.js';
import { withoutUrlSecrets } from '../system/urls.js';
import { readOwnFile } from './format.js';
import validate from './rules.schema.json?validator';
import type { Reference } from './store.js';

export interface Rules {
  /** By real path. Each covers the folders below it too. */
  folders?: Record<string, Reference>;
  /** By pattern. */
  remotes?: Record<string, Reference>;
  /** Where nothing is chosen, a launch is refused. */
  require?: boolean;
}

export const rulesFile = (store: string): string => path.join(store, 'rules.json');

export function readRules(store: string): Rules {
  return (
    readOwnFile<Rules>(rulesFile(store), validate, 'Mend it, or delete it and give its rules to ccp use again.') ?? {}
  );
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
  const exactness = (pattern: string): number => pattern.replaceAll('*', '').length;
  const best = (addresses: string[]): string[] =>
    patterns
      .filter((pattern) => addresses.some((address) => matches(pattern, address)))
      .sort((a, b) => exactness(b) - exactness(a))
      .slice(0, 1);
  return unique(remotes.flatMap(best));
}
