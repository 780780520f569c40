// What kind of thing each entry of a config directory is. Paths here are relative, with slashes.
import { CONSOLE_FOLDER } from './layout.js';

export type EntryClass =
  | 'login'
  | 'history'
  | 'caches'
  | 'runtime files'
  | 'organization policy'
  | 'backups'
  | 'synced items'
  | 'staging leftovers'
  | 'installation'
  | 'git repository';

/** Claude makes these again and nobody else is known to write there, so they are safe to delete. */
export const DISPOSABLE_CACHES = ['cache', 'debug', 'telemetry', 'statsig', 'mcp-needs-auth-cache.json'];

const NAMED: [EntryClass, string[]][] = [
  ['login', ['.config.json', CONSOLE_FOLDER]],
  ['history', ['projects', 'history.jsonl', 'file-history', 'plans', 'tasks', 'paste-cache', 'image-cache', 'uploads']],
  ['history', ['agent-memory', 'plugins/data', 'plugins/store', 'stats-cache.json', 'usage-data', 'feedback-bundles']],
  ['caches', [...DISPOSABLE_CACHES, 'todos', 'logs']],
  ['runtime files', ['sessions', 'session-env', 'shell-snapshots', 'rm-guard', 'state', 'ide', 'teams', 'jobs']],
  [
    'runtime files',
    ['.last-cleanup', 'plugins/.last_inuse_sweep', '.last-update-result.json', '.deep-link-register-failed'],
  ],
  ['backups', ['backups']],
  ['synced items', ['skills/synced', 'plugins/synced']],
  ['installation', ['local']],
  ['git repository', ['.git']],
];
const BY_NAME = new Map(NAMED.flatMap(([kind, names]) => names.map((name) => [name, kind] as const)));

const BY_PATTERN: [EntryClass, RegExp][] = [
  ['login', /(^|\/)\.(credentials|claude\.json)[^/]*$|^(\.config|credentials)\.json|^channels\/[^/]+\/\.env$/],
  [
    'staging leftovers',
    /^plugins\/((cache|marketplaces)\/)?temp_[^/]*$|^(plugins\/)?[^/]+\.tmp\.[\da-f.]+$|\.tmp\.\d+\.\d{13}$/,
  ],
  ['runtime files', /^daemon(?!.*\.(sh|py|[cm]?js|md)$)[^/]*$|^(plugins\/)?[^/]+\.jsonl?\.lock$/],
  ['runtime files', /^plugins\/cache\/[^/]+\/[^/]+\/[^/]+\/\.(in_use|orphaned_at)$/],
  ['organization policy', /^(remote-settings|policy-limits)\.json/],
  ['backups', /^settings\.json[.~_-][^/]*$/],
];

/** Undefined for configuration, and for whatever people keep there themselves. */
export function classOfEntry(entry: string, isDirectory = false): EntryClass | undefined {
  if (isDirectory && /^(plugins\/)?[^/]+\.lock$/.test(entry)) return 'runtime files';
  return BY_NAME.get(entry) ?? BY_PATTERN.find(([, pattern]) => pattern.test(entry))?.[0];
}

export function isHistory(entry: string): boolean {
  return BY_NAME.get(/^(plugins\/)?[^/]*/.exec(entry)![0]) === 'history';
}

/** Whether Claude would make an entry again in a directory that lacks it. */
export function isMadeAgain(entry: string): boolean {
  const kind = classOfEntry(entry);
  return kind !== 'installation' && kind !== 'git repository' && !(kind === 'login' && entry.startsWith('channels/'));
}

/** The folders in which Claude's own entries are found. */
export const CLAUDE_FOLDERS = ['', 'plugins', 'skills'];

export function isPluginVersion(entry: string): boolean {
  return /^plugins\/cache\/[^/]+\/[^/]+\/[^/]+$/.test(entry);
}

/** Claude keeps plugins in folders of its own here, so their code is not the user's. */
export function isPluginEntry(entry: string): boolean {
  return entry === 'plugins' || entry.startsWith('plugins/');
}

/** Memory that Claude wrote and reads back as instructions. */
export function isMemory(entry: string): boolean {
  return /^(projects\/[^/]+\/memory|agent-memory)\//.test(entry);
}

/** Settings kept beside settings.json, for `--settings` or as the home directory's local ones. */
export function isSpareSettings(entry: string): boolean {
  return entry !== 'settings.json' && /^([^/]+[._-])?settings([._-][^/]+)?\.json$/.test(entry);
}

export const isPluginCode = (entry: string): boolean => /^plugins\/(cache|marketplaces)\//.test(entry);

/** The JSON files in which Claude notes absolute paths. */
export function holdsOwnPaths(entry: string): boolean {
  return /^(\.claude|\.config|plugins\/[^/]+|jobs\/[^/]+\/state|projects\/[^/]+\/sessions-index)\.json$/.test(entry);
}
