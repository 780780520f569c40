import { addMarketplace } from '../api/install.js';
import { profilesArg, required } from '../ui/command.js';
import { InstallCommand } from '../ui/install-command.js';
import { runTasks } from '../ui/progress.js';

export default class AddMarketplace extends InstallCommand {
  static override summary = 'Add a plugin marketplace';
  static override examples = ['ccp add-marketplace work anthropics/claude-code', 'ccp add-marketplace all ./market'];
  static override args = { profiles: profilesArg, source: required('A folder, a GitHub owner/repo or a git URL') };

  async run(): Promise<void> {
    const { args } = await this.parse(AddMarketplace);
    this.reportOutcomes(await addMarketplace(this.context, args.profiles, args.source, { runTasks }));
  }
}
