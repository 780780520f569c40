import { Flags } from '@oclif/core';
import { recordsToRemove, remove } from '../lifecycle/trash.js';
import type { ProfileRecord } from '../profile/record.js';
import { readConfig } from '../profile/store.js';
import { CcpCommand, several, yesFlag } from '../ui/command.js';
import { say } from '../ui/output.js';
import { confirm } from '../ui/question.js';

const forgotten = ({ name, dir }: ProfileRecord): string => `Forgot ${name}. ${dir} stays as it is.`;
const summaries = (records: ProfileRecord[], purged: boolean): object[] =>
  records.map(({ name, dir }) => ({ name, dir, purged }));

export default class Remove extends CcpCommand {
  static override summary = 'Move profiles to the trash (alias: rm)';
  static override hiddenAliases = ['rm'];
  static override examples = ['ccp remove old-client', 'ccp remove old-client --purge'];
  static override args = { name: several('The profile') };
  static override flags = {
    purge: Flags.boolean({ summary: 'Delete it for good, even from the trash' }),
    yes: yesFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Remove);
    const records = await (flags.purge ? this.purge(args.name, flags.yes) : this.trash(args.name));
    const { global } = readConfig(this.context.store);
    if (records.some(({ dir }) => dir === global?.dir))
      say({ text: 'that was the global choice. Choose another: ccp use NAME --global' });
  }

  private async trash(names: string[]): Promise<ProfileRecord[]> {
    const records = await remove(this.context, () => recordsToRemove(this.context, names));
    const lines = records.map((record) =>
      record.adopted ? forgotten(record) : `Moved ${record.name} to the trash. To undo: ccp restore ${record.name}`,
    );
    this.report(summaries(records, false), lines);
    return records;
  }

  private async purge(names: string[], yes: boolean): Promise<ProfileRecord[]> {
    const { purge } = await import('../lifecycle/purge.js');
    const ask = (doomed: string[]): Promise<void> =>
      confirm(`Delete ${doomed.join(', ')} for good, with all conversations?`, yes);
    const { deleted, problems } = await purge(this.context, names, ask);
    this.report(
      { deleted: summaries(deleted, true), problems },
      deleted.map((record) => (record.adopted ? forgotten(record) : `Deleted ${record.name}.`)),
      problems,
    );
    return deleted;
  }
}
