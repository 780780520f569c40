import { removeMarketplace } from '../api/install.js';
import { profilesArg, required } from '../ui/command.js';
import { InstallCommand } from '../ui/install-command.js';
import { runTasks } from '../ui/progress.js';

export default class RemoveMarketplace extends InstallCommand {
  static override summary = 'Remove a marketplace and its plugins';
  static override examples = ['ccp remove-marketplace work market'];
  static override args = { profiles: profilesArg, name: required("The marketplace's name") };

  async run(): Promise<void> {
    const { args } = await this.parse(RemoveMarketplace);
    this.reportOutcomes(await removeMarketplace(this.context, args.profiles, args.name, { runTasks }));
  }
}
