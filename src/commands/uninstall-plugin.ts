import { eachOf } from '../install/job.js';
import { uninstallPlugin } from '../install/plugins.js';
import { requireProfiles } from '../profile/profile.js';
import { profilesArg, several } from '../ui/command.js';
import { InstallCommand } from '../ui/install-command.js';

export default class UninstallPlugin extends InstallCommand {
  static override summary = 'Uninstall plugins, keeping their data';
  static override examples = ['ccp uninstall-plugin work foo@market'];
  static override args = { profiles: profilesArg, id: several('name@marketplace') };

  async run(): Promise<void> {
    const { args } = await this.parse(UninstallPlugin);
    await this.runIn(requireProfiles(this.context, args.profiles), eachOf(args.id, uninstallPlugin));
  }
}
