import { updatePlugins } from '../api/install.js';
import { profilesOrCurrent } from '../ui/command.js';
import { InstallCommand } from '../ui/install-command.js';
import { runTasks } from '../ui/progress.js';

export default class UpdatePlugins extends InstallCommand {
  static override summary = 'Refresh the marketplaces and update their plugins';
  static override examples = ['ccp update-plugins all'];
  static override args = { profiles: profilesOrCurrent };

  async run(): Promise<void> {
    const { args } = await this.parse(UpdatePlugins);
    this.reportOutcomes(await updatePlugins(this.context, args.profiles, { runTasks }));
  }
}
