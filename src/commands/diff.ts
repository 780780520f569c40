import { diffProfiles } from '../inspect/diff.js';
import { requireProfile } from '../profile/profile.js';
import { CcpCommand, required } from '../ui/command.js';
import { table } from '../ui/layout.js';
import { type Span, styled } from '../ui/output.js';

const side = (text: string | null): Span => text ?? styled('dim', '-');

export default class Diff extends CcpCommand {
  static override summary = 'Show how two profiles differ';
  static override description =
    'Compares settings, plugins, marketplaces, MCP servers and files. A secret shows only as "differs".';
  static override examples = ['ccp diff default work'];
  static override args = { a: required('One profile'), b: required('The other') };

  async run(): Promise<void> {
    const { args } = await this.parse(Diff);
    const [a, b] = [requireProfile(this.context, args.a), requireProfile(this.context, args.b)];
    const differences = diffProfiles(this.context, a, b);
    const rows = differences.map((item) => [styled('dim', item.kind), item.name, side(item.a), side(item.b)]);
    this.report(
      { a: a.name, b: b.name, differences },
      rows.length > 0 ? table(rows, ['', '', a.name, b.name]) : [`${a.name} and ${b.name} do not differ.`],
    );
  }
}
