import { eachOf } from '../install/job.js';
import { addMarketplace, marketplaceSource } from '../install/plugins.js';
import { requireProfiles } from '../profile/profile.js';
import { profilesArg, required } from '../ui/command.js';
import { InstallCommand } from '../ui/install-command.js';

export default class AddMarketplace extends InstallCommand {
  static override summary = 'Add a plugin marketplace';
  static override examples = ['ccp add-marketplace work anthropics/claude-code', 'ccp add-marketplace all ./market'];
  static override args = { profiles: profilesArg, source: required('A folder, a GitHub owner/repo or a git URL') };

  async run(): Promise<void> {
    const { args } = await this.parse(AddMarketplace);
    await this.runIn(
      requireProfiles(this.context, args.profiles),
      eachOf([marketplaceSource(this.context, args.source)], addMarketplace),
    );
  }
}
