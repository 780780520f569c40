import { Flags } from '@oclif/core';
import { parseParts } from '../lifecycle/parts.js';
import { share } from '../lifecycle/share.js';
import { requireManaged, requireProfile } from '../profile/profile.js';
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
    const parts = parseParts(args.part);
    const profile = requireManaged(this.context, args.name, 'a borrower');
    const owner = requireProfile(this.context, flags.from);
    const setAside = await share(this.context, profile, owner, parts);
    this.report({ name: profile.name, from: owner.name, parts, setAside }, [
      `${profile.name} now shares ${parts.join(', ')} from ${owner.name}.`,
      ...(setAside ? [`What it had is in ${setAside}`] : []),
    ]);
  }
}
