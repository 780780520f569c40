// What `exec`, the shim and `resume` do once their arguments are parsed.
import { toolSearchRemover } from '../../claude/masks.js';
import { handOver, type Start } from '../../launch/hand-over.js';
import { readInvocation, type Invocation } from '../../launch/invocation.js';
import { prepareLaunch } from '../../launch/prepare.js';
import { readFollowing } from '../../profile/following.js';
import { defaultProfile, type Profile } from '../../profile/profile.js';
import { explainSelection, selectProfile, type Selection } from '../../profile/selection.js';
import type { Context } from '../../system/context.js';
import { errorCode, toProblem } from '../../system/failure.js';
import { isTerminal } from '../../system/terminal.js';
import { say } from '../../ui/output.js';
import type { ExecFlags } from './exec.js';

export interface LaunchRequest {
  /** Unless it is given, this process becomes the program or waits for it. */
  start?: Start;
  /** Called once the checks have passed. */
  beforeStart?: () => void;
  name?: string;
  command: string[];
  flags?: ExecFlags;
  /** Say on a terminal which profile was picked, and why. */
  announce?: boolean;
}

/** `claude --version`, `--help` and `update` use no account, so they run even where no profile can be picked. */
function select(context: Context, { claude }: Invocation, name?: string): Selection {
  try {
    return selectProfile(context, name);
  } catch (error) {
    if (name !== undefined || !claude?.needsNoProfile) throw error;
    say({ text: toProblem(error).message, onlyOnTerminal: true });
    return { profile: defaultProfile(context), origin: 'default' };
  }
}

async function syncFirst(context: Context, profile: Profile): Promise<void> {
  try {
    const { auto, sources } = readFollowing(context.store, profile);
    if (!auto || (await import('../../sync/in-step.js')).isInStepForLaunch(context, profile, sources)) return;
    const text = await (await import('../../sync/at-launch.js')).syncBeforeLaunch(context, profile);
    if (text) say({ text });
  } catch (error) {
    if (errorCode(error) === 'interrupted') throw error;
    say({ text: `${profile.name} was not synced: ${(error as Error).message.split('\n')[0]}` });
  }
}

export async function launch(context: Context, request: LaunchRequest): Promise<void> {
  const { name, command, flags = {}, announce, beforeStart } = request;
  const start: Start = (prepared) => (beforeStart?.(), (request.start ?? handOver)(prepared));
  const invocation = readInvocation(context, command);
  const { claude } = invocation;
  const { 'keep-env': keepEnv, 'trust-project': trustProject, ...workerFlags } = flags;
  const options = { keepEnv, trustProject, atTerminal: isTerminal(0) && isTerminal(1) };
  const pick = async (): Promise<Selection> => {
    const selection = select(context, invocation, name);
    const isChosen =
      selection.origin !== 'default' && (selection.profile.record ?? selection.origin !== 'CLAUDE_CONFIG_DIR');
    if (announce && isChosen)
      say({ text: `${selection.profile.name} (${explainSelection(selection, context.home)})`, onlyOnTerminal: true });
    const isInteractive = options.atTerminal && (!claude || (claude.isConversation && !claude.isHeadless));
    if (isInteractive && !flags.temp && flags.template === undefined && !flags['dry-run'])
      await syncFirst(context, selection.profile);
    return selection;
  };

  if (Object.keys(workerFlags).length > 0 || (claude && toolSearchRemover(claude))) {
    const { launchWorker } = await import('./launch-worker.js');
    return launchWorker(context, { name, flags, pick }, { ...options, invocation, say, start });
  }
  const prepared = await prepareLaunch(context, await pick(), invocation, options);
  prepared.notes.forEach(say);
  await start(prepared);
}
