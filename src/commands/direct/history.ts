import { history as listHistory, type Conversation } from '../../api/history.js';
import { createContext } from '../../system/context.js';
import { usageFailure } from '../../system/failure.js';
import { withTilde } from '../../system/paths.js';
import { isTerminal } from '../../system/terminal.js';
import { unique } from '../../system/text.js';
import { timeAgo } from '../../system/time.js';
import { directCommand, JSON_FLAG } from '../../ui/direct-command.js';
import { oneLineEach } from '../../ui/layout.js';
import { inform, print, printJson, styled, type Line, type Span } from '../../ui/output.js';

const A_SCREENFUL = 20;

function lines(conversations: Conversation[], home: string): Line[] {
  const folders = new Map(unique(conversations.map(({ cwd }) => cwd)).map((cwd) => [cwd, cwd && withTilde(cwd, home)]));
  const rows = conversations.map(({ id, profile, cwd, updatedAt, title, running }): Span[] => [
    styled('yellow', id.slice(0, 8)),
    profile,
    running ? styled('green', 'running') : timeAgo(updatedAt),
    folders.get(cwd) ?? styled('dim', 'unknown'),
    title ?? '',
  ]);
  const [heading, ...rest] = oneLineEach(rows, ['ID', 'PROFILE', 'LAST USE', 'FOLDER', 'TITLE']);
  if (!conversations[0]?.match) return [heading!, ...rest];
  const matchOf = ({ match }: Conversation): Line[] => oneLineEach([['', styled('cyan', match!)]]);
  return [heading!, ...rest.flatMap((line, at) => [line, ...matchOf(conversations[at]!)])];
}

export const history = directCommand({
  summary: 'List or search the conversations of all profiles',
  description: 'To carry one on: ccp resume --id ID',
  examples: ['ccp history', 'ccp history --here', 'ccp history work,acme --grep "rate limit"'],
  argument: { name: 'profiles', description: 'Names joined by commas, or all; if left out, default and all others' },
  flags: {
    here: { summary: 'Only those of this folder and the folders below it' },
    grep: { value: 'TEXT', summary: 'Only those in which this was said, in any letter case' },
    running: { summary: 'Only those that are open now' },
    limit: { value: 'N', summary: `At most this many; at a terminal, ${A_SCREENFUL} if left out` },
    ...JSON_FLAG,
  },
  run({ argument: profiles, flags: { json, limit: typed, ...filters } }) {
    if (typed !== undefined && !/^\d+$/.test(typed)) throw usageFailure(`--limit takes a number, not "${typed}".`);
    const context = createContext();
    const isCapped = typed === undefined && !json && isTerminal(1);
    const limit = isCapped ? A_SCREENFUL + 1 : typed === undefined ? undefined : Number(typed);
    const found = listHistory(context, { profiles, limit, ...filters });
    if (json) return printJson(found);
    if (found.length === 0) return inform(['No conversation was found.']);
    print(lines(isCapped ? found.slice(0, A_SCREENFUL) : found, context.home));
    if (isCapped && found.length > A_SCREENFUL) inform([styled('dim', 'There are older ones. For more: --limit 100')]);
  },
});
