import { Flags } from '@oclif/core';
import { changeReport } from '../api/report.js';
import { setStatusLine } from '../api/statusline.js';
import { CcpCommand, profilesOrCurrent } from '../ui/command.js';

export default class Statusline extends CcpCommand {
  static override summary = "Show the profile and account in Claude's status line";
  static override description =
    "The line goes above the profile's own status line. It also notes how much of the plan is used, for ccp list.";
  static override examples = ['ccp statusline --install all,default', 'ccp statusline --uninstall work'];
  static override args = { profiles: profilesOrCurrent };
  static override flags = {
    install: Flags.boolean({ summary: 'Add the line', exactlyOne: ['install', 'uninstall'] }),
    uninstall: Flags.boolean({ summary: 'Take it away', exactlyOne: ['install', 'uninstall'] }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Statusline);
    const outcomes = await setStatusLine(this.context, args.profiles, Boolean(flags.install));
    const result = `${flags.install ? 'shows' : 'does not show'} its name and account in the status line`;
    this.reportEach(
      outcomes.map(changeReport).map((report) => ({ ...report, results: report.errors.length > 0 ? [] : [result] })),
    );
  }
}
