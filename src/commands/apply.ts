import { Flags } from '@oclif/core';
import { applyTemplate } from '../api/apply.js';
import { isList } from '../profile/profile.js';
import { unique } from '../system/text.js';
import { changeLine, problemsOf } from '../ui/changes.js';
import { CcpCommand, profilesArg, required, yesFlag } from '../ui/command.js';
import { consentTo } from '../ui/consent.js';
import { inform } from '../ui/output.js';
import { runTasks } from '../ui/progress.js';

export default class Apply extends CcpCommand {
  static override summary = 'Bring profiles in line with a template';
  static override description =
    'What you added stays, and ccp undo takes it all back. After a failure, running it again finishes the job.';
  static override examples = ['ccp apply work ./team --dry-run', 'ccp apply work ./team --prune --yes'];
  static override args = { profiles: profilesArg, template: required('A folder, or lean or review') };
  static override flags = {
    'dry-run': Flags.boolean({ summary: 'Only print the plan' }),
    prune: Flags.boolean({ summary: 'Also remove what the template does not have' }),
    yes: yesFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Apply);
    const outcomes = await applyTemplate(this.context, args.profiles, args.template, {
      prune: flags.prune,
      dryRun: flags['dry-run'],
      consent: (template, planned) => consentTo(template, flags.yes, planned),
      runTasks,
    });
    const isOne = !isList(args.profiles);
    const results = outcomes.map((outcome) => {
      const { profile, changes, failed, notes, backup, refusal } = outcome;
      const lines = [
        ...changes.map((change) => `${flags['dry-run'] ? '' : 'done: '}${changeLine(change)}`),
        ...(changes.length + failed.length === 0 && !refusal
          ? [`${isOne ? `${profile} is ` : ''}already in line with the template.`]
          : []),
        ...(backup ? [`What was replaced is in ${backup}`] : []),
      ];
      return { profile, results: lines, errors: problemsOf(outcome), changes, failed, notes, backup };
    });
    const { changes, failed, notes, backup, results: lines, errors } = results[0]!;
    if (isOne) this.report({ changes, failed, notes, backup }, lines, errors);
    else this.reportEach(results);
    const isUnfinished = outcomes.some((outcome) => outcome.failed.length > 0);
    inform([
      ...unique(outcomes.flatMap((outcome) => outcome.notes)),
      ...(isUnfinished ? ['Once that is mended, run the same command to finish.'] : []),
    ]);
  }
}
