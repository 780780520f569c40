import { Flags } from '@oclif/core';
import { applyReport, applySource } from '../api/apply.js';
import { isList } from '../profile/profile.js';
import { unique } from '../system/text.js';
import { changeLine } from '../ui/changes.js';
import { CcpCommand, profilesArg, required, withSecretsFlag, yesFlag } from '../ui/command.js';
import { consentTo } from '../ui/consent.js';
import { inform, print, styled } from '../ui/output.js';
import { runTasks } from '../ui/progress.js';
import { consentToSync, leftLines } from '../ui/sync-report.js';

export default class Apply extends CcpCommand {
  static override summary = 'Have profiles follow a template or another profile';
  static override description =
    "A template's entries win, and what it has dropped goes. From a profile, the first time only adds. What you added stays, and ccp undo takes it all back.";
  static override examples = [
    'ccp apply work ./team --dry-run',
    "ccp apply work 'https://git.example.com/acme/claude.git#main:template' --create",
    'ccp apply work default --only plugins',
  ];
  static override args = {
    profiles: profilesArg,
    source: required('A folder, a git URL, lean or review, or a profile'),
  };
  static override flags = {
    'dry-run': Flags.boolean({ summary: 'Only print the plan' }),
    create: Flags.boolean({ summary: 'Make the profiles that do not exist' }),
    only: Flags.string({
      helpValue: 'KIND,...',
      multiple: true,
      multipleNonGreedy: true,
      summary: 'Follow only some of settings, files, marketplaces, plugins and servers',
    }),
    prune: Flags.boolean({ summary: 'Also remove what the source does not have' }),
    'with-secrets': withSecretsFlag,
    yes: yesFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Apply);
    const outcomes = await applySource(this.context, args.profiles, args.source, {
      ...flags,
      dryRun: flags['dry-run'],
      withSecrets: flags['with-secrets'],
      consent: async (planned, template) =>
        void (await (template ? consentTo(template, flags.yes, planned) : consentToSync(planned, flags.yes))),
      runTasks,
    });
    const isOne = !isList(args.profiles);
    const results = outcomes.map(applyReport).map((outcome) => {
      const { profile, changes, conflicts, errors, backup, created } = outcome;
      const isIdle = changes.length + conflicts.length + errors.length === 0;
      const lines = [
        ...[...(created ? [`create the profile ${profile}`] : []), ...changes.map(changeLine)].map((line) =>
          flags['dry-run'] ? line : `done: ${line}`,
        ),
        ...(isIdle ? [`${isOne ? `${profile} is ` : ''}already in line with the source.`] : []),
        ...(backup ? [`What was replaced is in ${backup}`] : []),
      ];
      return { ...outcome, results: lines };
    });
    if (isOne) this.report({ ...results[0], results: undefined }, results[0]!.results, results[0]!.errors);
    else this.reportEach(results);
    if (!this.wantsJson)
      print(
        outcomes.flatMap((outcome) =>
          leftLines(outcome).map((line) => [
            ...(isOne ? [] : [styled('bold', outcome.profile), ': ']),
            ...[line].flat(),
          ]),
        ),
      );
    if (outcomes.some(({ conflicts }) => conflicts.length > 0)) process.exitCode = 1;
    const isUnfinished = outcomes.some((outcome) => outcome.failed.length > 0);
    inform([
      ...unique(outcomes.flatMap((outcome) => outcome.notes)),
      ...(isUnfinished ? ['Once that is mended, run the same command to finish.'] : []),
    ]);
  }
}
