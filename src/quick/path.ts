import { selectProfile } from '../profile/selection.js';
import { createContext } from '../system/context.js';
import { print, printJson } from '../ui/output.js';
import { JSON_FLAG, NAME_ARGUMENT, quickCommand } from '../ui/quick.js';

export const path = quickCommand({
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
