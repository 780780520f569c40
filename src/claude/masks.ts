// The flags, settings and variables that take things away from one conversation.
import type { Env } from '../system/context.js';
import { asString } from '../system/json.js';
import { hasOption, optionValues, type ClaudeArguments, type Flags } from './arguments.js';
import { settingsEnv, type Settings } from './settings.js';
import { namesOfClass } from './variable-classes.js';

export const TOOL_SEARCH = 'ToolSearch';

const LEAN_PROMPT = 'Answer the request directly and concisely.';

/** No memory files, and nothing that inherited variables would add. */
export const leanVariables = (): Env => ({
  ...Object.fromEntries(namesOfClass('addition').map((name) => [name, undefined])),
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
});

export const NO_CONNECTORS: Settings = { disableClaudeAiConnectors: true };
export const NO_BUNDLED_SKILLS: Settings = { disableBundledSkills: true };
export const NO_HOOKS: Settings = { disableAllHooks: true };

export const isConnector = (name: string): boolean => /^claude\.ai \S/.test(name);

export function allowsConnectors(settings: Settings, env: Env): boolean {
  const value = asString(settingsEnv(settings).ENABLE_CLAUDEAI_MCP_SERVERS) ?? env.ENABLE_CLAUDEAI_MCP_SERVERS ?? '';
  return !settings.disableClaudeAiConnectors && !/^(false|0|no|off)$/i.test(value);
}

const toolNames = (values: string[]): string[] => values.flatMap((value) => value.split(/[\s,]+/)).filter(Boolean);

/** Undefined if the caller leaves the choice to Claude. */
export function chosenTools(args: ClaudeArguments): string[] | undefined {
  return hasOption(args, '--tools') ? toolNames(optionValues(args, '--tools')) : undefined;
}

/** Without ToolSearch, Claude puts every MCP tool's definition into every request. Returns the flag at fault. */
export function toolSearchRemover(args: ClaudeArguments): '--tools' | '--disallowedTools' | undefined {
  if (toolNames(optionValues(args, '--disallowedTools', '--disallowed-tools')).includes(TOOL_SEARCH))
    return '--disallowedTools';
  return chosenTools(args)?.some((tool) => tool === TOOL_SEARCH || tool === 'default') === false
    ? '--tools'
    : undefined;
}

export function leanFlags(args: ClaudeArguments, hasServers: boolean): Flags {
  const tools = chosenTools(args);
  return {
    '--disable-slash-commands': true,
    ...(hasServers ? !tools?.includes('default') && { '--tools': TOOL_SEARCH } : !tools && { '--tools': '' }),
    ...(!hasOption(args, '--system-prompt', '--system-prompt-file', '--agent') && { '--system-prompt': LEAN_PROMPT }),
  };
}

export function switchPlugins(states: Map<string, boolean>): Settings {
  return states.size > 0 ? { enabledPlugins: Object.fromEntries(states) } : {};
}

export function hideSkills(names: string[]): Settings {
  return names.length > 0 ? { skillOverrides: Object.fromEntries(names.map((name) => [name, 'off'])) } : {};
}

export function denyServers(names: string[]): Settings {
  return names.length > 0 ? { deniedMcpServers: names.map((serverName) => ({ serverName })) } : {};
}

/** Also shuts out servers that ccp can't see. A plugin's server can't be allowed by name, so with one there is no list. */
export function allowOnlyServers(names: string[]): Settings {
  return names.some((name) => name.startsWith('plugin:'))
    ? {}
    : { allowedMcpServers: names.map((serverName) => ({ serverName })) };
}
