import { Flags } from '@oclif/core';
import { doctor } from '../api/doctor.js';
import type { Finding } from '../doctor/finding.js';
import { withTilde } from '../system/paths.js';
import { groupBy, someOf } from '../system/text.js';
import { CcpCommand, optional } from '../ui/command.js';
import { table } from '../ui/layout.js';
import { type Span, styled } from '../ui/output.js';
import { standingText } from '../ui/show-report.js';

const subject = ({ profile, message }: Finding): string => (profile ? `${profile}: ${message}` : message);

function rowsOf(finding: Finding): Span[][] {
  const level = styled(finding.level === 'fault' ? 'red' : 'yellow', finding.level);
  return [[level, subject(finding)], ...finding.fix.split('\n').map((line) => ['', styled('cyan', line)])];
}

export default class Doctor extends CcpCommand {
  static override summary = 'Find faults, and say how to mend them';
  static override description = 'Exits 1 if there is a fault, and 0 if there are only warnings.';
  static override examples = ['ccp doctor', 'ccp doctor work --fix'];
  static override args = { name: optional('The profile; all of them if left out') };
  static override flags = { fix: Flags.boolean({ summary: 'Mend what is safe to mend, which ccp undo takes back' }) };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Doctor);
    const { context } = this;
    const result = await doctor(context, args.name, flags);
    const { fixed, findings, backups, following, adoptable } = result;
    if (findings.some(({ level }) => level === 'fault')) process.exitCode = 1;
    this.report(result, [
      ...table([
        ...fixed.map((finding) => [styled('green', 'mended'), styled('dim', `(was) ${subject(finding)}`)]),
        ...findings.flatMap(rowsOf),
      ]),
      ...[...groupBy(following, standingText)].map(
        ([text, same]) =>
          `${someOf(
            same.map(({ profile }) => profile),
            10,
          )}: follows ${text}`,
      ),
      ...backups.map((backup) => `Backup: ${withTilde(backup, context.home)}`),
      ...(findings.length === 0 ? ['All is well.'] : []),
      ...adoptable.map(
        (one) =>
          `To manage a directory that you made by hand: ccp adopt ${one.name} ${withTilde(one.dir, context.home)}`,
      ),
    ]);
  }
}
