import type { Shown } from '../api/show.js';
import type { Loaded, LoadedServer } from '../claude/loaded.js';
import { accountText } from '../inspect/accounts.js';
import type { Standing } from '../sync/report.js';
import { withTilde } from '../system/paths.js';
import { isTerminal } from '../system/terminal.js';
import { count, someOf, unique } from '../system/text.js';
import { table } from './layout.js';
import { type Line, type Span, styled } from './output.js';

const BAR = 16;

/** One row for each place that things come from. */
function section<T extends Loaded>(
  label: string,
  items: T[],
  describe: (item: T) => string = ({ name }) => name,
): Span[][] {
  return unique(items.map(({ from }) => from)).map((from, index) => {
    const names = unique(items.filter((item) => item.from === from).map(describe));
    return [
      styled('bold', index === 0 ? label : ''),
      styled('dim', from),
      someOf(names, isTerminal(1) ? 10 : Infinity),
    ];
  });
}

function connections(servers: LoadedServer[]): Line[] {
  const most = Math.max(1, ...servers.map(({ tokens = 0 }) => tokens));
  const rows = servers.map(({ name, from, status = '', tools = 0, tokens = 0 }) => [
    name,
    styled('dim', from),
    styled(status === 'connected' ? 'green' : 'red', status),
    String(tools),
    tokens.toLocaleString('en-US'),
    styled('cyan', isTerminal(1) ? '█'.repeat(Math.ceil((BAR * tokens) / most)) : ''),
  ]);
  return rows.length > 0 ? ['', ...table(rows, ['SERVER', 'FROM', 'STATUS', 'TOOLS', 'TOKENS', ''])] : [];
}

export function sharesText(shares: Record<string, string>): string {
  return Object.entries(shares)
    .map(([part, owner]) => `${part} from ${owner}`)
    .join(', ');
}

export function standingText({ sources, behind, conflicts, unread }: Standing): string {
  const states = [
    behind && 'behind',
    conflicts > 0 && count(conflicts, 'conflict'),
    unread.length > 0 && 'not all can be read',
  ].filter(Boolean);
  return sources.length > 0 ? `${sources.join(', ')} (${states.join(', ') || 'in step'})` : '';
}

export function showReport(shown: Shown, home: string, connected: boolean): Line[] {
  const { plugins, servers, agents, commands, skills, hooks, instructions } = shown;
  const fact = (label: string, text: string): Span[][] =>
    text ? [[styled('bold', label.padEnd('Instructions'.length)), text]] : [];
  const parts = [
    ...section('Plugins', plugins, ({ name, version }) => (version ? `${name} ${version}` : name)),
    ...section('Servers', connected ? [] : servers, ({ name, status }) => (status ? `${name} (${status})` : name)),
    ...section('Agents', agents),
    ...section('Commands', commands),
    ...section('Skills', skills),
    ...section('Hooks', hooks, ({ name, plugin }) => (plugin ? `${name} (${plugin})` : name)),
    ...section('Instructions', instructions, ({ name }) =>
      withTilde(name, home).replace(`${withTilde(shown.dir, home)}/`, ''),
    ),
  ];
  return [
    ...table([
      ...fact('Profile', `${shown.name}, in ${withTilde(shown.dir, home)}`),
      ...fact('Account', accountText(shown) ?? 'signed out'),
      ...fact('Shares', sharesText(shown.shares)),
      ...fact('Follows', standingText(shown)),
      ...fact('Settings', shown.settingSources.join(', ') || 'none'),
      ...fact('Added by', shown.addedBy.join(', ')),
      ...fact(
        'Context',
        `about ${count(shown.contextTokens, 'token')} at the start${connected || servers.length === 0 ? '' : ', without servers (see --connect)'}`,
      ),
      ...shown.ignored.flatMap((fault) => fact('Ignored', fault)),
    ]),
    '',
    ...(parts.length > 0 ? table(parts) : ['It loads nothing beyond what Claude comes with.']),
    ...(connected ? connections(servers) : []),
  ];
}
