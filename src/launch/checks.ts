// What Claude would ask a person about, and passes over in silence when there is nobody to ask.
import { projectRoots, type ClaudeArguments } from '../claude/arguments.js';
import { projectLayers, settingsEnv, type Settings } from '../claude/settings.js';
import { accountPart, namesIn, overridingPart, signInVariables, type SignIn } from '../claude/sign-in.js';
import { isTrusted } from '../claude/state.js';
import { CONSOLE_DIR } from '../claude/variables.js';
import { usesEnvironment, type SignInFacts } from '../profile/sign-in.js';
import type { Context, Env } from '../system/context.js';
import { failure } from '../system/failure.js';
import { peekJson } from '../system/files.js';
import { isEmpty, merge, pick } from '../system/json.js';
import { settingsFaults } from './accepted-settings.js';
import { isAtHome } from './invocation.js';

export async function checkSettings(
  context: Context,
  bytes: Buffer | undefined,
  what: string,
  claude?: string,
): Promise<void> {
  const faults = bytes ? await settingsFaults(context, bytes, what, claude) : [];
  if (faults.length === 0) return;
  throw failure(
    'bad_settings',
    faults.join('\n'),
    'Claude would ignore the whole file, permission rules and endpoint included. Mend it and try again.',
  );
}

export interface Override {
  /** The project's folder. */
  root: string;
  file: string;
  names: string[];
}

/** The keys and variables by which a project's settings change a launch's sign-in, or blank out a part of it. */
function overridingNames(project: Settings, own: SignIn, inherited: Env): string[] {
  const names = signInVariables(inherited);
  const inEffect = merge({ env: pick(inherited, (name) => names.includes(name)) }, own);
  const valueIn = (settings: Settings, name: string): unknown => settings[name] ?? settingsEnv(settings)[name];
  const set = [
    ...namesIn(overridingPart(project, inEffect)),
    ...(CONSOLE_DIR in settingsEnv(project) ? [CONSOLE_DIR] : []),
  ];
  const blanked = namesIn(accountPart(inEffect)).filter((name) => valueIn(project, name) === '');
  return [...set, ...blanked].filter((name) => valueIn(project, name) !== valueIn(own, name));
}

export function projectOverrides(
  context: Context,
  facts: SignInFacts,
  sources: readonly string[],
  claude?: ClaudeArguments,
): Override[] {
  return projectRoots(claude, context.cwd).flatMap((root) =>
    projectLayers({ cwd: root, home: context.home }).flatMap(({ source, file }) => {
      const project = sources.includes(source) ? peekJson(file) : {};
      const names = isEmpty(project)
        ? []
        : overridingNames(project, facts.signIn, usesEnvironment(facts) ? context.env : {});
      return names.length > 0 ? [{ root, file, names }] : [];
    }),
  );
}

export function checkProject(
  context: Context,
  facts: SignInFacts,
  sources: readonly string[],
  claude?: ClaudeArguments,
): void {
  const { profile } = facts;
  for (const { root, file, names } of projectOverrides(context, facts, sources, claude)) {
    if (isAtHome(context, profile, claude)) {
      throw failure(
        'untrusted_project',
        `In the home directory, a Claude that this starts would take ${names.join(', ')} from ${file}.`,
        'Start it in another folder. If it calls claude through the shim, add --trust-project.',
      );
    }
    if (isTrusted(profile, root)) continue;
    throw failure(
      'untrusted_project',
      `${file} sets ${names.join(', ')}, which would replace the sign-in or endpoint of ${profile.name}.`,
      `If that is meant, trust the folder once in: ccp exec ${profile.name}\nOr allow it for one launch: ccp exec ${profile.name} --trust-project -- …`,
    );
  }
}
