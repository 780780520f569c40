import { Flags } from '@oclif/core';
import type { Purged } from '../api/purge.js';
import { removeProfiles, type Removed } from '../api/remove.js';
import { withTilde } from '../system/paths.js';
import { count } from '../system/text.js';
import { CcpCommand, several, yesFlag } from '../ui/command.js';
import { say, styled, type Line } from '../ui/output.js';
import { confirm } from '../ui/question.js';

function describe({ name, dir, adopted }: Removed): string {
  return adopted ? `Forgot ${name}. ${dir} stays.` : `Moved ${name} to the trash. To undo: ccp restore ${name}`;
}

function describeDeleted(deleted: Purged['deleted'][number]): string {
  const { name, adopted, conversations, memoryFiles, backups, signIn } = deleted;
  const parts = [
    signIn && 'its sign-in',
    conversations > 0 && count(conversations, 'conversation'),
    memoryFiles > 0 && count(memoryFiles, 'memory file'),
    backups > 0 && count(backups, 'backup'),
  ].filter(Boolean);
  return adopted ? describe(deleted) : `Deleted ${name}${parts.length > 0 ? `, with ${parts.join(', ')}` : ''}.`;
}

function purgeLines({ deleted, remaining }: Purged, home: string): Line[] {
  return [
    ...deleted.map(describeDeleted),
    ...(remaining.length > 0 ? ['', 'Still on this machine:'] : []),
    ...remaining.flatMap(({ what, path, command }) => [
      `  ${what}: ${path.startsWith(home) ? withTilde(path, home) : path}`,
      styled('dim', `    ${command}`),
    ]),
  ];
}

export default class Remove extends CcpCommand {
  static override summary = 'Move profiles to the trash (alias: rm)';
  static override hiddenAliases = ['rm'];
  static override examples = ['ccp remove old-client', 'ccp remove old-client --purge'];
  static override args = { name: several('The profiles, or all') };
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
    if (purged) this.report(purged, purgeLines(purged, this.context.home), purged.problems);
    else this.report(removed, removed.map(describe));
    if (removed.some(({ wasGlobal }) => wasGlobal))
      say({ text: 'that was the global choice. Choose another: ccp use NAME --global' });
  }
}
