import { restoreProfile } from '../api/remove.js';
import { CcpCommand, required } from '../ui/command.js';

export default class Restore extends CcpCommand {
  static override summary = 'Bring a profile back from the trash';
  static override examples = ['ccp restore old-client'];
  static override args = { name: required('Its name; the newest of that name comes back') };

  async run(): Promise<void> {
    const { args } = await this.parse(Restore);
    const { name, dir } = await restoreProfile(this.context, args.name);
    this.report({ name, dir }, [`Restored ${name}.`]);
  }
}
