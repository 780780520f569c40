import { Flags } from '@oclif/core';
import { addServers } from '../api/install.js';
import { readServers } from '../install/server-input.js';
import { profilesArg, several } from '../ui/command.js';
import { InstallCommand } from '../ui/install-command.js';
import { say } from '../ui/output.js';
import { runTasks } from '../ui/progress.js';

export default class AddMcp extends InstallCommand {
  static override summary = 'Add MCP servers';
  static override description =
    'Takes JSON as READMEs and other tools write it, and checks all of it before adding any. A secret is safest as ${NAME}, or in a file.';
  static override usage = [
    'add-mcp PROFILES [NAME] JSON|FILE|- [--replace]',
    'add-mcp PROFILES NAME URL [--transport http|sse] [-H HEADER...] [--replace]',
    'add-mcp PROFILES NAME [-e NAME=VALUE...] [--replace] -- COMMAND...',
  ];
  static override examples = [
    'ccp add-mcp work servers.json',
    'pbpaste | ccp add-mcp all -',
    `ccp add-mcp work docs https://mcp.example.com/mcp -H 'Authorization: Bearer \${DOCS_TOKEN}'`,
    'ccp add-mcp work notes -e LEVEL=info -- npx -y notes-mcp',
  ];
  static override args = {
    profiles: profilesArg,
    input: several('A name if the JSON has none, then JSON, a file, a URL or - for standard input'),
  };
  static override flags = {
    env: Flags.string({
      char: 'e',
      helpValue: 'NAME=VALUE',
      multiple: true,
      multipleNonGreedy: true,
      summary: 'A variable for a command',
    }),
    header: Flags.string({
      char: 'H',
      helpValue: "'NAME: VALUE'",
      multiple: true,
      multipleNonGreedy: true,
      summary: 'A header for a URL',
    }),
    transport: Flags.string({
      char: 't',
      options: ['stdio', 'http', 'sse'],
      summary: 'By default stdio for a command, and http for a URL',
    }),
    // READMEs often have it, and it is the only scope that belongs to a profile.
    scope: Flags.string({ char: 's', options: ['user'], hidden: true }),
    replace: Flags.boolean({ summary: 'Replace a different server of the same name' }),
  };
  static override passesOn = true;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(AddMcp);
    const { servers, notes } = await readServers(this.context, { ...flags, words: args.input, command: this.passedOn });
    for (const text of notes) say({ text });
    this.reportOutcomes(await addServers(this.context, args.profiles, servers, { replace: flags.replace, runTasks }));
  }
}
