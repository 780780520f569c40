import { unshare } from '../api/share.js';
import { type Part, PARTS } from '../profile/record.js';
import { CcpCommand, required, several } from '../ui/command.js';

export default class Unshare extends CcpCommand {
  static override summary = 'Stop sharing, and keep an independent copy';
  static override description = 'A login is not copied: the profile is then signed out.';
  static override examples = ['ccp unshare work skills'];
  static override args = { name: required('The profile that borrows'), part: several(PARTS.join(', ')) };

  async run(): Promise<void> {
    const { args } = await this.parse(Unshare);
    const { parts, ...result } = await unshare(this.context, args.name, args.part);
    const { name, unshared, missing } = result;
    const describe = (part: Part): string => {
      if (!unshared.includes(part)) return `${name} does not share ${part}.`;
      if (missing.includes(part))
        return `${name} no longer shares ${part}, and has none: there was nothing left to copy.`;
      return part === 'login' ? `${name} is signed out. Next: ccp login ${name}` : `${name} now has its own ${part}.`;
    };
    this.report(result, parts.map(describe));
  }
}
