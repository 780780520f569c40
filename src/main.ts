// Routes a command line. What has to be quick is handled here, and the rest goes to oclif.
import { TEAMMATE_ENTRY } from './launch/launcher.js';
import { current } from './quick/current.js';
import { env } from './quick/env.js';
import { exec } from './quick/exec.js';
import { init } from './quick/init.js';
import { path } from './quick/path.js';
import { runShim, runWrapper } from './quick/shim.js';
import { complete } from './shell/completion.js';
import { failingScript } from './shell/fail-closed.js';
import { packagedShims, SHIM_ENTRY, WRAPPER_ENTRY } from './shell/shims.js';
import { createContext } from './system/context.js';
import { unlessFailing } from './system/failure.js';
import { isTerminal } from './system/terminal.js';
import { asksForHelp, asksForJson } from './ui/arguments.js';
import { reportFailure } from './ui/errors.js';
import { print, write } from './ui/output.js';
import { type QuickCommand, runQuick } from './ui/quick.js';

const QUICK = new Map<string, QuickCommand>(Object.entries({ exec, current, path, env, init }));

/** An error would land in the middle of the line that is being typed. */
function printCompletions(line = ''): void {
  print(unlessFailing(() => complete(createContext(), line)) ?? []);
}

export async function main(argv: string[]): Promise<void> {
  const [id = '', ...rest] = argv;
  const quick = QUICK.get(id);
  const launches = id === SHIM_ENTRY || id === WRAPPER_ENTRY || Boolean(quick?.launches);
  try {
    if (id === SHIM_ENTRY) await runShim(rest);
    else if (id === WRAPPER_ENTRY) await runWrapper(rest);
    else if (id === TEAMMATE_ENTRY) (await import('./quick/teammate.js')).printTeammateEnvironment(rest);
    else if (id === '__complete') printCompletions(rest[0]);
    else if (quick && !asksForHelp(rest)) await runQuick(id, quick, rest);
    else await (await import('./cli.js')).runCli(argv);
  } catch (error) {
    const isEvaluated = (id === 'env' || id === 'init') && !asksForJson(rest) && !isTerminal(1);
    if (isEvaluated) write(1, failingScript(id, rest, process.env, packagedShims(), (error as Error).message));
    reportFailure(error, { launches, json: !launches && asksForJson(rest) });
  }
}
