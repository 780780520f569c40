import { launchEnvironment } from '../launch/environment.js';
import { environmentNotes } from '../launch/prepare.js';
import { selectProfile } from '../profile/selection.js';
import { envChanges, envScript, requireShell } from '../shell/shells.js';
import { createContext } from '../system/context.js';
import { isTerminal } from '../system/terminal.js';
import { printJson, say, write } from '../ui/output.js';
import { JSON_FLAG, NAME_ARGUMENT, quickCommand } from '../ui/quick.js';

export const env = quickCommand({
  summary: "Print a launch's environment as lines for eval",
  examples: ['eval "$(ccp env work)"', 'ccp env --shell fish | source'],
  argument: NAME_ARGUMENT,
  flags: {
    shell: { value: 'SHELL', summary: 'bash (the default), zsh, fish or powershell' },
    'keep-env': { value: 'NAME', multiple: true, summary: 'Keep an inherited credential or endpoint variable' },
    ...JSON_FLAG,
  },
  run({ argument, flags }) {
    const context = createContext();
    const shell = requireShell(flags.shell ?? 'bash');
    try {
      const selection = selectProfile(context, argument);
      const { env: after, dropped } = launchEnvironment(context, selection, { keepEnv: flags['keep-env'] });
      environmentNotes(context, selection, dropped).forEach(say);
      const changes = envChanges(context.env, after);
      if (flags.json) printJson(changes);
      else write(1, envScript(shell, changes));
    } catch (error) {
      // An eval of nothing succeeds, and `eval … && claude` would go on as another account.
      if (!flags.json && !isTerminal(1)) write(1, `${shell.fail}\n`);
      throw error;
    }
  },
});
