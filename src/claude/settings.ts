// Settings files: where they are, and what keeps a profile to its own.
import path from 'node:path';
import { linkStat, listNames, peekJson } from '../system/files.js';
import { repositoryRoot } from '../system/git.js';
import {
  asArray,
  asObject,
  asString,
  isEmpty,
  isObject,
  merge,
  pick,
  valueAt,
  withValueAt,
  type JsonObject,
} from '../system/json.js';
import { absolutePath, isWithin, realPath, samePlace, withSlashes } from '../system/paths.js';
import { unique } from '../system/text.js';
import { homeConfigDir, SETTINGS, settingsFile } from './layout.js';
import { keysOfClass } from './settings-keys.js';
import { classOfVariable } from './variable-classes.js';
import { isStorageVariable } from './variables.js';

export type Settings = JsonObject;

export const SOURCES = ['user', 'project', 'local'] as const;
export type SettingSource = (typeof SOURCES)[number];

export function settingsEnv(settings: Settings): JsonObject {
  const env = asObject(settings.env);
  if (process.platform !== 'win32') return env;
  // There Claude finds its variables in any letter case.
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => [classOfVariable(name) ? name.toUpperCase() : name, value]),
  );
}

/** The same settings with another `env`, left out when it is empty. */
export function withEnv(settings: Settings, env: JsonObject): Settings {
  return isEmpty(env) ? pick(settings, (key) => key !== 'env') : { ...settings, env };
}

/** Settings that would send a copy of a profile to the original's storage. */
export function withoutStorage(settings: Settings): Settings {
  return withEnv(
    pick(settings, (key) => !keysOfClass('storage').includes(key)),
    pick(settingsEnv(settings), (name) => !isStorageVariable(name)),
  );
}

export function memorySetting(settings: Settings): Settings {
  return pick(settings, (key) => key === 'autoMemoryDirectory');
}

/** The entry of `dir` that settings move Claude's memory to. */
export function memoryEntry(settings: Settings, dir: string, home: string): string | undefined {
  const typed = asString(settings.autoMemoryDirectory);
  const entry = typed && path.relative(realPath(dir), realPath(absolutePath(typed, { home, cwd: dir })));
  return entry && isWithin(dir, path.resolve(dir, entry)) ? withSlashes(entry) : undefined;
}

export interface SettingsLayer {
  source: SettingSource;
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
    .map(({ file }) => peekJson(file))
    .reduce(merge, {});
}

/** Globs that stop `~/.claude`'s instructions from loading as those of a project. */
function homeExcludes(home: string): [memory: string, rules: string] {
  const dir = withSlashes(path.join(realPath(home), '.claude')).replace(/[*[\]{}()!+@|\\]/g, '?');
  return [`${dir}/CLAUDE.md`, `${dir}/rules/**`];
}

/** The home that some settings were written in, if its path has no sign that a glob would need to hide. */
export function homeOfExcludes({ claudeMdExcludes }: Settings): string | undefined {
  const homes = asArray(claudeMdExcludes).map((glob) => /^([^?*]+)\/\.claude\/CLAUDE\.md$/.exec(String(glob))?.[1]);
  return homes.findLast((home) => home && path.isAbsolute(home));
}

export function excludesOf(settings: Settings): Settings {
  return pick(settings, (key) => key === 'claudeMdExcludes');
}

function withExcludes(settings: Settings, claudeMdExcludes: unknown[]): Settings {
  return claudeMdExcludes.length > 0
    ? { ...settings, claudeMdExcludes }
    : pick(settings, (key) => key !== 'claudeMdExcludes');
}

/** Claude matches a rule by where its link leads, so rules that `dir` takes from `~/.claude` must not be excluded. */
export function withHomeExcludes(settings: Settings, home: string, dir: string): Settings {
  const [memory, rules] = homeExcludes(home);
  const [own, homes] = [path.join(dir, 'rules'), realPath(path.join(home, '.claude', 'rules'))];
  const isLinked = [own, ...listNames(own).map((name) => path.join(own, name))].some(
    (file) => linkStat(file)?.isSymbolicLink() && isWithin(homes, realPath(file)),
  );
  const globs = unique([...asArray(settings.claudeMdExcludes), memory, rules]);
  return withExcludes(
    settings,
    globs.filter((glob) => !isLinked || glob !== rules),
  );
}

/** The same for settings that have such excludes at all. */
export function withFittingExcludes(settings: Settings, home: string, dir: string): Settings {
  return isEmpty(excludesOf(settings)) ? settings : withHomeExcludes(settings, home, dir);
}

export function withoutHomeExcludes(settings: Settings, home: string): Settings {
  const ours: unknown[] = homeExcludes(home);
  return withExcludes(
    settings,
    asArray(settings.claudeMdExcludes).filter((glob) => !ours.includes(glob)),
  );
}

/**
 * Claude's `/update-config` names `~/.claude/settings.json` in every directory. This has it ask first, in every mode.
 * Nobody else spells the rule this way, so a user's own is never taken for it.
 */
const HOME_GUARD = 'Edit(~/.claude/[s]ettings.json)';

const ASK = ['permissions', 'ask'];

export function withoutHomeGuard(settings: Settings): Settings {
  const rules = asArray(valueAt(settings, ASK));
  const others = rules.filter((rule) => rule !== HOME_GUARD);
  return others.length === rules.length ? settings : withValueAt(settings, ASK, others.length > 0 ? others : undefined);
}

/** Not where the two files are one. */
export function withHomeGuard(settings: Settings, home: string, dir: string): Settings {
  const rules = valueAt(settings, ASK) ?? [];
  if (samePlace(settingsFile(dir), settingsFile(homeConfigDir(home).dir))) return withoutHomeGuard(settings);
  return Array.isArray(rules) ? withValueAt(settings, ASK, unique([...asArray(rules), HOME_GUARD])) : settings;
}

/** Whether settings hold only what `create` and `login` write, which Claude is known to accept. */
export function holdsOnlyOurKeys(settings: Settings): boolean {
  const { claudeMdExcludes = [], apiKeyHelper = '', env = {}, ...rest } = withoutHomeGuard(settings);
  const isShaped = Array.isArray(claudeMdExcludes) && isObject(env) && isEmpty(rest);
  const values = [apiKeyHelper, ...asArray(claudeMdExcludes), ...Object.values(asObject(env))];
  return isShaped && values.every((value) => typeof value === 'string');
}
