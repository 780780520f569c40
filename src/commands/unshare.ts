import { unshare, type Unshared } from '../api/share.js';
import { isList } from '../profile/profile.js';
import { PARTS, type Part } from '../profile/record.js';
import { CcpCommand, profilesArg, several } from '../ui/command.js';

function describe({ name, unshared, missing }: Unshared, part: Part): string {
  if (!unshared.includes(part)) return `${name} does not share ${part}.`;
  if (missing.includes(part)) return `${name} no longer shares ${part}, and has none: there was nothing left to copy.`;
  return part === 'login' ? `${name} is signed out. Next: ccp login ${name}` : `${name} now has its own ${part}.`;
}

export default class Unshare extends CcpCommand {
  static override summary = 'Stop sharing, and keep an independent copy';
  static override description = 'A login is not copied: the profile is then signed out.';
  static override examples = ['ccp unshare work skills'];
  static override args = { profiles: profilesArg, part: several(PARTS.join(', ')) };

  async run(): Promise<void> {
    const { args } = await this.parse(Unshare);
    const all = await unshare(this.context, args.profiles, args.part);
    const lines = all.flatMap((one) => one.parts.map((part) => describe(one, part)));
    this.report(isList(args.profiles) ? all : all[0], lines);
  }
}
