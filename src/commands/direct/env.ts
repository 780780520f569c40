import path from 'node:path';
import { otherInvocation } from '../../launch/invocation.js';
import { approveLaunch } from '../../launch/prepare.js';
import { FAILED_VARIABLE } from '../../profile/enclosing.js';
import { selectProfile } from '../../profile/selection.js';
import { envChanges, envScript, requireShell } from '../../shell/shells.js';
import { workingShims } from '../../shell/shims.js';
import { createContext } from '../../system/context.js';
import { pick } from '../../system/json.js';
import { JSON_FLAG, LAUNCH_FLAGS, NAME_ARGUMENT, directCommand } from '../../ui/direct-command.js';
import { printJson, say, write } from '../../ui/output.js';

export const env = directCommand({
  summary: "Print a launch's environment as lines for eval",
  description:
    'It makes the checks of a launch, and puts the claude shim first on PATH. If it fails, so do its lines, and claude then refuses to start.',
  examples: ['eval "$(ccp env work)"', 'ccp env --shell fish | source'],
  argument: NAME_ARGUMENT,
  flags: {
    shell: { value: 'SHELL', summary: 'bash (the default), zsh, fish or powershell' },
    ...LAUNCH_FLAGS,
    ...JSON_FLAG,
  },
  async run({ argument, flags }) {
    const context = createContext({ env: pick(process.env, (name) => name !== FAILED_VARIABLE) });
    const shell = requireShell(flags.shell ?? 'bash');
    const options = { keepEnv: flags['keep-env'], trustProject: flags['trust-project'], throughShim: true };
    const { env: after, notes } = await approveLaunch(
      context,
      selectProfile(context, argument),
      otherInvocation('', []),
      options,
    );
    notes.forEach(say);

    const shims = await workingShims(context);
    const isFirst = context.env.PATH?.split(path.delimiter)[0] === shims;
    const changes = envChanges(process.env, after);
    if (!flags.json) return write(1, envScript(shell, changes, isFirst ? undefined : shims));
    const PATH = [shims, process.env.PATH].filter(Boolean).join(path.delimiter);
    printJson({ ...changes, set: { ...changes.set, ...(!isFirst && { PATH }) } });
  },
});
