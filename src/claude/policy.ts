// What reaches every profile on a machine.
import path from 'node:path';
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

/** Claude looks for these in every folder above a project. */
export function homeWideFiles(home: string): string[] {
  return ['CLAUDE.md', 'CLAUDE.local.md', PROJECT_SERVERS].map((name) => path.join(home, name));
}

/** Where people put servers that Claude then ignores, beside settings.json. */
export const IGNORED_SERVER_FILES = ['mcp.json', PROJECT_SERVERS, 'mcp_servers.json', 'claude_desktop_config.json'];
