// `exec`'s options for workers, which a plain launch does not load.
import type { Start } from '../../launch/hand-over.js';
import type { Launch } from '../../launch/prepare.js';
import type { Selection } from '../../profile/selection.js';
import { envChanges, envScript, SHELLS } from '../../shell/shells.js';
import type { Context } from '../../system/context.js';
import { usageFailure } from '../../system/failure.js';
import { shellWord } from '../../system/text.js';
import { masksOf } from '../../ui/mask-flags.js';
import { print, printJson } from '../../ui/output.js';
import type { Ceiling } from '../../worker/ceiling.js';
import { checkWork, runFromTemplate, runWorker, type Work } from '../../worker/worker.js';
import type { ExecFlags } from './exec.js';

/** Each of these does nothing without one of some others. */
const NEEDS: Partial<Record<keyof ExecFlags, (keyof ExecFlags)[]>> = {
  'on-breach': ['token-ceiling'],
  'stop-at-ceiling': ['token-ceiling'],
  keep: ['temp', 'template'],
  yes: ['template'],
  json: ['dry-run'],
};

function ceilingOf({
  'token-ceiling': typed,
  'on-breach': onBreach,
  'stop-at-ceiling': stops,
}: ExecFlags): Ceiling | undefined {
  if (typed === undefined) return undefined;
  if (!/^[1-9](\d*|\d{0,2}([,_]\d{3})+)$/.test(typed))
    throw usageFailure(`--token-ceiling takes a whole number, not "${typed}".`);
  return { tokens: Number(typed.replace(/\D/g, '')), onBreach, stops };
}

function printPlan({ env: before }: Context, { program, args, env }: Launch, json = false): void {
  const changes = envChanges(before, env);
  if (json) return printJson({ program, args, ...changes });
  print([...envScript(SHELLS.bash, changes).split('\n').slice(0, -1), [program, ...args].map(shellWord).join(' ')]);
}

export async function launchWorker(
  context: Context,
  { name, flags, pick }: { name?: string; flags: ExecFlags; pick: () => Promise<Selection> },
  base: Omit<Work, 'masks'>,
): Promise<void> {
  for (const [flag, others] of Object.entries(NEEDS))
    if (flag in flags && !others.some((other) => other in flags))
      throw usageFailure(`--${flag} needs --${others.join(' or --')}.`);
  const { temp, keep, 'dry-run': dryRun } = flags;
  const start: Start = dryRun ? (launch) => printPlan(context, launch, flags.json) : base.start;
  const work: Work = { ...base, masks: masksOf(flags), ceiling: ceilingOf(flags), temp, keep, dryRun, start };
  checkWork(work, Boolean(temp) || flags.template !== undefined);
  if (flags.template === undefined) return runWorker(context, await pick(), work);

  const selection = name === undefined ? undefined : await pick();
  const template = await (await import('../../ui/consent.js')).approvedTemplate(context, flags.template, flags.yes);
  return selection ? runWorker(context, selection, { ...work, template }) : runFromTemplate(context, template, work);
}
