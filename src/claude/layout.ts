// What is where in a config directory.
import path from 'node:path';
import { listNames, stat } from '../system/files.js';

export interface ConfigDir {
  dir: string;
  /** CLAUDE_CONFIG_DIR. Unset is not the same as `~/.claude`: Claude then keeps its state file beside the directory. */
  variable: string | undefined;
}

export const INSTRUCTIONS = 'CLAUDE.md';
export const SETTINGS = 'settings.json';
export const STATE = '.claude.json';
export const CREDENTIALS = '.credentials.json';
/** ccp's choice for a profile's own Console login. */
export const CONSOLE_FOLDER = 'anthropic';
export const INSTALLED_PLUGINS = 'plugins/installed_plugins.json';
export const KNOWN_MARKETPLACES = 'plugins/known_marketplaces.json';
export const PLUGIN_CACHE = 'plugins/cache';

/** What can be a link into another profile. Claude writes and deletes through a link to anything else. */
export const LINKABLE = [
  'skills',
  'agents',
  'commands',
  'rules',
  'output-styles',
  INSTRUCTIONS,
  'keybindings.json',
] as const;

export const WRITTEN_THROUGH = [SETTINGS, STATE, 'plugins', 'projects'];

/** What people write for Claude to load, other than settings. */
export const AUTHORED: readonly string[] = [...LINKABLE, 'workflows', 'themes'];

export function configDirAt(dir: string): ConfigDir {
  return { dir, variable: dir };
}

export function homeConfigDir(home: string): ConfigDir {
  return { dir: path.join(home, '.claude'), variable: undefined };
}

/** To resume from its session store, the Agent SDK runs Claude in a copy that it makes of the directory. */
export const isSdkCopy = (dir = ''): boolean => path.basename(dir).startsWith('claude-resume-');

export function settingsFile(dir: string): string {
  return path.join(dir, SETTINGS);
}

export function stateFile({ dir, variable }: ConfigDir): string {
  const legacy = path.join(dir, '.config.json');
  if (stat(legacy)) return legacy;
  return path.join(variable === undefined ? path.dirname(dir) : dir, STATE);
}

/** Whether a folder is empty or has something of Claude's, and is not a project or a home with `.claude` inside. */
export function looksLikeConfigDir(dir: string): boolean {
  const names = listNames(dir);
  const has = (entries: readonly string[]): boolean => entries.some((entry) => names.includes(entry));
  if (has(['.claude'])) return has([SETTINGS, CREDENTIALS]);
  return names.length === 0 || has([SETTINGS, STATE, CREDENTIALS, '.config.json', 'plugins', 'projects', ...AUTHORED]);
}
