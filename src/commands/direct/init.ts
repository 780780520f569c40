import { fillSnippet, requireShell } from '../../shell/shells.js';
import { workingShims } from '../../shell/shims.js';
import { createContext } from '../../system/context.js';
import { isTerminal } from '../../system/terminal.js';
import { directCommand } from '../../ui/direct-command.js';
import { inform, styled, write } from '../../ui/output.js';

export const init = directCommand({
  summary: 'Print the lines that make plain claude follow ccp',
  description:
    'They put a claude shim first on PATH and load completions. Add one example below as the last line of your rc file; ccp never edits it.',
  examples: [
    'eval "$(ccp init bash)"',
    'eval "$(ccp init zsh)"',
    'ccp init fish | source',
    'ccp init powershell | Out-String | Invoke-Expression',
  ],
  argument: { name: 'shell', description: 'bash, zsh, fish or powershell', required: true },
  flags: {},
  async run({ argument = '' }) {
    const context = createContext();
    const shell = requireShell(argument);
    write(1, fillSnippet(shell.initFile, { shims: shell.pathEntry(await workingShims(context)) }));
    if (isTerminal(1)) inform(['', styled('dim', `# To use this, add to your rc file: ${shell.setUp}`)]);
  },
});
