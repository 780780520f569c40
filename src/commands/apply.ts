import { Flags } from '@oclif/core';
import { requireProfile } from '../profile/profile.js';
import { applyPlan, changeOf, planApply, remarks } from '../template/apply.js';
import { describeChange } from '../template/change.js';
import { loadTemplate } from '../template/template.js';
import { CcpCommand, required, yesFlag } from '../ui/command.js';
import { consentTo } from '../ui/consent.js';
import { inform } from '../ui/output.js';
import { withProgress } from '../ui/progress.js';

export default class Apply extends CcpCommand {
  static override summary = 'Bring a profile in line with a template';
  static override description =
    'What you added stays, and what gets replaced is backed up. After a failure, running it again finishes the job.';
  static override examples = ['ccp apply work ./team --dry-run', 'ccp apply work ./team --prune --yes'];
  static override args = { name: required('The profile'), template: required('A folder, or lean or review') };
  static override flags = {
    'dry-run': Flags.boolean({ summary: 'Only print the plan' }),
    prune: Flags.boolean({ summary: 'Also remove what the template does not have' }),
    yes: yesFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Apply);
    const { context } = this;
    const profile = requireProfile(context, args.name);
    const plan = planApply(context, profile, loadTemplate(context, args.template), flags.prune);
    const changes = plan.steps.map(changeOf);
    if (flags['dry-run'] || changes.length === 0) {
      const notes = remarks(context, plan);
      this.report(
        { changes, failed: [], notes },
        changes.length > 0 ? changes.map(describeChange) : [`${profile.name} is already in line with the template.`],
      );
      return inform(notes);
    }

    await consentTo(plan.template, flags.yes);
    const [applied] = await withProgress([
      { title: `Applying to ${profile.name}`, run: () => applyPlan(context, plan) },
    ]);
    const { done, failed, notes, backup } = applied!;
    this.report(
      { changes: done, failed, notes, backup },
      [
        ...done.map((change) => `done: ${describeChange(change)}`),
        ...(backup ? [`What was replaced is in ${backup}`] : []),
      ],
      failed.map((step) => ({ ...step, message: `Could not ${describeChange(step)}: ${step.message}` })),
    );
    inform([...notes, ...(failed.length > 0 ? ['Once that is mended, run the same command to finish.'] : [])]);
  }
}
