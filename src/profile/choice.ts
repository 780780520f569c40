// What chooses the profile for a folder: the nearest private rule, remote rule or `.ccprofile`.
import path from 'node:path';
import type { Context } from '../system/context.js';
import { failure, toProblem, unlessFailing } from '../system/failure.js';
import { stat } from '../system/files.js';
import { remotesAt } from '../system/git-remotes.js';
import { mainCheckout } from '../system/git.js';
import { ancestors, isWithin, realPath, withTilde } from '../system/paths.js';
import { shellWord } from '../system/text.js';
import { isPlanted, profileFileIn, readProfileFile } from './ccprofile.js';
import { followReference, requireProfile, type Profile } from './profile.js';
import { inThisHome, patternsFor, readRules } from './rules.js';
import type { Reference } from './store.js';

export interface Choice {
  origin: 'private' | 'remote' | 'ccprofile';
  /** The rule's folder or pattern, or the file. */
  rule: string;
  /** The file, the folder or the checkout's `.git` that it applies by. */
  place: string;
  /** Throws if it names no profile that can be used. */
  profile: () => Profile;
}

export function describeChoice({ origin, rule }: Pick<Choice, 'origin' | 'rule'>, home?: string): string {
  const shown = home && origin !== 'remote' ? withTilde(rule, home) : rule;
  return origin === 'ccprofile' ? shown : `the ${origin} rule for ${shown}`;
}

/** A rule outlives its profile, since without it the folder would quietly run on another account. */
function byRule(
  context: Context,
  origin: 'private' | 'remote',
  rule: string,
  reference: Reference,
  place = rule,
): Choice {
  const profile = (): Profile => {
    try {
      return followReference(context, reference, describeChoice({ origin, rule }).replace(/^t/, 'T'));
    } catch (error) {
      const { code, message, hint = '' } = toProblem(error);
      const [where, flags] = origin === 'private' ? [`, in ${rule}`, '--private'] : ['', `--remote ${shellWord(rule)}`];
      const restoring = /^Bring.*\n/.exec(hint)?.[0] ?? '';
      throw code === 'removed_profile'
        ? failure(code, message, `${restoring}To choose another${where}: ccp use NAME ${flags}`)
        : error;
    }
  };
  return { origin, rule, place, profile };
}

function byRemotes(context: Context, remotes: Record<string, Reference>, dir: string): Choice | undefined {
  const patterns = Object.keys(remotes);
  const place = dir + path.sep + '.git';
  const isCheckout = patterns.length > 0 && stat(place) && !isPlanted(place);
  const fitting = isCheckout ? patternsFor(remotesAt(dir, context), patterns) : [];
  const [first, ...others] = fitting.map((pattern) => byRule(context, 'remote', pattern, remotes[pattern]!, place));
  const other = others.find(({ rule }) => remotes[rule]!.dir !== remotes[first!.rule]!.dir);
  if (!first || !other) return first;
  const profile = (): Profile => {
    const both = [first, other].map((choice) => `${choice.profile().name} (${choice.rule})`).join(' and ');
    throw failure(
      'remote_conflict',
      `The remotes of ${dir} lead to two profiles: ${both}.`,
      'Say which, in that folder: ccp use NAME --private',
    );
  };
  return { origin: 'remote', rule: fitting.join(' and '), place, profile };
}

export function findChoice(context: Context, rules = readRules(context)): Choice | undefined {
  const { folders = {}, remotes = {} } = rules;
  const inFolder = (dir: string): Choice | undefined => {
    if (Object.hasOwn(folders, dir)) return byRule(context, 'private', dir, folders[dir]!);
    const file = profileFileIn(dir);
    const byFile = (rule: string): Choice => ({
      origin: 'ccprofile',
      rule,
      place: rule,
      profile: () => requireProfile(context, readProfileFile(rule), rule),
    });
    return byRemotes(context, remotes, dir) ?? (file ? byFile(file) : undefined);
  };
  const upFrom = (start: string, followsWorktrees: boolean): Choice | undefined => {
    for (const dir of ancestors(start)) {
      const own = inFolder(dir);
      const named = followsWorktrees && own?.origin !== 'private' ? mainCheckout(dir) : undefined;
      // In a home that was copied, a worktree still names the original's checkout.
      const main = named && isWithin(realPath(context.home), dir) ? inThisHome(named, context.home, rules) : named;
      // A private rule for a checkout holds in its worktrees too, over the files and remotes that they share with it.
      const found = main && (!own || Object.hasOwn(folders, main)) ? upFrom(main, false) : own;
      if (found) return found;
    }
    return undefined;
  };
  return upFrom(context.cwd, true);
}

/** What a launch notes, so that one inside it can tell whether it has moved to where something else chooses. */
export function nearestPlace(context: Context): string | undefined {
  return unlessFailing(() => findChoice(context))?.place;
}
