// The lines with which a shim becomes the program itself. It then has the caller's signals and descriptors, all of them.
import type { Launch } from '../launch/prepare.js';
import type { Env } from '../system/context.js';
import { packageFile } from '../system/paths.js';
import { shellWord } from '../system/text.js';
import { envChanges, envScript, SHELLS } from './shells.js';

export const CLEAN_UP_ENTRY = '__run';

/** Hidden from ccp's own Node, under the same names with `CCP_` before them. */
export const NODE_VARIABLES = ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS'];

/** `before` and `given` are the shim's own variables and arguments. */
export function handBack({ program, args, env, privateFile }: Launch, before: Env, given: string[]): string {
  const after = { ...env };
  for (const name of privateFile ? NODE_VARIABLES : [])
    Object.assign(after, { [`CCP_${name}`]: env[name], [name]: undefined });
  const waiter = privateFile
    ? [process.execPath, '--', packageFile('bin', 'ccp.cjs'), CLEAN_UP_ENTRY, privateFile]
    : [];
  // The shell's own copies keep bytes that are not UTF-8.
  const argument = (arg: string): string => (given.includes(arg) ? `"\${${given.indexOf(arg) + 1}}"` : shellWord(arg));
  const words = [...[...waiter, program].map(shellWord), ...args.map(argument)];
  return `${envScript(SHELLS.bash, envChanges(before, after))}exec ${words.join(' ')}\n`;
}
