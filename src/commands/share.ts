import { Flags } from '@oclif/core';
import { share } from '../api/share.js';
import { PARTS } from '../profile/record.js';
import { CcpCommand, required, several } from '../ui/command.js';

export default class Share extends CcpCommand {
  static override summary = "Use another profile's skills, agents, login or the like";
  static override description = 'A change on either side then shows on both. What the profile had is set aside.';
  static override examples = ['ccp share work skills CLAUDE.md --from default', 'ccp share api login --from work'];
  static override args = { name: required('The profile that borrows'), part: several(PARTS.join(', ')) };
  static override flags = {
    from: Flags.string({ helpValue: 'PROFILE', required: true, summary: 'The profile that owns them' }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Share);
    const shared = await share(this.context, args.name, args.part, flags.from);
    this.report(shared, [
      `${shared.name} now shares ${shared.parts.join(', ')} from ${shared.from}.`,
      ...(shared.setAside ? [`What it had is in ${shared.setAside}`] : []),
    ]);
  }
}
