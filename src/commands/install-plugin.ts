import { eachOf } from '../install/job.js';
import { installPlugin } from '../install/plugins.js';
import { requireProfiles } from '../profile/profile.js';
import { profilesArg, several } from '../ui/command.js';
import { InstallCommand } from '../ui/install-command.js';

export default class InstallPlugin extends InstallCommand {
  static override summary = 'Install plugins';
  static override examples = [
    'ccp install-plugin work foo@market',
    'ccp install-plugin work,personal foo@market bar@market',
  ];
  static override args = { profiles: profilesArg, id: several('name@marketplace') };

  async run(): Promise<void> {
    const { args } = await this.parse(InstallPlugin);
    await this.runIn(requireProfiles(this.context, args.profiles), eachOf(args.id, installPlugin));
  }
}
