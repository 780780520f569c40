import { removeServers } from '../api/install.js';
import { profilesArg, several } from '../ui/command.js';
import { InstallCommand } from '../ui/install-command.js';
import { runTasks } from '../ui/progress.js';

export default class RemoveMcp extends InstallCommand {
  static override summary = 'Remove MCP servers';
  static override examples = ['ccp remove-mcp work notes'];
  static override args = { profiles: profilesArg, name: several("The server's name") };

  async run(): Promise<void> {
    const { args } = await this.parse(RemoveMcp);
    this.reportOutcomes(await removeServers(this.context, args.profiles, args.name, { runTasks }));
  }
}
