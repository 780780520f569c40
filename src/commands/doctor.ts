import { Flags } from '@oclif/core';
import { doctor } from '../api/doctor.js';
import type { Diagnosed } from '../doctor/finding.js';
import { withTilde } from '../system/paths.js';
import { groupBy } from '../system/text.js';
import { CcpCommand, optional } from '../ui/command.js';
import { table } from '../ui/layout.js';
import { namesOf, saidOnce } from '../ui/once.js';
import { styled, type Span } from '../ui/output.js';
import { standingText } from '../ui/show-report.js';

function once(findings: Diagnosed[]): (Diagnosed & { subject: string; hint?: string })[] {
  return saidOnce(findings.map((finding) => ({ ...finding, text: finding.message, hint: finding.fix }))).map((one) => ({
    ...one,
    subject: one.profiles.length > 0 ? `${namesOf(one.profiles)}: ${one.text}` : one.text,
  }));
}

function findingRows(findings: Diagnosed[]): Span[][] {
  return once(findings).flatMap(({ level, subject, hint = '' }) => [
    [styled(level === 'fault' ? 'red' : 'yellow', level), subject],
    ...hint.split('\n').map((line) => ['', styled('cyan', line)]),
  ]);
}

export default class Doctor extends CcpCommand {
  static override summary = 'Find faults, and say how to mend them';
  static override description = 'Exits 1 if there is a fault, and 0 if there are only warnings.';
  static override examples = ['ccp doctor', 'ccp doctor work --fix'];
  static override args = { profiles: optional('Names joined by commas, or all; default and all others if left out') };
  static override flags = { fix: Flags.boolean({ summary: 'Mend what is safe to mend, which ccp undo takes back' }) };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Doctor);
    const { context } = this;
    const result = await doctor(context, args.profiles, flags);
    const { fixed, findings, backups, following, adoptable } = result;
    if (findings.some(({ level }) => level === 'fault')) process.exitCode = 1;
    this.report(result, [
      ...table([
        ...once(fixed).map(({ subject }) => [styled('green', 'mended'), styled('dim', `(was) ${subject}`)]),
        ...findingRows(findings),
      ]),
      ...[...groupBy(following, standingText)].map(
        ([text, same]) => `${namesOf(same.map(({ profile }) => profile))}: follows ${text}`,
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
