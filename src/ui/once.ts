// What several profiles have to say alike is said once.
import type { Problem } from '../system/failure.js';
import { escapeRegExp, groupBy, someOf, unique } from '../system/text.js';

const MOST_NAMES = 12;

export const namesOf = (profiles: string[]): string => someOf(unique(profiles), MOST_NAMES);

/** The commands that take several profiles first. */
const TAKES_SEVERAL =
  'add-marketplace|add-mcp|apply|config|doctor|install-plugin|remove-mcp|remove-marketplace|sync|uninstall-plugin|update-plugins|unshare';

export interface Said {
  profile?: string;
  text: string;
  /** What to run about it. */
  hint?: string;
}

/** A hint that differs only in its profile becomes one for them all. */
export function saidOnce<One extends Said>(all: One[]): (One & { profiles: string[] })[] {
  const withNames = ({ profile = '', hint }: Said, names: string): string | undefined =>
    hint?.replace(new RegExp(`(?<=ccp (?:${TAKES_SEVERAL}) )${escapeRegExp(profile)}(?= |$)`, 'gm'), () => names);
  return [...groupBy(all, (one) => [one.text, withNames(one, '\0')].join('\n')).values()].map((same) => {
    const profiles = unique(same.flatMap(({ profile }) => profile ?? []));
    return { ...same[0], profiles, hint: profiles.length > 0 ? withNames(same[0], profiles.join()) : same[0].hint };
  });
}

export function problemsOnce(outcomes: { profile: string; errors: Problem[] }[]): Problem[] {
  const all = outcomes.flatMap(({ profile, errors }) =>
    errors.map((error) => ({ ...error, profile, text: error.message })),
  );
  return saidOnce(all).map(({ code, text, hint, profiles }) => ({
    code,
    message: `${namesOf(profiles)}: ${text}`,
    hint,
  }));
}
