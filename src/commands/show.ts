import { Flags } from '@oclif/core';
import { SOURCES } from '../claude/settings.js';
import { showProfile } from '../inspect/show.js';
import { selectProfile } from '../profile/selection.js';
import { usageFailure } from '../system/failure.js';
import { commaList } from '../system/text.js';
import { CcpCommand, optional } from '../ui/command.js';
import { showReport } from '../ui/show-report.js';

function parseSources(typed: string): string[] {
  const sources = commaList(typed).filter((source) => source !== 'none');
  const unknown = sources.find((source) => !SOURCES.some((known) => known === source));
  if (unknown)
    throw usageFailure(`"${unknown}" is not a setting source.`, `Give some of ${SOURCES.join(',')}, or none.`);
  return sources;
}

export default class Show extends CcpCommand {
  static override summary = 'Show what a profile really loads in this folder';
  static override description = 'Asks Claude itself, with no model request. No hook, server or key helper runs.';
  static override examples = ['ccp show', 'ccp show work --connect', 'ccp show work --setting-sources user'];
  static override args = { name: optional('The profile; the current one if left out') };
  static override flags = {
    connect: Flags.boolean({ summary: "Start the MCP servers, the project's too, and measure them" }),
    'setting-sources': Flags.string({ helpValue: 'SOURCE,...', summary: 'Some of user,project,local, or none' }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Show);
    const typed = flags['setting-sources'];
    const options = { connect: flags.connect, sources: typed === undefined ? undefined : parseSources(typed) };
    const shown = await showProfile(this.context, selectProfile(this.context, args.name).profile, options);
    this.report(shown, showReport(shown, this.context.home, flags.connect));
  }
}
