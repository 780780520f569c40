import { Flags } from '@oclif/core';
import type { Conversation } from '../api/history.js';
import { prepareResume } from '../api/resume.js';
import { withTilde } from '../system/paths.js';
import { printable } from '../system/text.js';
import { timeAgo } from '../system/time.js';
import { CcpCommand, optional } from '../ui/command.js';
import { say } from '../ui/output.js';
import { canAsk, choose } from '../ui/question.js';
import { launch } from './direct/launch.js';

async function chooseOne(conversations: Conversation[]): Promise<number> {
  const labels = conversations.map(({ profile, updatedAt, title }, at) => [
    at,
    printable(`${profile}, ${timeAgo(updatedAt)}: ${title ?? ''}`.slice(0, 70)),
  ]);
  return Number(await choose('Which conversation?', Object.fromEntries(labels) as Record<string, string>));
}

export default class Resume extends CcpCommand {
  static override summary = 'Carry a conversation on, here or in another profile';
  static override description =
    'Another profile gets its own copy, and the first one stays as it is. The conversation is then sent to the account of the new profile. Claude starts in the folder of the conversation.';
  static override usage = 'resume [NAME] [--id ID] [--from PROFILE] [-- CLAUDE_ARGS...]';
  static override examples = [
    'ccp resume --id 74c13a2c',
    'ccp resume work',
    'ccp resume work --from default -- -p "Sum it up"',
  ];
  static override args = {
    name: optional("The profile to carry on in; if left out, the conversation's own, or with --from the current one"),
  };
  static override baseFlags = {} as typeof CcpCommand.baseFlags;
  static override flags = {
    id: Flags.string({ helpValue: 'ID', summary: 'Its id, or the start of it, as ccp history shows it' }),
    from: Flags.string({ helpValue: 'PROFILE', summary: "Look only there; without --id, take this folder's latest" }),
  };
  static override passesOn = true;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Resume);
    const options = { ...args, ...flags, choose: canAsk() ? chooseOne : undefined };
    const { name, from, cwd, command, copy } = await prepareResume(this.context, options);
    const isElsewhere = cwd !== this.context.cwd;
    const text = `${name}${from === name ? '' : `, with a copy from ${from}`}, in ${withTilde(cwd, this.context.home)}`;
    say({ text, onlyOnTerminal: !isElsewhere });
    if (isElsewhere) process.chdir(cwd);
    const context = isElsewhere ? { ...this.context, cwd, env: { ...this.context.env, PWD: cwd } } : this.context;
    // The current profile may be a directory that has no name.
    const isCurrent = args.name === undefined && flags.from !== undefined && !isElsewhere;
    await launch(context, {
      name: isCurrent ? undefined : name,
      command: [...command, ...(this.passedOn ?? [])],
      beforeStart: copy,
    });
  }
}
