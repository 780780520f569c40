import { explainSelection, selectProfile } from '../../profile/selection.js';
import { createContext } from '../../system/context.js';
import { isTerminal } from '../../system/terminal.js';
import { inform, print, printJson, say, styled } from '../../ui/output.js';
import { JSON_FLAG, directCommand } from '../../ui/direct-command.js';

export const current = directCommand({
  summary: 'Say which profile applies here, and why',
  examples: ['ccp current', 'ccp current --json'],
  flags: JSON_FLAG,
  run({ flags }) {
    const context = createContext();
    const selection = selectProfile(context);
    const { profile, origin, rule, note } = selection;
    if (flags.json)
      printJson({
        name: profile.name,
        dir: profile.dir,
        origin,
        file: origin === 'ccprofile' ? rule : undefined,
        rule: origin === 'private' || origin === 'remote' ? rule : undefined,
      });
    else print([profile.name]);
    // In a prompt's $(ccp current), only the name is wanted.
    if (isTerminal(2) && !isTerminal(1)) return;
    if (!flags.json) inform([styled('dim', `(${explainSelection(selection, context.home)})`)]);
    if (note) say({ text: note });
  },
});
