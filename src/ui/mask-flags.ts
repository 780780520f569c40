// The options that `exec` and `show` have in common.
import type { Masks } from '../worker/masks.js';
import type { FlagValues } from './direct-command.js';

export const MASK_FLAGS = {
  lean: { summary: 'No tools, servers, plugins, hooks, skills or memory files' },
  'only-plugin': { value: 'ID', multiple: true, summary: 'Keep this plugin and its dependencies, and no other' },
  'without-plugin': { value: 'ID', multiple: true, summary: 'Leave this plugin out' },
  'no-plugins': { summary: 'Leave all plugins out' },
  'only-mcp': { value: 'NAME', multiple: true, summary: 'Keep this MCP server, and no other' },
  'without-mcp': {
    value: 'NAME',
    multiple: true,
    summary: "Leave this MCP server out, or as 'claude.ai NAME' a connector",
  },
  'no-mcp': { summary: 'Leave all MCP servers and connectors out' },
  'no-connectors': { summary: "Leave the account's claude.ai connectors out" },
  'only-skill': { value: 'NAME', multiple: true, summary: "Keep this skill, and no other but plugins' own" },
  'without-skill': { value: 'NAME', multiple: true, summary: 'Leave this skill out' },
} as const;

export function masksOf(flags: FlagValues<typeof MASK_FLAGS>): Masks {
  return {
    lean: flags.lean,
    onlyPlugins: flags['only-plugin'],
    withoutPlugins: flags['without-plugin'],
    noPlugins: flags['no-plugins'],
    onlyMcp: flags['only-mcp'],
    withoutMcp: flags['without-mcp'],
    noMcp: flags['no-mcp'],
    noConnectors: flags['no-connectors'],
    onlySkills: flags['only-skill'],
    withoutSkills: flags['without-skill'],
  };
}
