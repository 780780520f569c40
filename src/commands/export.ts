import { Flags, type Interfaces } from '@oclif/core';
import { exportProfile } from '../api/export.js';
import { withTilde } from '../system/paths.js';
import { count, someOf, unique } from '../system/text.js';
import type { Suspect } from '../template/suspects.js';
import { CcpCommand, required } from '../ui/command.js';
import { facts } from '../ui/layout.js';
import { inform, styled } from '../ui/output.js';
import { canAsk, choose } from '../ui/question.js';

const paths = (summary: string): Interfaces.OptionFlag<string[] | undefined> =>
  Flags.string({ summary, helpValue: 'PATH', multiple: true, multipleNonGreedy: true });

function askAbout(suspects: Suspect[]): Promise<'allow' | 'exclude'> {
  inform(suspects.map(({ path, line, preview }) => [styled('yellow', `${path}:${line}`), `  ${preview}`]));
  return choose(`Is there a secret in ${suspects[0]!.path}?`, {
    exclude: suspects[0]!.isEntry ? 'Yes: leave out just these entries' : 'Yes: leave the file out',
    allow: 'No: take it along',
  });
}

export default class Export extends CcpCommand {
  static override summary = 'Write a profile as a template, fit for git';
  static override description =
    'It holds no login, history or secret. Whatever looks like one has to be allowed or excluded first, and the template remembers the answers.';
  static override examples = [
    'ccp export work ./team',
    'ccp export work ./team --allow skills/jwt --exclude hooks/notify.sh',
  ];
  static override args = {
    name: required('The profile'),
    dir: required('A new folder, or a template to bring up to date'),
  };
  static override flags = {
    allow: paths('This file or folder holds no secret: take it along'),
    exclude: paths('Leave this file or folder out'),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Export);
    const { context } = this;
    const report = await exportProfile(context, args.name, args.dir, {
      ...flags,
      ask: canAsk() ? askAbout : undefined,
    });
    this.report(report, [
      `Exported ${count(report.files, 'file')}, ${count(report.plugins, 'plugin')} and ${count(report.servers, 'MCP server')} to ${withTilde(report.dir, context.home)}`,
      ...facts([
        ['Now variables', unique(report.variables.map(({ variable, where }) => `${variable} (${where})`)).join(', ')],
        ['Left out', report.leftOut.join(', ')],
        ["Can't travel", report.cannotTravel.join('; ')],
        ['Not pinned', report.unpinned.join(', ')],
        ['Removed there', someOf(report.removed, 20)],
        ['Also there', someOf(report.others, 20)],
        ['Replaced files', report.backup && withTilde(report.backup, context.home)],
      ]),
    ]);
  }
}
