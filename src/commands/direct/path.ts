import { selectProfile } from '../../profile/selection.js';
import { createContext } from '../../system/context.js';
import { print, printJson } from '../../ui/output.js';
import { JSON_FLAG, NAME_ARGUMENT, directCommand } from '../../ui/direct-command.js';

export const path = directCommand({
  summary: "Print a profile's directory",
  examples: ['ccp path work', '$EDITOR "$(ccp path)/settings.json"'],
  argument: NAME_ARGUMENT,
  flags: JSON_FLAG,
  run({ argument, flags }) {
    const { name, dir } = selectProfile(createContext(), argument).profile;
    if (flags.json) printJson({ name, dir });
    else print([dir]);
  },
});
