// `exec` with any of the options for workers. None of them changes the profile.
import path from 'node:path';
import { hasFlagOfClass } from '../claude/arguments.js';
import { reportsUsage, streamsUsage, TokenMeter, tokensBefore } from '../claude/usage.js';
import { cleanUp, endAs, supervise, type Start } from '../launch/hand-over.js';
import type { Invocation } from '../launch/invocation.js';
import type { Note } from '../launch/notes.js';
import { type Launch } from '../launch/prepare.js';
import { nearestPlace } from '../profile/choice.js';
import { profileId, type Profile } from '../profile/profile.js';
import type { Selection } from '../profile/selection.js';
import type { Context } from '../system/context.js';
import { failure, usageFailure } from '../system/failure.js';
import type { Ending } from '../system/spawn.js';
import type { Template } from '../template/template.js';
import type { BreachOwner } from './alarm.js';
import type { Ceiling } from './ceiling.js';
import { prepareMasked, type MaskedOptions } from './masked-launch.js';
import { hasMasks } from './masks.js';

export interface Work extends MaskedOptions {
  invocation: Invocation;
  ceiling?: Ceiling;
  temp?: boolean;
  template?: Template;
  /** Leave the throwaway profile in the trash. */
  keep?: boolean;
  say: (note: Note) => void;
  /** For a launch that needs no watching. */
  start: Start;
}

export function checkWork({ invocation: { claude, program }, masks, ceiling }: Work, isThrowaway: boolean): void {
  if (!claude?.isConversation && (hasMasks(masks) || ceiling)) {
    const given = claude ? 'this is no conversation' : `the command is ${program}`;
    throw usageFailure(
      `--lean, the masks and --token-ceiling work through Claude's flags, but ${given}.`,
      'Use them as in: ccp exec --lean -- claude -p PROMPT',
    );
  }
  if (claude && ceiling && !reportsUsage(claude))
    throw usageFailure(
      '--token-ceiling needs figures, and text output has none.',
      'Give claude: -p --output-format json (or stream-json)',
    );
  if (claude && ceiling?.stops && !streamsUsage(claude))
    throw usageFailure(
      '--stop-at-ceiling needs figures as the call goes, and json has them only at its end.',
      'Give claude: -p --output-format stream-json --verbose',
    );
  if (isThrowaway && claude && (claude.usesService || hasFlagOfClass(claude, 'tmux')))
    throw failure(
      'outlives_profile',
      'That would go on after ccp has ended, and a throwaway profile ends with ccp.',
      'Give it a profile that lasts: ccp create NAME --from PROFILE --share login',
    );
}

async function prepare(context: Context, selection: Selection, work: Work): Promise<Launch> {
  const launch = await prepareMasked(context, selection, work.invocation, work);
  launch.notes.forEach(work.say);
  return launch;
}

async function watch(
  context: Context,
  launch: Launch,
  { dir }: Profile,
  owner: BreachOwner,
  work: Work,
): Promise<Ending> {
  const { ceiling, invocation, say } = work;
  if (!ceiling) return supervise(launch);
  const meter = new TokenMeter(tokensBefore(dir, context.cwd, invocation.claude!));
  const { runUnderCeiling } = await import('./ceiling.js');
  return runUnderCeiling(context, launch, { ...ceiling, owner, meter, say });
}

async function inThrowaway(
  context: Context,
  selection: Selection | undefined,
  owner: BreachOwner,
  work: Work,
): Promise<void> {
  const { withThrowaway } = await import('./throwaway.js');
  const source = selection ?? { origin: 'argument' as const, file: nearestPlace(context) };
  const makings = { source: selection?.profile, template: work.template };
  const ending = await withThrowaway(context, makings, async (throwaway, signal) => {
    const { profile, notes } = throwaway;
    for (const text of notes) work.say({ text });
    const launch = await prepare(context, { ...source, profile }, work);
    if (signal.aborted) cleanUp(launch);
    signal.throwIfAborted();
    try {
      if (!work.dryRun) return await watch(context, launch, profile, owner, work);
      work.say({ text: 'a throwaway profile ends with ccp, so this plan is only to be read.' });
      return void (await work.start(launch));
    } finally {
      if (work.keep) work.say({ text: await throwaway.keep() });
    }
  });
  if (ending) endAs(ending);
}

export async function runWorker(context: Context, selection: Selection, work: Work): Promise<void> {
  const { profile } = selection;
  const owner = { id: profileId(profile), name: profile.name };
  if (work.temp ?? work.template) return inThrowaway(context, selection, owner, work);
  const launch = await prepare(context, selection, work);
  if (work.ceiling && work.dryRun)
    work.say({ text: 'the ceiling is not in this plan, as ccp itself has to watch the call.' });
  return work.ceiling && !work.dryRun ? endAs(await watch(context, launch, profile, owner, work)) : work.start(launch);
}

export function runFromTemplate(context: Context, template: Template, work: Work): Promise<void> {
  const name = path.basename(template.name).replace(/[^\w.-]+/g, '-');
  return inThrowaway(context, undefined, { id: `template-${name}`, name }, { ...work, template });
}
