import { Flags } from '@oclif/core';
import { showProfiles } from '../api/show.js';
import { isList } from '../profile/profile.js';
import { CcpCommand, profilesOrCurrent } from '../ui/command.js';
import { asOclifFlags } from '../ui/direct-help.js';
import { MASK_FLAGS, masksOf } from '../ui/mask-flags.js';
import { showReport } from '../ui/show-report.js';

export default class Show extends CcpCommand {
  static override summary = 'Show what a profile really loads in this folder';
  static override description = 'Asks Claude itself, with no model request. No hook, server or key helper runs.';
  static override examples = ['ccp show', 'ccp show work --connect', 'ccp show work --setting-sources user'];
  static override args = { profiles: profilesOrCurrent };
  static override flags = {
    connect: Flags.boolean({ summary: "Start the MCP servers, the project's too, and measure them" }),
    'setting-sources': Flags.string({ helpValue: 'SOURCE,...', summary: 'Some of user,project,local, or none' }),
    ...asOclifFlags(MASK_FLAGS),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Show);
    const options = { ...masksOf(flags as object), connect: flags.connect, sources: flags['setting-sources'] };
    const all = await showProfiles(this.context, args.profiles, options);
    const lines = all.flatMap((shown) => ['', ...showReport(shown, this.context.home, flags.connect)]).slice(1);
    this.report(isList(args.profiles ?? '') ? all : all[0], lines);
  }
}
