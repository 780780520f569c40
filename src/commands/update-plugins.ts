import { updatePlugins } from '../install/plugins.js';
import { requireProfiles } from '../profile/profile.js';
import { profilesArg } from '../ui/command.js';
import { InstallCommand } from '../ui/install-command.js';

export default class UpdatePlugins extends InstallCommand {
  static override summary = 'Refresh the marketplaces and update their plugins';
  static override examples = ['ccp update-plugins all'];
  static override args = { profiles: profilesArg };

  async run(): Promise<void> {
    const { args } = await this.parse(UpdatePlugins);
    await this.runIn(requireProfiles(this.context, args.profiles), updatePlugins);
  }
}
