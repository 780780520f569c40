// `exec` with any of the options for workers. None of them changes the profile.
import path from 'node:path';
import { TOOL_SEARCH, toolSearchRemover } from '../claude/masks.js';
import { type InputTokens, reportsUsage } from '../claude/usage.js';
import { endAs, handOver, supervise } from '../launch/hand-over.js';
import type { Invocation } from '../launch/invocation.js';
import type { Note } from '../launch/notes.js';
import { type Launch, type LaunchOptions, prepareLaunch } from '../launch/prepare.js';
import { nearestPlace } from '../profile/choice.js';
import { profileId } from '../profile/profile.js';
import type { Selection } from '../profile/selection.js';
import type { Context } from '../system/context.js';
import { usageFailure } from '../system/failure.js';
import type { Ending } from '../system/spawn.js';
import { count } from '../system/text.js';
import type { Template } from '../template/template.js';
import { type BreachOwner, type Ceiling, raiseAlarm, watchTokens } from './ceiling.js';
import { takeInventory } from './inventory.js';
import { applyMasks, type Masks } from './masks.js';

export interface Work extends LaunchOptions {
  invocation: Invocation;
  masks: Masks;
  ceiling?: Ceiling;
  temp?: boolean;
  template?: Template;
  say: (note: Note) => void;
}

function hasMasks(masks: Masks): boolean {
  return Object.values(masks).some((value: boolean | string[] | undefined) =>
    Array.isArray(value) ? value.length > 0 : value,
  );
}

export function checkWork({ invocation: { claude, program }, masks, ceiling }: Work): void {
  if (!claude?.isConversation && (hasMasks(masks) || ceiling)) {
    const given = claude ? 'this is no conversation' : `the command is ${program}`;
    throw usageFailure(
      `--lean, the masks and --token-ceiling work through Claude's flags, but ${given}.`,
      'Use them as in: ccp exec --lean -- claude -p PROMPT',
    );
  }
  if (claude && ceiling && !reportsUsage(claude)) {
    throw usageFailure(
      '--token-ceiling needs figures, and text output has none.',
      'Give claude: -p --output-format json (or stream-json)',
    );
  }
}

async function prepare(context: Context, selection: Selection, work: Work): Promise<Launch> {
  const { invocation, masks, say } = work;
  const { claude } = invocation;
  const remover = claude?.isConversation && toolSearchRemover(claude);
  const masked =
    claude && (hasMasks(masks) || remover)
      ? applyMasks(masks, takeInventory(context, selection.profile, invocation), claude)
      : undefined;
  const launch = await prepareLaunch(context, selection, invocation, { ...work, additions: masked?.additions });

  const isMended = remover === '--tools' && masks.lean;
  if (remover && !isMended && masked?.servers.length) {
    const cure = remover === '--tools' ? `add ${TOOL_SEARCH} to --tools` : `allow ${TOOL_SEARCH}`;
    const effect = `every tool of ${count(masked.servers.length, 'MCP server')} goes into every request`;
    say({ text: `${remover} leaves out ${TOOL_SEARCH}, so ${effect}: ${cure}, or use ccp exec --no-mcp or --lean.` });
  }
  launch.notes.forEach(say);
  return launch;
}

async function watch(context: Context, launch: Launch, owner: BreachOwner, { ceiling, say }: Work): Promise<Ending> {
  if (!ceiling) return supervise(launch);
  const breaches: InputTokens[] = [];
  const report = (tokens: InputTokens): void => {
    say({
      text: `${owner.name} used ${count(tokens.total, 'input token')}, over the ceiling of ${ceiling.tokens.toLocaleString('en-US')}.`,
    });
    breaches.push(tokens);
  };
  const ending = await supervise(launch, (output) => watchTokens(output, ceiling.tokens, report));
  const trouble = breaches[0] && raiseAlarm(context, owner, ceiling, breaches[0]);
  if (trouble) say({ text: trouble });
  return ending;
}

async function inThrowaway(
  context: Context,
  selection: Selection | undefined,
  owner: BreachOwner,
  work: Work,
): Promise<void> {
  const { withThrowaway } = await import('./throwaway.js');
  const source = selection ?? { origin: 'argument' as const, file: nearestPlace(context) };
  const ending = await withThrowaway(
    context,
    { source: selection?.profile, template: work.template },
    async ({ profile, keepEnv, notes, signal }) => {
      for (const text of notes) work.say({ text });
      const launch = await prepare(
        context,
        { ...source, profile },
        { ...work, keepEnv: [...keepEnv, ...(work.keepEnv ?? [])] },
      );
      if (signal.aborted) launch.cleanUp?.();
      signal.throwIfAborted();
      return watch(context, launch, owner, work);
    },
  );
  endAs(ending);
}

export async function runWorker(context: Context, selection: Selection, work: Work): Promise<void> {
  const owner = { id: profileId(selection.profile), name: selection.profile.name };
  if (work.temp ?? work.template) return inThrowaway(context, selection, owner, work);
  const launch = await prepare(context, selection, work);
  return work.ceiling ? endAs(await watch(context, launch, owner, work)) : handOver(launch);
}

export function runFromTemplate(context: Context, template: Template, work: Work): Promise<void> {
  const name = path.basename(template.name).replace(/[^\w.-]+/g, '-');
  return inThrowaway(context, undefined, { id: `template-${name}`, name }, { ...work, template });
}
