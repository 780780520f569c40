import { Flags } from '@oclif/core';
import { listProfiles, listTrash } from '../api/list.js';
import { accountText } from '../inspect/accounts.js';
import type { ProfileSummary } from '../inspect/summary.js';
import { timeAgo } from '../system/time.js';
import { CcpCommand } from '../ui/command.js';
import { problemLines } from '../ui/errors.js';
import { table } from '../ui/layout.js';
import { inform, type Span, styled } from '../ui/output.js';

function row(summary: ProfileSummary): Span[] {
  const { name, current, shares, plugins, servers, lastUse, running, problem } = summary;
  const account = accountText(summary);
  const owner = shares.login ? ` (${shares.login}'s login)` : '';
  return [
    current ? styled('green', `* ${name}`) : `  ${name}`,
    problem ? styled('red', 'damaged') : account ? account + owner : styled('dim', `signed out${owner}`),
    String(plugins),
    String(servers),
    running > 0 ? styled('green', 'running') : lastUse ? timeAgo(lastUse) : styled('dim', 'never'),
    summary.sources.join(', '),
  ];
}

export default class List extends CcpCommand {
  static override summary = 'List the profiles, with the current one marked';
  static override hiddenAliases = ['ls'];
  static override examples = ['ccp list', 'ccp list --trash', 'ccp list --json'];
  static override flags = { trash: Flags.boolean({ summary: 'List the removed profiles instead' }) };

  async run(): Promise<void> {
    const { flags } = await this.parse(List);
    if (flags.trash) return this.reportTrash();
    const { profiles, problems } = listProfiles(this.context);
    const heading = ['  NAME', 'ACCOUNT', 'PLUGINS', 'MCP', 'LAST USE'];
    if (profiles.some(({ sources }) => sources.length > 0)) heading.push('FOLLOWS');
    this.report(
      profiles,
      table(
        profiles.map((profile) => row(profile).slice(0, heading.length)),
        heading,
      ),
    );
    const damaged = profiles.flatMap(({ problem }) => (problem ? [{ code: 'damaged', message: problem }] : []));
    inform([...problems, ...damaged].flatMap((problem) => problemLines(problem)));
  }

  private reportTrash(): void {
    const { trash, problems } = listTrash(this.context);
    const rows = trash.map(({ name, state, since }) => [name, state, timeAgo(since)]);
    this.report(trash, rows.length > 0 ? table(rows, ['NAME', 'STATE', 'SINCE']) : ['The trash is empty.']);
    inform(problems.flatMap((problem) => problemLines(problem)));
  }
}
