// Settings files: where they are, and which of their keys decide the sign-in.
import path from 'node:path';
import { readText } from '../system/files.js';
import { repositoryRoot } from '../system/git.js';
import { asArray, asObject, isEmpty, type JsonObject, merge, pick, tryParse } from '../system/json.js';
import { realPath, samePlace, withSlashes } from '../system/paths.js';
import { unique } from '../system/text.js';
import { SETTINGS, settingsFile } from './layout.js';
import { BASE_URL, isStorageVariable, signInVariables } from './variables.js';

export type Settings = JsonObject;

export const SOURCES = ['user', 'project', 'local'] as const;
export type Source = (typeof SOURCES)[number];

/** Commands that Claude runs to get a credential. */
export const CREDENTIAL_HELPERS = ['apiKeyHelper', 'awsAuthRefresh', 'awsCredentialExport', 'gcpAuthRefresh'];
const SIGN_IN_KEYS = [...CREDENTIAL_HELPERS, 'forceLoginMethod', 'forceLoginOrgUUID', 'forceLoginGatewayUrl'];

/** Settings as Claude takes them: a file that is missing or not JSON counts as empty. */
export function peekSettings(file: string): Settings {
  return asObject(tryParse(readText(file)));
}

export function settingsEnv(settings: Settings): JsonObject {
  return asObject(settings.env);
}

/** The same settings with another `env`, left out when it is empty. */
export function withEnv(settings: Settings, env: JsonObject): Settings {
  return isEmpty(env) ? pick(settings, (key) => key !== 'env') : { ...settings, env };
}

/** The part of the settings that decides the account and the endpoint. */
export function signInSettings(settings: Settings): Settings {
  const env = settingsEnv(settings);
  const variables = signInVariables(env);
  const keys = pick(settings, (key, value) => SIGN_IN_KEYS.includes(key) && value !== '');
  return withEnv(
    keys,
    pick(env, (name) => variables.includes(name)),
  );
}

/** The keys and variables that give a credential, a provider or an endpoint. */
export function signInNames(settings: Settings): string[] {
  return [...CREDENTIAL_HELPERS.filter((key) => settings[key]), ...signInVariables(settingsEnv(settings))];
}

/** Also leaves out variables that would send Claude to another directory's storage. */
export function withoutSignIn(settings: Settings): Settings {
  const env = settingsEnv(settings);
  const variables = signInVariables(env);
  const rest = pick(settings, (key) => !SIGN_IN_KEYS.includes(key));
  return withEnv(
    rest,
    pick(env, (name) => !variables.includes(name) && !isStorageVariable(name)),
  );
}

export interface SettingsLayer {
  source: Source;
  file: string;
}

/** The project's settings files for a launch in `cwd`, weakest first. */
export function projectLayers({ cwd, home }: { cwd: string; home: string }): SettingsLayer[] {
  const root = repositoryRoot(cwd);
  const localDirs = unique([cwd, root && !samePlace(root, home) ? root : cwd]);
  return [
    { source: 'project', file: path.join(cwd, '.claude', SETTINGS) },
    ...localDirs.map((dir) => ({ source: 'local' as const, file: path.join(dir, '.claude', 'settings.local.json') })),
  ];
}

/** What the settings files of the chosen sources come to together. */
export function combinedSettings(
  dir: string,
  sources: readonly string[],
  where: { cwd: string; home: string },
): Settings {
  const layers = [{ source: 'user', file: settingsFile(dir) }, ...projectLayers(where)];
  return layers
    .filter(({ source }) => sources.includes(source))
    .map(({ file }) => peekSettings(file))
    .reduce(merge, {});
}

/** Globs that stop `~/.claude`'s instructions from loading as those of a project. */
function homeExcludes(home: string): string[] {
  const dir = withSlashes(path.join(realPath(home), '.claude')).replace(/[*[\]{}()!+@|\\]/g, '?');
  return [`${dir}/CLAUDE.md`, `${dir}/rules/**`];
}

export function excludesOf(settings: Settings): Settings {
  return pick(settings, (key) => key === 'claudeMdExcludes');
}

export function withHomeExcludes(settings: Settings, home: string): Settings {
  return merge(settings, { claudeMdExcludes: homeExcludes(home) });
}

export function withoutHomeExcludes(settings: Settings, home: string): Settings {
  const ours: unknown[] = homeExcludes(home);
  const claudeMdExcludes = asArray(settings.claudeMdExcludes).filter((glob) => !ours.includes(glob));
  return claudeMdExcludes.length > 0
    ? { ...settings, claudeMdExcludes }
    : pick(settings, (key) => key !== 'claudeMdExcludes');
}

/** Whether settings hold only what `create` and `login` write, which Claude is known to accept. */
export function holdsOnlyOurKeys(settings: Settings): boolean {
  const { claudeMdExcludes = [], apiKeyHelper = '', env = {}, ...rest } = settings;
  const { [BASE_URL]: url = '', ...otherVariables } = asObject(env);
  const shaped = Array.isArray(claudeMdExcludes) && env === asObject(env) && isEmpty({ ...rest, ...otherVariables });
  return shaped && [apiKeyHelper, url, ...asArray(claudeMdExcludes)].every((value) => typeof value === 'string');
}
