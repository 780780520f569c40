// The Agent SDK's workers. They are started through ccp, so what a caller adds to its options meets a launch's checks.
import path from 'node:path';
import { isSdkCopy } from '../claude/layout.js';
import { CONFIG_DIR } from '../claude/variables.js';
import { claudeInvocation } from '../launch/invocation.js';
import type { Launch, LaunchOptions } from '../launch/prepare.js';
import { selectProfile, type Selection } from '../profile/selection.js';
import { inOneCase, type Context, type Env } from '../system/context.js';
import { failure } from '../system/failure.js';
import { stop } from '../system/orphans.js';
import { realPath } from '../system/paths.js';
import { commandLineServers } from './inventory.js';
import { prepareMasked } from './masked-launch.js';
import type { Masks } from './masks.js';
import { SdkProcess } from './sdk-process.js';

export interface SpawnRequest {
  command: string;
  args: string[];
  cwd?: string;
  env: Env;
  signal?: AbortSignal;
}

/** `Process` is the SDK's own type. */
export type Spawner = <Process>(request: SpawnRequest) => Process;

interface SdkWork extends Masks, Pick<LaunchOptions, 'keepEnv' | 'trustProject'> {
  onWarning?: (text: string) => void;
}

async function prepareForSdk(
  context: Context,
  selection: Selection,
  request: SpawnRequest,
  options: SdkWork,
): Promise<Launch> {
  const { command, args, env } = request;
  // The SDK runs a Claude that is a script by way of Node.
  const own = args.findIndex((arg) => /\.[cm]?[jt]sx?$/.test(arg) || arg === '--output-format');
  const [before, given] = args[own] === '--output-format' ? [[], args] : [args.slice(0, own + 1), args.slice(own + 1)];
  const invocation = claudeInvocation(before.at(-1) ?? command, given, context.cwd);
  const isClosed = options.lean || options.onlyMcp;
  const onlyMcp = isClosed
    ? [...(options.onlyMcp ?? []), ...commandLineServers(context, invocation.claude!)]
    : undefined;
  const leanHint = 'sdkOptions({ lean: true }) or sdkOptions({ noMcp: true })';
  const launch = await prepareMasked(context, selection, invocation, {
    ...options,
    masks: { ...options, onlyMcp },
    leanHint,
  });
  const copy = isSdkCopy(env[CONFIG_DIR]) && { [CONFIG_DIR]: env[CONFIG_DIR] };
  return { ...launch, program: command, args: [...before, ...launch.args], env: { ...launch.env, ...copy } };
}

/** A profile that the folder chose is not for another folder. */
function checkFolder(context: Context, { profile, origin }: Selection, cwd: string): void {
  const there = origin === 'argument' || cwd === context.cwd ? profile : selectProfile({ ...context, cwd }).profile;
  if (there.dir !== profile.dir)
    throw failure(
      'profile_conflict',
      `These options are for ${profile.name}, but the profile for ${cwd} is ${there.name}.`,
      'Give cwd or profile to sdkOptions itself.',
    );
}

/** The SDK's Claudes that are running, and the directory of each. */
const workers = new Map<SdkProcess, string>();

export function spawner(context: Context, selection: Selection, options: SdkWork): Spawner {
  const warn = options.onWarning ?? ((text: string): void => process.emitWarning(text, 'CcpWarning'));
  // The SDK calls this as a method of its options, and leaves their `stderr` to whoever starts the process.
  return function <Process>(this: { stderr?: (text: string) => void } | undefined, request: SpawnRequest) {
    const cwd = realPath(path.resolve(request.cwd ?? ''));
    const prepare = async (): Promise<Launch> => {
      checkFolder(context, selection, cwd);
      const launch = await prepareForSdk({ ...context, cwd, env: inOneCase(request.env) }, selection, request, options);
      for (const { text, onlyOnTerminal } of launch.notes) if (!onlyOnTerminal) warn(text);
      return launch;
    };
    const worker = new SdkProcess(prepare(), cwd, request.signal, this?.stderr);
    workers.set(worker, selection.profile.dir);
    void worker.ended.then(() => workers.delete(worker));
    return worker as Process;
  };
}

/** Also those that are only starting, and have left no mark there yet. */
export async function endWorkersIn(dir: string): Promise<void> {
  const running = [...workers].flatMap(([worker, where]) => (where === dir ? [worker] : []));
  for (const worker of running) stop(worker, worker.ended);
  await Promise.all(running.map(({ ended }) => ended));
}
