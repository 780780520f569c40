import { Flags } from '@oclif/core';
import prettyBytes from 'pretty-bytes';
import { reclaim, type Reclaimed } from '../api/gc.js';
import { count } from '../system/text.js';
import { CcpCommand, yesFlag } from '../ui/command.js';
import { table } from '../ui/layout.js';
import { inform, print } from '../ui/output.js';
import { confirm } from '../ui/question.js';

function printPlan({ garbage, kept }: Reclaimed): void {
  const rows = garbage.map(({ profile, what, bytes, action }) => [
    profile,
    what,
    action === 'trash' ? '' : prettyBytes(bytes),
  ]);
  print(rows.length > 0 ? table(rows, ['PROFILE', 'WHAT', 'SIZE']) : []);
  inform(kept);
}

export default class Gc extends CcpCommand {
  static override summary = 'Reclaim space';
  static override description =
    'Deletes what has been in the trash long enough, what crashes left, and in idle profiles old plugin versions and caches. Conversations, memory and plugin data in a profile are never touched.';
  static override examples = ['ccp gc --dry-run', 'ccp gc --older-than 7d --yes', 'ccp gc --unused 90d'];
  static override flags = {
    'dry-run': Flags.boolean({ summary: 'Only show what would go' }),
    'older-than': Flags.string({
      helpValue: 'AGE',
      default: '30d',
      summary: 'Delete profiles removed, and template builds last used, this long ago',
    }),
    unused: Flags.string({ helpValue: 'AGE', summary: 'Move profiles not used for this long to the trash' }),
    yes: yesFlag,
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Gc);
    const result = await reclaim(this.context, {
      olderThan: flags['older-than'],
      unused: flags.unused,
      dryRun: flags['dry-run'],
      onPlan: this.wantsJson ? undefined : printPlan,
      ask: (restorable) => confirm(`Delete ${count(restorable, 'removed profile')} for good?`, flags.yes),
    });
    const { garbage, bytes, problems } = result;
    const planned = garbage.length > 0 ? `This would free ${prettyBytes(bytes)}.` : 'There is nothing to reclaim.';
    this.report(result, [problems ? `Freed ${prettyBytes(bytes)}.` : planned], problems);
  }
}
