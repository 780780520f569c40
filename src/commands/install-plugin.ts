import { installPlugins } from '../api/install.js';
import { profilesArg, several } from '../ui/command.js';
import { InstallCommand } from '../ui/install-command.js';
import { runTasks } from '../ui/progress.js';

export default class InstallPlugin extends InstallCommand {
  static override summary = 'Install plugins';
  static override examples = [
    'ccp install-plugin work foo@market',
    'ccp install-plugin work,personal foo@market bar@market',
  ];
  static override args = { profiles: profilesArg, id: several('name@marketplace') };

  async run(): Promise<void> {
    const { args } = await this.parse(InstallPlugin);
    this.reportOutcomes(await installPlugins(this.context, args.profiles, args.id, { runTasks }));
  }
}
