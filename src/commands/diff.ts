import { Flags } from '@oclif/core';
import { type Difference, diffProfiles } from '../api/diff.js';
import { diffLines, valueText } from '../ui/changes.js';
import { CcpCommand, required } from '../ui/command.js';
import { table } from '../ui/layout.js';
import { type Line, type Span, styled } from '../ui/output.js';

const side = (value: unknown): Span => (value === null ? styled('dim', '-') : valueText(value));

function linesOf({ name, lines = [], note }: Difference): Line[] {
  if (note) return ['', [styled('bold', name), `: ${note}`]];
  return lines.length > 0 ? ['', styled('bold', name), ...diffLines(lines)] : [];
}

export default class Diff extends CcpCommand {
  static override summary = 'Show how two profiles or templates differ';
  static override description =
    'Compares settings, plugins, marketplaces, MCP servers and files, and shows their values with secrets masked.';
  static override examples = ['ccp diff default work', 'ccp diff work ./team --exit-code'];
  static override args = { a: required('A profile or a template'), b: required('Another') };
  static override flags = { 'exit-code': Flags.boolean({ summary: 'Exit 1 if they differ' }) };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Diff);
    const result = await diffProfiles(this.context, args.a, args.b);
    const { a, b, differences } = result;
    const rows = differences.map((item) => [styled('dim', item.kind), item.name, side(item.a), side(item.b)]);
    this.report(
      result,
      rows.length > 0
        ? [...table(rows, ['', '', a, b], 'break'), ...differences.flatMap(linesOf)]
        : [`${a} and ${b} do not differ.`],
    );
    if (flags['exit-code'] && rows.length > 0) process.exitCode = 1;
  }
}
