import { parseParts } from '../lifecycle/parts.js';
import { unshare } from '../lifecycle/unshare.js';
import { type Part, PARTS } from '../profile/record.js';
import { requireManaged } from '../profile/profile.js';
import { CcpCommand, required, several } from '../ui/command.js';

export default class Unshare extends CcpCommand {
  static override summary = 'Stop sharing, and keep an independent copy';
  static override description = 'A login is not copied: the profile is then signed out.';
  static override examples = ['ccp unshare work skills'];
  static override args = { name: required('The profile that borrows'), part: several(PARTS.join(', ')) };

  async run(): Promise<void> {
    const { args } = await this.parse(Unshare);
    const parts = parseParts(args.part);
    const profile = requireManaged(this.context, args.name, 'a borrower');
    const { name } = profile;
    const unshared = await unshare(this.context, profile, parts);
    const describe = (part: Part): string => {
      if (!unshared.includes(part)) return `${name} does not share ${part}.`;
      return part === 'login' ? `${name} is signed out. Next: ccp login ${name}` : `${name} now has its own ${part}.`;
    };
    this.report({ name, unshared }, parts.map(describe));
  }
}
