import { lockTemplate } from '../api/lock.js';
import { withTilde } from '../system/paths.js';
import type { LockedPlugin } from '../template/lock.js';
import { CcpCommand, optional } from '../ui/command.js';
import { table } from '../ui/layout.js';
import { inform, styled, type Span } from '../ui/output.js';

export default class LockCommand extends CcpCommand {
  static override summary = "Pin a template's plugins to their newest commits";
  static override description =
    'Writes ccp.lock.json beside ccp.json. From then on, everyone who uses the template gets exactly those commits. Run it again to move on.';
  static override examples = ['ccp lock ./team'];
  static override args = { dir: optional("The template's folder; this one, or .ccp in it, if left out") };

  async run(): Promise<void> {
    const { args } = await this.parse(LockCommand);
    const locked = await lockTemplate(this.context, args.dir);
    const { file, changed, marketplaces, plugins, unpinned } = locked;
    const row = (kind: string, name: string, { commit = '', version = '' }: LockedPlugin): Span[] => [
      styled('dim', kind),
      name,
      version,
      commit.slice(0, 12),
    ];
    this.report(locked, [
      `${withTilde(file, this.context.home)} ${changed ? 'was written' : 'is up to date'}.`,
      ...table([
        ...Object.entries(marketplaces).map(([name, pin]) => row('marketplace', name, pin)),
        ...Object.entries(plugins).map(([id, pin]) => row('plugin', id, pin)),
      ]),
      ...(unpinned.length > 0 ? [`Not from git, so it can't be pinned: ${unpinned.join(', ')}`] : []),
    ]);
    inform(
      Object.entries(plugins).flatMap(([id, { version, asked }]) =>
        asked ? [`${id} is locked at ${version}, its newest, although ccp.json says ${asked}.`] : [],
      ),
    );
  }
}
