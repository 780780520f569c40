import { Flags } from '@oclif/core';
import { unsetHere, useGlobally, useHere } from '../lifecycle/use.js';
import { type Profile, requireProfile } from '../profile/profile.js';
import { explainSelection, selectProfile } from '../profile/selection.js';
import { setUpLine } from '../shell/shells.js';
import { shimComesFirst } from '../shell/shims.js';
import { toProblem, usageFailure } from '../system/failure.js';
import { withTilde } from '../system/paths.js';
import { CcpCommand, optional } from '../ui/command.js';
import { say } from '../ui/output.js';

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
    const { context } = this;
    const profile = args.name === undefined ? undefined : requireProfile(context, args.name);
    if (flags.global) {
      await useGlobally(context, profile);
      this.report({ name: profile?.name ?? null, global: true }, [
        profile ? `${profile.name} applies wherever no .ccprofile does.` : 'There is no global choice now.',
      ]);
    } else {
      const file = profile ? useHere(context, profile) : unsetHere(context);
      const shown = file && withTilde(file, context.home);
      const text = profile
        ? `${shown} now names ${profile.name}.`
        : shown
          ? `Deleted ${shown}.`
          : 'There is no .ccprofile in this folder.';
      this.report({ name: profile?.name ?? null, file: file ?? null }, [text]);
    }
    if (!profile) return;
    this.warnIfOverridden(profile);
    if (!shimComesFirst(context))
      say({ text: `for plain claude to follow, add to your rc file: ${setUpLine(context.env, context.platform)}` });
  }

  private warnIfOverridden(chosen: Profile): void {
    try {
      const selection = selectProfile(this.context);
      if (selection.profile.dir !== chosen.dir)
        say({
          text: `here, ${selection.profile.name} still comes first (${explainSelection(selection, this.context.home)}).`,
        });
    } catch (error) {
      say({ text: toProblem(error).message });
    }
  }
}
