import { settingsFile } from '../claude/layout.js';
import { changeProfiles, type Outcome, type Plan, previewChanges } from '../contents/change.js';
import { beginCommand, type CommandOptions } from '../contents/command.js';
import { isList, requireProfiles } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { planApply, remarks } from '../template/apply.js';
import { loadTemplate, type Template } from '../template/template.js';

export interface ApplyOptions extends CommandOptions {
  prune?: boolean;
  dryRun?: boolean;
  /** Called if there is something to do. Throws unless the user agrees. */
  consent?: (template: Template, planned: Outcome[]) => Promise<void>;
}

export interface ApplyOutcome extends Outcome {
  /** Variables that are not set, and plugins at another version. */
  notes: string[];
}

export async function applyTemplate(
  context: Context,
  names: string,
  source: string,
  options: ApplyOptions = {},
): Promise<ApplyOutcome[]> {
  const [profiles, template] = [requireProfiles(context, names), loadTemplate(context, source)];
  const plan: Plan = (profile) => planApply(context, profile, template, options.prune);
  const command = beginCommand(context, `apply ${source}${options.prune ? ' --prune' : ''}`, options);
  const how = { isEachAlone: isList(names), source: settingsFile(template.dir) };

  let outcomes = previewChanges(command, profiles, plan, how);
  if (!options.dryRun && outcomes.some(({ changes }) => changes.length > 0)) {
    await options.consent?.(template, outcomes);
    outcomes = await changeProfiles(command, profiles, plan, how);
  }
  return outcomes.map((outcome, at) => ({
    ...outcome,
    notes: outcome.refusal ? [] : remarks(context, profiles[at]!, template),
  }));
}
