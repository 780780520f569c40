// What Claude would ask a person about, and passes over in silence when there is nobody to ask.
import { settingsFile } from '../claude/layout.js';
import { peekSettings, projectLayers, type Settings, settingsEnv, signInNames } from '../claude/settings.js';
import { isTrusted } from '../claude/state.js';
import { isSignInVariable } from '../claude/variables.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { readBytes } from '../system/files.js';
import { isEmpty } from '../system/json.js';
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

export function checkProfileSettings(context: Context, profile: Profile, claude?: string): Promise<void> {
  const file = settingsFile(profile.dir);
  return checkSettings(context, readBytes(file), file, claude);
}

/** The project's settings files that give the profile another credential or endpoint, or blank out its own. */
export function projectOverrides(
  context: Context,
  profile: Profile,
  sources: readonly string[],
): { file: string; names: string[] }[] {
  const valueIn = (settings: Settings, name: string): unknown => settings[name] ?? settingsEnv(settings)[name];
  return projectLayers(context)
    .filter(({ source }) => sources.includes(source))
    .flatMap(({ file }) => {
      const project = peekSettings(file);
      if (isEmpty(project)) return [];
      const own = peekSettings(settingsFile(profile.dir));
      const blanked = [...signInNames(own), ...Object.keys(context.env).filter(isSignInVariable)].filter(
        (name) => valueIn(project, name) === '',
      );
      const names = [...signInNames(project), ...blanked].filter(
        (name) => valueIn(project, name) !== valueIn(own, name),
      );
      return names.length > 0 ? [{ file, names }] : [];
    });
}

export function checkProject(context: Context, profile: Profile, sources: readonly string[]): void {
  const [override] = projectOverrides(context, profile, sources);
  if (!override) return;
  if (isAtHome(context, profile)) {
    const message = `In the home directory, a Claude that this starts would take ${override.names.join(', ')} from ${override.file}.`;
    throw failure(
      'untrusted_project',
      message,
      'Start it in another folder. If it calls claude through the shim, add --trust-project.',
    );
  }
  if (isTrusted(profile, context.cwd)) return;
  throw failure(
    'untrusted_project',
    `${override.file} sets ${override.names.join(', ')}, which would replace the sign-in or endpoint of ${profile.name}.`,
    `If that is meant, trust the folder once in: ccp exec ${profile.name}\nOr allow it for one launch: ccp exec ${profile.name} --trust-project -- …`,
  );
}
