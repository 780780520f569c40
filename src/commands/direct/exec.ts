import { createContext } from '../../system/context.js';
import { directCommand, LAUNCH_FLAGS, NAME_ARGUMENT, type Parsed } from '../../ui/direct-command.js';
import { MASK_FLAGS } from '../../ui/mask-flags.js';
import { launch } from './launch.js';

const flags = {
  ...LAUNCH_FLAGS,
  ...MASK_FLAGS,
  'token-ceiling': { value: 'N', summary: 'Report a call that uses more input tokens' },
  'stop-at-ceiling': { summary: 'End such a call, with status 124' },
  'on-breach': { value: 'COMMAND', summary: "Run this on the profile's first breach of the day" },
  temp: { summary: 'Run in a throwaway clone' },
  template: { value: 'NAME|DIR|URL', summary: 'Run in a throwaway profile built from a template, signed in as NAME' },
  keep: { summary: 'Leave the throwaway profile in the trash' },
  yes: { short: 'y', summary: 'Apply the template without asking' },
  'dry-run': { summary: 'Print the program, its arguments and the changed variables, and start nothing' },
  json: { summary: 'With --dry-run, print one JSON document' },
} as const;

export type ExecFlags = Parsed<typeof flags>['flags'];

export const exec = directCommand({
  summary: 'Start Claude, or any command, in a profile',
  description:
    'Exits as the command does: 125 if ccp refused, 126 if the command cannot be run, 127 if it was not found, 124 if it was stopped at its ceiling. Options alone after -- are for Claude.',
  usage: 'exec [NAME] [OPTIONS] [-- COMMAND...]',
  examples: [
    'ccp exec work',
    'ccp exec work -- --continue',
    'ccp exec work claude -p hello',
    'ccp exec cron --lean -- claude -p "Say ok"',
    'ccp exec --template ./team --yes -- claude -p "Review this"',
  ],
  argument: NAME_ARGUMENT,
  flags,
  launches: true,
  run({ argument: name, flags: given, passedOn = [] }) {
    const command = passedOn[0]?.startsWith('-') ? ['claude', ...passedOn] : passedOn;
    return launch(createContext(), { name, flags: given, command });
  },
});
