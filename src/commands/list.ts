import { Flags } from '@oclif/core';
import { listProfiles, listTrash } from '../api/list.js';
import { accountText } from '../inspect/accounts.js';
import type { ProfileSummary } from '../inspect/summary.js';
import { timeAgo } from '../system/time.js';
import { CcpCommand } from '../ui/command.js';
import { problemLines } from '../ui/errors.js';
import { table } from '../ui/layout.js';
import { inform, styled, type Span } from '../ui/output.js';

function accountCell(summary: ProfileSummary): Span {
  const [account, { shares, problem }] = [accountText(summary), summary];
  const owner = shares.login ? ` (${shares.login}'s login)` : '';
  return problem ? styled('red', 'damaged') : account ? account + owner : styled('dim', `signed out${owner}`);
}

function usageCell({ usage }: ProfileSummary): Span {
  const used = Object.entries({ '5h': usage?.fiveHour?.usedPercentage, '7d': usage?.sevenDay?.usedPercentage });
  const text = used.flatMap(([span, share]) => (share === undefined ? [] : `${Math.round(share)}%/${span}`)).join(' ');
  return used.some(([, share = 0]) => share >= 90) ? styled('yellow', text) : text;
}

/** A column that is empty in every row is left out. */
const COLUMNS: Record<string, (summary: ProfileSummary) => Span> = {
  '  NAME': ({ name, current }) => (current ? styled('green', `* ${name}`) : `  ${name}`),
  ACCOUNT: accountCell,
  USED: usageCell,
  PLUGINS: ({ plugins }) => String(plugins),
  MCP: ({ servers }) => String(servers),
  'LAST USE': ({ running, lastUse }) =>
    running > 0 ? styled('green', 'running') : lastUse ? timeAgo(lastUse) : styled('dim', 'never'),
  FOLLOWS: ({ sources }) => sources.join(', '),
};

export default class List extends CcpCommand {
  static override summary = 'List the profiles and their accounts';
  static override hiddenAliases = ['ls'];
  static override examples = ['ccp list', 'ccp list --trash', 'ccp list --json'];
  static override flags = { trash: Flags.boolean({ summary: 'List the removed profiles instead' }) };

  async run(): Promise<void> {
    const { flags } = await this.parse(List);
    if (flags.trash) return this.reportTrash();
    const { profiles, problems } = listProfiles(this.context);
    const columns = Object.entries(COLUMNS).filter(([, cell]) => profiles.some((profile) => cell(profile) !== ''));
    const rows = profiles.map((profile) => columns.map(([, cell]) => cell(profile)));
    this.report(
      profiles,
      table(
        rows,
        columns.map(([title]) => title),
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
