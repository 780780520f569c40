import { Flags } from '@oclif/core';
import type { Paste } from '../install/paste.js';
import { readServers, serverFromCommand } from '../install/server-input.js';
import { addServers, rehearseServers } from '../install/servers.js';
import { requireProfiles } from '../profile/profile.js';
import { usageFailure } from '../system/failure.js';
import { profilesArg, several } from '../ui/command.js';
import { InstallCommand } from '../ui/install-command.js';
import { say } from '../ui/output.js';

export default class AddMcp extends InstallCommand {
  static override summary = 'Add MCP servers';
  static override description =
    'Takes JSON as READMEs and other tools write it, and checks all of it before adding any. A secret is safest as ${NAME}, or in a file.';
  static override usage = [
    'add-mcp PROFILES [NAME] JSON|FILE|- [--replace]',
    'add-mcp PROFILES NAME [--replace] -- COMMAND...',
  ];
  static override examples = [
    'ccp add-mcp work servers.json',
    'pbpaste | ccp add-mcp all -',
    'ccp add-mcp work docs https://mcp.example.com/mcp',
    'ccp add-mcp work notes -- npx -y notes-mcp',
  ];
  static override args = {
    profiles: profilesArg,
    input: several('A name if the JSON has none, then JSON, a file, a URL or - for standard input'),
  };
  static override flags = { replace: Flags.boolean({ summary: 'Replace a different server of the same name' }) };
  static override passesOn = true;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(AddMcp);
    const profiles = requireProfiles(this.context, args.profiles);
    const { servers, notes } = await this.read(args.input);
    for (const text of notes) say({ text });
    await rehearseServers(this.context, servers);
    await this.runIn(profiles, addServers(this.context, servers, flags.replace));
  }

  private async read([first = '', second, ...extra]: string[]): Promise<Paste> {
    if (extra.length > 0 || (this.passedOn && second !== undefined))
      throw usageFailure('Too many arguments.', 'Put JSON in single quotes, or in a file.');
    if (this.passedOn) return serverFromCommand(this.context, first, this.passedOn);
    return second === undefined ? readServers(this.context, first) : readServers(this.context, second, first);
  }
}
