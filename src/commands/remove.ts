import { Flags } from '@oclif/core';
import { type Removed, removeProfiles } from '../api/remove.js';
import { CcpCommand, several, yesFlag } from '../ui/command.js';
import { say } from '../ui/output.js';
import { confirm } from '../ui/question.js';

function describe({ name, dir, adopted, purged }: Removed): string {
  if (adopted) return `Forgot ${name}. ${dir} stays.`;
  return purged ? `Deleted ${name}.` : `Moved ${name} to the trash. To undo: ccp restore ${name}`;
}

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
    const ask = (names: string[]): Promise<void> =>
      confirm(`Delete ${names.join(', ')} for good, with all conversations?`, flags.yes);
    const purged = flags.purge && (await (await import('../api/purge.js')).purgeProfiles(this.context, args.name, ask));
    const removed = purged ? purged.deleted : await removeProfiles(this.context, args.name);
    this.report(purged || removed, removed.map(describe), purged ? purged.problems : []);
    if (removed.some(({ wasGlobal }) => wasGlobal))
      say({ text: 'that was the global choice. Choose another: ccp use NAME --global' });
  }
}
