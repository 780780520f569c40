import { Flags } from '@oclif/core';
import { chooseProfile, type Chosen } from '../api/use.js';
import { usageFailure } from '../system/failure.js';
import { withTilde } from '../system/paths.js';
import { CcpCommand, optional } from '../ui/command.js';
import { say } from '../ui/output.js';

function describe({ name, global, file }: Omit<Chosen, 'notes'>, home: string): string {
  if (global) return name ? `${name} applies wherever no .ccprofile does.` : 'There is no global choice now.';
  if (!file) return 'There is no .ccprofile in this folder.';
  return name ? `${withTilde(file, home)} now names ${name}.` : `Deleted ${withTilde(file, home)}.`;
}

export default class Use extends CcpCommand {
  static override summary = 'Choose the profile for this folder, or for everywhere';
  static override examples = ['ccp use work', 'ccp use personal --global', 'ccp use --unset'];
  static override args = { name: optional('The profile') };
  static override flags = {
    global: Flags.boolean({ char: 'g', summary: 'For wherever no .ccprofile applies' }),
    unset: Flags.boolean({ summary: 'Take the choice back' }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Use);
    if (Boolean(flags.unset) === (args.name !== undefined))
      throw usageFailure('Give either a profile or --unset.', 'See: ccp use --help');
    const { notes, ...chosen } = await chooseProfile(this.context, args.name, flags);
    this.report(chosen, [describe(chosen, this.context.home)]);
    for (const text of notes) say({ text });
  }
}
