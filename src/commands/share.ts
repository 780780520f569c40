import { Flags } from '@oclif/core';
import { share } from '../api/share.js';
import { isList } from '../profile/profile.js';
import { PARTS } from '../profile/record.js';
import { CcpCommand, profilesArg, several } from '../ui/command.js';

export default class Share extends CcpCommand {
  static override summary = "Use another profile's skills, agents or login";
  static override description = 'A change on either side then shows on both. What the profile had is set aside.';
  static override examples = ['ccp share work skills CLAUDE.md --from default', 'ccp share api login --from work'];
  static override args = { profiles: profilesArg, part: several(PARTS.join(', ')) };
  static override flags = {
    from: Flags.string({ helpValue: 'PROFILE', required: true, summary: 'The profile that owns them' }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Share);
    const all = await share(this.context, args.profiles, args.part, flags.from);
    const lines = all.flatMap(({ name, parts, from, setAside }) => [
      `${name} now shares ${parts.join(', ')} from ${from}.`,
      ...(setAside ? [`What it had is in ${setAside}`] : []),
    ]);
    this.report(isList(args.profiles) ? all : all[0], lines);
  }
}
