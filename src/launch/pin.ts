// Where the environment can't hold a launch to its sign-in, `--settings` does: it outranks both a pane's environment and
// a project's settings, and Claude hands it to the Claudes that it starts.
import { type ClaudeArguments, hasFlagOfClass } from '../claude/arguments.js';
import { combinedSettings, type Settings, settingsEnv } from '../claude/settings.js';
import { blanksFor, isModelName, keeping, withoutModels } from '../claude/sign-in.js';
import { isTrusted } from '../claude/state.js';
import { isStorageVariable } from '../claude/variables.js';
import type { Context } from '../system/context.js';
import { merge, pick } from '../system/json.js';
import { projectOverrides } from './checks.js';
import type { Approval } from './prepare.js';

export function needsPinning(
  context: Context,
  approval: Approval,
  claude: ClaudeArguments,
  sources: string[],
): boolean {
  const { facts, handed, trustsProject } = approval;
  if (!handed) return false;
  // Claude goes past any launcher for `--tmux`.
  if (hasFlagOfClass(claude, 'tmux') || (handed.isOutranked && !claude.isHeadless)) return true;
  if (!facts.profile.record) return false;
  if (claude.usesService && !sources.includes('user')) return true;
  // A new worktree has the settings of a commit that Claude may not even have fetched yet.
  return (
    hasFlagOfClass(claude, 'worktree') && claude.isHeadless && !trustsProject && !isTrusted(facts.profile, context.cwd)
  );
}

/** What a project sets stays as it is. It has passed the checks by now, or Claude is about to ask. */
export function pinnedSignIn(
  context: Context,
  { facts, handed, env }: Approval,
  claude: ClaudeArguments,
  sources: string[],
): Settings {
  const inherited = { env: pick(handed?.kept ?? {}, (name) => !isStorageVariable(name)) };
  const signIn = merge(inherited, withoutModels(facts.signIn));
  const projects = projectOverrides(context, facts, sources, claude).flatMap(({ names }) => names);
  const chosen = { ...env, ...settingsEnv(combinedSettings(facts.profile.dir, sources, context)) };
  const blanks = keeping(blanksFor(signIn), (name) => !(isModelName(name) && chosen[name]));
  return keeping(merge(blanks, signIn), (name) => !projects.includes(name));
}
