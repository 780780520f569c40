// What reaches every profile on a machine.
import path from 'node:path';
import type { Context } from '../system/context.js';
import { listNames, stat } from '../system/files.js';
import { PROJECT_SERVERS } from './servers.js';

export function policyFiles(platform: NodeJS.Platform): string[] {
  const dirs: Partial<Record<NodeJS.Platform, string>> = {
    darwin: '/Library/Application Support/ClaudeCode',
    win32: 'C:\\Program Files\\ClaudeCode',
  };
  const paths = platform === 'win32' ? path.win32 : path.posix;
  return ['managed-settings.json', 'managed-settings.d', 'managed-mcp.json', 'CLAUDE.md'].map((name) =>
    paths.join(dirs[platform] ?? '/etc/claude-code', name),
  );
}

/** The settings that an organization imposes on a config directory, from the machine or from its server. */
export function policySettingsFiles(dir: string, { platform, home }: Context): string[] {
  const [file = '', folder = ''] = policyFiles(platform);
  const preferences = (platform === 'darwin' ? ['', path.basename(home)] : []).map((user) =>
    path.join('/Library/Managed Preferences', user, 'com.anthropic.claudecode.plist'),
  );
  const dropIns = stat(folder) ? listNames(folder).map((name) => path.join(folder, name)) : [];
  return [file, ...dropIns, ...preferences, path.join(dir, 'remote-settings.json')];
}

/** Claude looks for these in every folder above a project. */
export function homeWideFiles(home: string): string[] {
  return ['CLAUDE.md', 'CLAUDE.local.md', PROJECT_SERVERS].map((name) => path.join(home, name));
}

/** Where people put servers that Claude then ignores, beside settings.json. */
export const IGNORED_SERVER_FILES = ['mcp.json', PROJECT_SERVERS, 'mcp_servers.json', 'claude_desktop_config.json'];
