import { Flags } from '@oclif/core';
import { moveHistory, type Moved } from '../api/move-history.js';
import { withTilde } from '../system/paths.js';
import { count } from '../system/text.js';
import { CcpCommand, required } from '../ui/command.js';
import { styled } from '../ui/output.js';
import { runTasks } from '../ui/progress.js';

function summary(
  { dir, from, to, conversations, memoryFiles, prompts, projects }: Moved,
  home: string,
  verb: string,
): string {
  const parts = [
    conversations.length > 0 && count(conversations.length, 'conversation'),
    memoryFiles > 0 && count(memoryFiles, 'memory file'),
    prompts > 0 && count(prompts, 'prompt'),
    projects.length > 0 && `the trust and local servers of ${count(projects.length, 'folder')}`,
  ].filter(Boolean);
  return parts.length > 0
    ? `${verb} from ${from} to ${to}: ${parts.join(', ')}.`
    : `${from} has nothing to move for ${withTilde(dir, home)}.`;
}

export default class MoveHistory extends CcpCommand {
  static override summary = "Move a folder's conversations to another profile";
  static override description =
    'Conversations, memory, typed prompts, trust and local servers move. Nothing is overwritten, and ccp undo moves it all back.';
  static override examples = ['ccp move-history ~/clients/acme --from default --to acme'];
  static override args = { dir: required('The projects in this folder and below it') };
  static override flags = {
    from: Flags.string({ helpValue: 'PROFILE', required: true, summary: 'The profile that has the history' }),
    to: Flags.string({ helpValue: 'PROFILE', required: true, summary: 'The profile that is to have it' }),
    'dry-run': Flags.boolean({ summary: 'Say what would move' }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(MoveHistory);
    const { from, to, 'dry-run': dryRun } = flags;
    const moved = await moveHistory(this.context, args.dir, { from, to, dryRun, runTasks });
    this.report(moved, [
      summary(moved, this.context.home, dryRun ? 'Would move' : 'Moved'),
      ...moved.left.map(({ what, why }) => styled('yellow', `${what} stays in ${moved.from}: ${why}`)),
    ]);
  }
}
