// What the files in shims/ call. Each passes its own store, so that it works under any HOME.
import path from 'node:path';
import { isClaudeItself, isNamedClaude, requireClaude } from '../../claude/binary.js';
import { handOver, type Start } from '../../launch/hand-over.js';
import { handBack, NODE_VARIABLES } from '../../shell/hand-back.js';
import { createContext, type Context } from '../../system/context.js';
import { failure } from '../../system/failure.js';
import { isExecutable } from '../../system/programs.js';
import { write } from '../../ui/output.js';
import { launch } from './launch.js';

const DEPTH = 'CCP_SHIM_DEPTH';
const DEEPEST = 12;
/** Where a shim takes the lines that start Claude. One that gives none has this process do it. */
const PLAN_FD = 'CCP_PLAN_FD';

/** The shim hides Node's variables from ccp's own Node, which they could stop or slow. They are Claude's again here. */
function enter(store: string | undefined, given: string[]): { context: Context; start?: Start } {
  const { env } = process;
  const fd = env[PLAN_FD];
  delete env[PLAN_FD];
  for (const name of NODE_VARIABLES) {
    if (env[`CCP_${name}`]) env[name] = env[`CCP_${name}`];
    delete env[`CCP_${name}`];
  }
  const context = createContext({ store });
  const shims = context.env;
  return { context, start: fd ? (prepared) => write(Number(fd), handBack(prepared, shims, given)) : undefined };
}

export function runShim([store, ...args]: string[]): Promise<void> {
  const { context, start } = enter(store, args);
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
  return launch(context, { command: ['claude', ...args], announce: true, start });
}

/** VS Code passes its bundled Claude as the first argument. Other editors and the SDK pass only Claude's arguments. */
export function runWrapper([store = '', first, ...rest]: string[]): Promise<void> {
  if (first === undefined) return runShim([store]);
  const isBundled = path.isAbsolute(first) && isNamedClaude(first) && isExecutable(first);
  if (!isBundled) return runShim([store, first, ...rest]);
  const { context, start } = enter(store, [first, ...rest]);
  return launch(context, { command: [first, ...rest], start });
}

/** What a shim becomes when there is a private file to delete afterwards. */
export function runAndCleanUp([privateFile, program = '', ...args]: string[]): Promise<void> {
  return handOver({ program, args, env: enter(undefined, []).context.env, notes: [], privateFile });
}
