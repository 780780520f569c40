// Routes a command line. The commands that must be fast are called directly, and the rest goes to oclif.
import { current } from './commands/direct/current.js';
import { env } from './commands/direct/env.js';
import { exec } from './commands/direct/exec.js';
import { init } from './commands/direct/init.js';
import { path } from './commands/direct/path.js';
import { runAndCleanUp, runShim, runWrapper } from './commands/direct/shim.js';
import { TEAMMATE_ENTRY } from './launch/hand-down.js';
import { complete } from './shell/completion.js';
import { failingScript } from './shell/fail-closed.js';
import { CLEAN_UP_ENTRY } from './shell/hand-back.js';
import { packagedShims, SHIM_ENTRY, STATUS_ENTRY, WRAPPER_ENTRY } from './shell/shims.js';
import { createContext } from './system/context.js';
import { unlessFailing } from './system/failure.js';
import { isTerminal } from './system/terminal.js';
import { asksForHelp, asksForJson } from './ui/arguments.js';
import { runDirect, withDashes, type DirectCommand } from './ui/direct-command.js';
import { reportFailure } from './ui/errors.js';
import { print, write } from './ui/output.js';

const DIRECT = new Map<string, DirectCommand>(Object.entries({ exec, current, path, env, init }));

/** An error would land in the middle of the line that is being typed. */
function printCompletions(line = ''): void {
  print(unlessFailing(() => complete(createContext(), line)) ?? []);
}

export async function main(argv: string[]): Promise<void> {
  const [id = '', ...typed] = argv;
  const direct = id === 'history' ? (await import('./commands/direct/history.js')).history : DIRECT.get(id);
  const rest = direct?.launches ? withDashes(typed, direct) : typed;
  const launches = id === SHIM_ENTRY || id === WRAPPER_ENTRY || id === CLEAN_UP_ENTRY || Boolean(direct?.launches);
  try {
    if (id === SHIM_ENTRY) await runShim(rest);
    else if (id === WRAPPER_ENTRY) await runWrapper(rest);
    else if (id === CLEAN_UP_ENTRY) await runAndCleanUp(rest);
    else if (id === TEAMMATE_ENTRY) (await import('./commands/direct/teammate.js')).printTeammateEnvironment(rest);
    else if (id === STATUS_ENTRY) (await import('./commands/direct/status-line.js')).printStatusLine(rest);
    else if (id === '__replace-server') await (await import('./claude/server-commands.js')).runReplacement();
    else if (id === '__complete') printCompletions(rest[0]);
    else if (argv.length === 1 && (id === 'help' || asksForHelp(argv)))
      print((await import('./ui/help.js')).helpLines());
    else if (direct && !asksForHelp(rest)) await runDirect(id, direct, rest);
    else await (await import('./cli.js')).runCli(argv);
  } catch (error) {
    const isEvaluated = (id === 'env' || id === 'init') && !asksForJson(rest) && !isTerminal(1);
    if (isEvaluated)
      unlessFailing(() => write(1, failingScript(id, rest, process.env, packagedShims(), (error as Error).message)));
    await reportFailure(error, { launches, json: (!launches || id === 'exec') && asksForJson(rest) });
  }
}
