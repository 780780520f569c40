import { requireProfile } from '../profile/profile.js';
import { absolutePath, withTilde } from '../system/paths.js';
import { count, unique } from '../system/text.js';
import { exportProfile } from '../template/export.js';
import { CcpCommand, required } from '../ui/command.js';
import { facts } from '../ui/layout.js';

export default class Export extends CcpCommand {
  static override summary = 'Write a profile as a template, fit for git';
  static override description =
    'It holds no login, history or secret. A file that looks as if it holds a key stops the export.';
  static override examples = ['ccp export work ./team'];
  static override args = {
    name: required('The profile'),
    dir: required('A new folder, or a template to bring up to date'),
  };

  async run(): Promise<void> {
    const { args } = await this.parse(Export);
    const { context } = this;
    const report = exportProfile(context, requireProfile(context, args.name), absolutePath(args.dir, context));
    this.report(report, [
      `Exported ${count(report.files, 'file')}, ${count(report.plugins, 'plugin')} and ${count(report.servers, 'MCP server')} to ${withTilde(report.dir, context.home)}`,
      ...facts([
        ['Now variables', unique(report.variables.map(({ variable, where }) => `${variable} (${where})`)).join(', ')],
        ['Left out', report.leftOut.join(', ')],
        ["Can't travel", report.cannotTravel.join('; ')],
        ['Replaced files', report.backup && withTilde(report.backup, context.home)],
      ]),
    ]);
  }
}
