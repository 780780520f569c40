// `exec`'s options for workers, which a plain launch does not load.
import type { Selection } from '../../profile/selection.js';
import type { Context } from '../../system/context.js';
import { usageFailure } from '../../system/failure.js';
import type { Ceiling } from '../../worker/ceiling.js';
import { checkWork, runFromTemplate, runWorker, type Work } from '../../worker/worker.js';
import type { ExecFlags } from './exec.js';

function ceilingOf({ 'token-ceiling': typed, 'on-breach': onBreach }: ExecFlags): Ceiling | undefined {
  if (typed === undefined) {
    if (onBreach !== undefined) throw usageFailure('--on-breach needs --token-ceiling.');
    return undefined;
  }
  if (!/^[1-9](\d*|\d{0,2}([,_]\d{3})+)$/.test(typed))
    throw usageFailure(`--token-ceiling takes a whole number, not "${typed}".`);
  return { tokens: Number(typed.replace(/\D/g, '')), onBreach };
}

export async function launchWorker(
  context: Context,
  { name, flags, pick }: { name?: string; flags: ExecFlags; pick: () => Promise<Selection> },
  base: Omit<Work, 'masks'>,
): Promise<void> {
  const masks = {
    lean: flags.lean,
    onlyPlugin: flags['only-plugin'] ?? [],
    withoutPlugin: flags['without-plugin'] ?? [],
    onlyMcp: flags['only-mcp'] ?? [],
    withoutMcp: flags['without-mcp'] ?? [],
    noMcp: flags['no-mcp'],
    noConnectors: flags['no-connectors'],
    withoutSkill: flags['without-skill'] ?? [],
  };
  const work: Work = { ...base, masks, ceiling: ceilingOf(flags), temp: flags.temp };
  checkWork(work);
  if (flags.template === undefined) {
    if (flags.yes) throw usageFailure('--yes needs --template.');
    return runWorker(context, await pick(), work);
  }

  const selection = name === undefined ? undefined : await pick();
  const template = await (await import('../../ui/consent.js')).approvedTemplate(context, flags.template, flags.yes);
  return selection ? runWorker(context, selection, { ...work, template }) : runFromTemplate(context, template, work);
}
