import { uninstallPlugins } from '../api/install.js';
import { profilesArg, several } from '../ui/command.js';
import { InstallCommand } from '../ui/install-command.js';
import { runTasks } from '../ui/progress.js';

export default class UninstallPlugin extends InstallCommand {
  static override summary = 'Uninstall plugins, keeping their data';
  static override examples = ['ccp uninstall-plugin work foo@market'];
  static override args = { profiles: profilesArg, id: several('name@marketplace') };

  async run(): Promise<void> {
    const { args } = await this.parse(UninstallPlugin);
    this.reportOutcomes(await uninstallPlugins(this.context, args.profiles, args.id, { runTasks }));
  }
}
