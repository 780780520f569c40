// What `env` and `init` print when they fail. An eval of nothing succeeds, and direnv carries on even after one that
// fails, so the lines must also keep plain `claude` from running as another account. This is built for old Nodes too.
import { FAILED_VARIABLE } from '../profile/enclosing.js';
import type { Env } from '../system/context.js';
import { envScript, requireShell, type Shell } from './shells.js';

function shellOf(command: string, argv: string[], env: Env): Shell {
  const typed = command === 'init' ? argv.join(' ') : /--shell[= ]\S+/.exec(argv.join(' '))?.[0];
  const named = /\b(fish|powershell|pwsh|bash|zsh|sh)\b/i;
  const [, name = 'bash'] = named.exec(typed ?? 'bash') ?? named.exec(env.SHELL ?? '') ?? [];
  return requireShell(name);
}

/** `shims` is the folder of the shim that comes with the package, which needs no store. */
export function failingScript(command: string, argv: string[], env: Env, shims: string, reason: string): string {
  const shell = shellOf(command, argv, env);
  const set = command === 'env' ? { [FAILED_VARIABLE]: reason } : undefined;
  return `${envScript(shell, { set: { ...set }, unset: [] }, shims)}${shell.fail}\n`;
}
