import { Flags } from '@oclif/core';
import { requireClaude } from '../claude/binary.js';
import { resumeArguments } from '../claude/transcripts.js';
import { copyConversation } from '../lifecycle/resume.js';
import { requireProfile } from '../profile/profile.js';
import { selectProfile } from '../profile/selection.js';
import { launch } from './direct/launch.js';
import { CcpCommand, optional } from '../ui/command.js';

export default class Resume extends CcpCommand {
  static override summary = 'Carry a conversation on in another profile';
  static override description =
    'The profile gets its own copy, and the first one stays as it is. The conversation is sent to the account of the new profile.';
  static override usage = 'resume [NAME] --from PROFILE [--id ID] [-- CLAUDE_ARGS...]';
  static override examples = [
    'ccp resume work --from default',
    'ccp resume work --from default --id 74c13a2c -- -p "Sum it up"',
  ];
  static override args = { name: optional('The profile to carry on in; the current one if left out') };
  static override baseFlags = {} as typeof CcpCommand.baseFlags;
  static override flags = {
    from: Flags.string({ helpValue: 'PROFILE', required: true, summary: 'The profile that has the conversation' }),
    id: Flags.string({ helpValue: 'ID', summary: 'Its id, or the start of it; else the latest in this folder' }),
  };
  static override passesOn = true;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Resume);
    const { context } = this;
    requireClaude(context);
    const { profile } = selectProfile(context, args.name);
    const transcript = await copyConversation(context, requireProfile(context, flags.from), profile, flags.id);
    await launch(context, {
      name: args.name,
      command: ['claude', ...resumeArguments(transcript), ...(this.passedOn ?? [])],
      announce: args.name === undefined,
    });
  }
}
