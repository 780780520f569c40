// What the files in shims/ call. Each passes its own store, so that it works under any HOME.
import path from 'node:path';
import { isClaudeItself, isNamedClaude, requireClaude } from '../../claude/binary.js';
import { type Context, createContext } from '../../system/context.js';
import { failure } from '../../system/failure.js';
import { isExecutable } from '../../system/programs.js';
import { launch } from './launch.js';

const DEPTH = 'CCP_SHIM_DEPTH';
const DEEPEST = 12;

/** The shim hides Node's variables from ccp's own Node, which they could stop or slow. They are Claude's again here. */
function shimContext(store: string | undefined): Context {
  const { env } = process;
  for (const name of ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS']) {
    if (env[`CCP_${name}`]) env[name] = env[`CCP_${name}`];
    delete env[`CCP_${name}`];
  }
  return createContext({ store });
}

export function runShim([store, ...args]: string[]): Promise<void> {
  const context = shimContext(store);
  const claude = requireClaude(context);
  if (!isClaudeItself(claude)) {
    // Someone's wrapper, which may call `claude` by name and so come back here.
    const depth = Number(context.env[DEPTH]) || 0;
    if (depth >= DEEPEST)
      throw failure(
        'shim_loop',
        `${claude} and ccp's shim keep calling each other.`,
        'Set CCP_CLAUDE to the path of Claude Code itself.',
      );
    context.env = { ...context.env, [DEPTH]: String(depth + 1) };
  }
  return launch(context, { command: ['claude', ...args], announce: true });
}

/** VS Code passes its bundled Claude as the first argument. Other editors and the SDK pass only Claude's arguments. */
export function runWrapper([store = '', first, ...rest]: string[]): Promise<void> {
  if (first === undefined) return runShim([store]);
  const isBundled = path.isAbsolute(first) && isNamedClaude(first) && isExecutable(first);
  return isBundled ? launch(shimContext(store), { command: [first, ...rest] }) : runShim([store, first, ...rest]);
}
