import { Flags } from '@oclif/core';
import { prepareResume } from '../api/resume.js';
import { CcpCommand, optional } from '../ui/command.js';
import { launch } from './direct/launch.js';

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
    const command = await prepareResume(context, args.name, flags.from, flags.id);
    await launch(context, {
      name: args.name,
      command: [...command, ...(this.passedOn ?? [])],
      announce: args.name === undefined,
    });
  }
}
