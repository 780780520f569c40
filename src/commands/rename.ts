import { rename } from '../api/rename.js';
import { CcpCommand, required } from '../ui/command.js';

export default class Rename extends CcpCommand {
  static override summary = 'Rename a profile';
  static override description =
    'Its directory and login stay as they are, and the global choice follows. A .ccprofile with the old name does not.';
  static override examples = ['ccp rename work acme'];
  static override args = { old: required('Its name now'), new: required('Its new name') };

  async run(): Promise<void> {
    const { args } = await this.parse(Rename);
    const { name, dir } = await rename(this.context, args.old, args.new);
    this.report({ name, dir }, [`Renamed ${args.old} to ${name}. Where a .ccprofile names it, run: ccp use ${name}`]);
  }
}
