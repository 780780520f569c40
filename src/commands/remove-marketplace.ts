import { eachOf } from '../install/job.js';
import { removeMarketplace } from '../install/plugins.js';
import { requireProfiles } from '../profile/profile.js';
import { profilesArg, required } from '../ui/command.js';
import { InstallCommand } from '../ui/install-command.js';

export default class RemoveMarketplace extends InstallCommand {
  static override summary = 'Remove a marketplace and its plugins';
  static override examples = ['ccp remove-marketplace work market'];
  static override args = { profiles: profilesArg, name: required("The marketplace's name") };

  async run(): Promise<void> {
    const { args } = await this.parse(RemoveMarketplace);
    await this.runIn(requireProfiles(this.context, args.profiles), eachOf([args.name], removeMarketplace));
  }
}
