import { createContext } from '../../system/context.js';
import { usageFailure } from '../../system/failure.js';
import { LAUNCH_FLAGS, NAME_ARGUMENT, type Parsed, directCommand } from '../../ui/direct-command.js';
import { launch } from './launch.js';

const flags = {
  ...LAUNCH_FLAGS,
  lean: { summary: 'No tools, servers, plugins, hooks, skills or memory files' },
  'only-plugin': { value: 'ID', multiple: true, summary: 'Keep this plugin and its dependencies, and no other' },
  'without-plugin': { value: 'ID', multiple: true, summary: 'Leave this plugin out' },
  'only-mcp': { value: 'NAME', multiple: true, summary: 'Keep this MCP server, and no other' },
  'without-mcp': { value: 'NAME', multiple: true, summary: 'Leave this MCP server out' },
  'no-mcp': { summary: 'Leave all MCP servers and connectors out' },
  'no-connectors': { summary: "Leave the account's claude.ai connectors out" },
  'without-skill': { value: 'NAME', multiple: true, summary: 'Leave this skill out' },
  'token-ceiling': { value: 'N', summary: 'Report a call that uses more input tokens' },
  'on-breach': { value: 'COMMAND', summary: "Run this on the profile's first breach of the day" },
  temp: { summary: 'Run in a throwaway clone' },
  template: { value: 'NAME|DIR|URL', summary: 'Run in a throwaway profile built from a template, signed in as NAME' },
  yes: { short: 'y', summary: 'Apply the template without asking' },
} as const;

export type ExecFlags = Parsed<typeof flags>['flags'];

export const exec = directCommand({
  summary: 'Run Claude or any command in a profile',
  description:
    'Exits as the command does: 125 if ccp refused, 126 if the command cannot be run, 127 if it was not found.',
  usage: 'exec [NAME] [OPTIONS] [-- COMMAND...]',
  examples: [
    'ccp exec work',
    'ccp exec -- claude --continue',
    'ccp exec cron --lean -- claude -p "Say ok"',
    'ccp exec --template ./team --yes -- claude -p "Review this"',
  ],
  argument: NAME_ARGUMENT,
  flags,
  launches: true,
  run({ argument: name, flags: given, passedOn = [] }) {
    if (passedOn[0]?.startsWith('-'))
      throw usageFailure(`${passedOn[0]} is not a command.`, `For Claude, write: -- claude ${passedOn[0]} …`);
    return launch(createContext(), { name, flags: given, command: passedOn });
  },
});
