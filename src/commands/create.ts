import { Flags } from '@oclif/core';
import { createProfile } from '../api/create.js';
import { CcpCommand, required, yesFlag } from '../ui/command.js';
import { createReport } from '../ui/create-report.js';
import { runTasks } from '../ui/progress.js';

export default class Create extends CcpCommand {
  static override summary = 'Make a profile: empty, cloned or from a template';
  static override description =
    'A clone has the plugins, servers and settings of its source, works offline, and is signed out.';
  static override examples = [
    'ccp create personal',
    'ccp create work --from default',
    'ccp create api --from work --share login',
    'ccp create reviewer --template review',
  ];
  static override args = { name: required('Letters, digits, dots, underscores and hyphens') };
  static override flags = {
    from: Flags.string({ helpValue: 'PROFILE|DIR', summary: 'Clone this profile or config directory' }),
    history: Flags.boolean({ summary: 'Also copy conversations, memory and trust' }),
    share: Flags.string({
      helpValue: 'PART,...',
      multiple: true,
      multipleNonGreedy: true,
      summary: 'Share these with the source instead of copying',
    }),
    follow: Flags.boolean({
      summary: 'Follow the source with ccp sync; usual for default and a shared login',
      allowNo: true,
    }),
    template: Flags.string({ helpValue: 'NAME|DIR|URL', summary: 'Apply this template' }),
    yes: yesFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Create);
    const created = await createProfile(this.context, args.name, {
      from: flags.from,
      history: flags.history,
      share: flags.share,
      follow: flags.follow,
      template: flags.template,
      consent: async (template) => (await import('../ui/consent.js')).consentTo(template, flags.yes),
      runTasks,
    });
    this.report(created, createReport(this.context, created));
  }
}
