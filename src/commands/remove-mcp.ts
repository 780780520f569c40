import { eachOf } from '../install/job.js';
import { removeServer } from '../install/servers.js';
import { requireProfiles } from '../profile/profile.js';
import { profilesArg, several } from '../ui/command.js';
import { InstallCommand } from '../ui/install-command.js';

export default class RemoveMcp extends InstallCommand {
  static override summary = 'Remove MCP servers';
  static override examples = ['ccp remove-mcp work notes'];
  static override args = { profiles: profilesArg, name: several("The server's name") };

  async run(): Promise<void> {
    const { args } = await this.parse(RemoveMcp);
    await this.runIn(requireProfiles(this.context, args.profiles), eachOf(args.name, removeServer));
  }
}
