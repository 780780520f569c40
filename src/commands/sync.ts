import { Flags } from '@oclif/core';
import { forgetSource, isLeftOutOfAll, setAutoSync, syncProfiles, type Follows } from '../api/sync.js';
import { usageFailure } from '../system/failure.js';
import { count, shellWord } from '../system/text.js';
import { CcpCommand, optional, profilesOrCurrent, withSecretsFlag, yesFlag } from '../ui/command.js';
import { inform } from '../ui/output.js';
import { runTasks } from '../ui/progress.js';
import { consentToSync, syncLines, syncProblems } from '../ui/sync-report.js';

const CHANGING = ['theirs', 'ours', 'forget', 'auto'];
const apartFrom = (...flags: string[]): string[] => CHANGING.filter((flag) => !flags.includes(flag));

export default class Sync extends CcpCommand {
  static override summary = 'Bring profiles up to date with what they follow';
  static override description =
    'What only the profile has changed stays. What both have changed is a conflict: it stays too, and the exit status is 1 until it is settled.';
  static override examples = [
    'ccp sync all',
    'ccp sync work --check',
    'ccp sync work --theirs CLAUDE.md',
    'ccp sync work --auto',
  ];
  static override args = {
    profiles: profilesOrCurrent,
    entry: optional('With --theirs or --ours: only these entries'),
  };
  static override strict = false;
  static override flags = {
    'dry-run': Flags.boolean({ summary: 'Only print the plan', exclusive: ['forget', 'auto'] }),
    check: Flags.boolean({
      summary: 'Change nothing, and exit 1 if a profile is behind or in conflict',
      exclusive: CHANGING,
    }),
    theirs: Flags.boolean({ summary: 'Settle conflicts for the source', exclusive: apartFrom('theirs') }),
    ours: Flags.boolean({ summary: 'Settle conflicts for the profile', exclusive: apartFrom('ours') }),
    'with-secrets': withSecretsFlag,
    forget: Flags.string({
      helpValue: 'SOURCE',
      summary: 'Stop following this source',
      exclusive: apartFrom('forget'),
    }),
    auto: Flags.boolean({ summary: 'Sync from profiles before each launch at a terminal', allowNo: true }),
    yes: yesFlag,
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Sync);
    const { context } = this;
    const [profiles, ...entries] = argv as string[];
    const side = flags.theirs ? 'theirs' : flags.ours ? 'ours' : undefined;
    if (!side && entries.length > 0)
      throw usageFailure(
        'An entry can be named only with --theirs or --ours.',
        `For several profiles: ccp sync ${[profiles, ...entries].map((word) => shellWord(word!)).join()}`,
      );
    if (flags.forget !== undefined) return this.reportFollows(await forgetSource(context, profiles, flags.forget));
    if (flags.auto !== undefined) return this.reportFollows(await setAutoSync(context, profiles, flags.auto));

    const dryRun = flags['dry-run'] || flags.check;
    let wasShown = false;
    const synced = await syncProfiles(context, profiles, {
      dryRun,
      settle: side && { side, entries },
      withSecrets: flags['with-secrets'],
      consent: async (planned) => void (wasShown = await consentToSync(planned, flags.yes)),
      runTasks,
    });
    const changes = synced.flatMap((one) => one.changes).length;
    const closing = dryRun
      ? `${count(changes, 'change')} to make.`
      : `Made ${count(changes, 'change')}. To take that back: ccp undo`;
    this.report(synced, [...syncLines(synced, wasShown), ...(changes > 0 ? [closing] : [])], syncProblems(synced));
    if (isLeftOutOfAll(context, profiles)) inform(['all leaves out default, which has sources too: ccp sync default']);
    if (synced.some(({ conflicts }) => conflicts.length > 0) || (flags.check && changes > 0)) process.exitCode = 1;
  }

  private reportFollows(all: Follows[]): void {
    const line = ({ profile, sources, auto }: Follows): string =>
      `${profile} follows ${sources.join(', ') || 'nothing'}${auto ? ', and syncs from profiles at each launch at a terminal' : ''}.`;
    this.report(all, all.map(line));
  }
}
