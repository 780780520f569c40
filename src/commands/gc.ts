import { Flags } from '@oclif/core';
import prettyBytes from 'pretty-bytes';
import { type Garbage, planGc } from '../gc/plan.js';
import { count } from '../system/text.js';
import { parseAge } from '../system/time.js';
import { CcpCommand, yesFlag } from '../ui/command.js';
import { table } from '../ui/layout.js';
import { inform, print } from '../ui/output.js';
import { confirm } from '../ui/question.js';

const totalOf = (garbage: Garbage[]): number => garbage.reduce((sum, { bytes }) => sum + bytes, 0);
const summaryOf = (garbage: Garbage[]): object => ({
  garbage: garbage.map(({ profile, action, what, bytes }) => ({ profile, action, what, bytes })),
  bytes: totalOf(garbage),
});

export default class Gc extends CcpCommand {
  static override summary = 'Reclaim space';
  static override description =
    'Deletes what has been in the trash long enough, what crashes left, and in idle profiles old plugin versions and caches. Conversations, memory and plugin data in a profile are never touched.';
  static override examples = ['ccp gc --dry-run', 'ccp gc --older-than 7d --yes', 'ccp gc --unused 90d'];
  static override flags = {
    'dry-run': Flags.boolean({ summary: 'Only show what would go' }),
    'older-than': Flags.string({ helpValue: 'AGE', default: '30d', summary: 'Delete profiles removed this long ago' }),
    unused: Flags.string({ helpValue: 'AGE', summary: 'Move profiles not used for this long to the trash' }),
    yes: yesFlag,
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Gc);
    const options = {
      olderThan: parseAge(flags['older-than']),
      unused: flags.unused === undefined ? undefined : parseAge(flags.unused),
    };
    const { garbage, kept } = planGc(this.context, options);
    if (!this.wantsJson) {
      const rows = garbage.map(({ profile, what, bytes, action }) => [
        profile,
        what,
        action === 'trash' ? '' : prettyBytes(bytes),
      ]);
      print(rows.length > 0 ? table(rows, ['PROFILE', 'WHAT', 'SIZE']) : []);
      inform(kept);
    }
    if (garbage.length === 0 || flags['dry-run']) {
      return this.report({ ...summaryOf(garbage), kept }, [
        garbage.length > 0 ? `This would free ${prettyBytes(totalOf(garbage))}.` : 'There is nothing to reclaim.',
      ]);
    }

    const restorable = garbage.filter((item) => item.action === 'delete' && item.record.trashed.reason === 'removed');
    if (restorable.length > 0)
      await confirm(`Delete ${count(restorable.length, 'removed profile')} for good?`, flags.yes);
    const { collect } = await import('../gc/collect.js');
    const { done, problems } = await collect(this.context, garbage, options);
    this.report({ ...summaryOf(done), kept, problems }, [`Freed ${prettyBytes(totalOf(done))}.`], problems);
  }
}
