import type { Created } from '../api/create.js';
import type { Context } from '../system/context.js';
import { withTilde } from '../system/paths.js';
import { count, someOf, unique } from '../system/text.js';
import { facts } from './layout.js';
import { type Line, styled } from './output.js';
import { sharesText } from './show-report.js';

function skippedText(skipped: { entry: string; why: string }[]): string {
  return unique(skipped.map(({ why }) => why))
    .map((why) => {
      const entries = skipped.filter((item) => item.why === why).map(({ entry }) => entry);
      return `${count(entries.length, why, why.replace(/link|socket|pipe|name/g, '$&s'))} (${someOf(entries, 2)})`;
    })
    .join('; ');
}

export function createReport(
  context: Context,
  { name, dir, account, shares, sources, clone, applied }: Created,
): Line[] {
  const fromEnvironment = account === 'environment';
  const next = account && !fromEnvironment ? `ccp exec ${name}` : `ccp login ${name}, then ccp exec ${name}`;
  return [
    ['Created ', styled('bold', name), ` in ${withTilde(dir, context.home)}`],
    ...facts([
      [
        'Copied',
        clone &&
          `${count(clone.files, 'file')}, ${count(clone.plugins, 'plugin')} and ${count(clone.servers, 'MCP server')} from ${withTilde(clone.source, context.home)}`,
      ],
      ['Left behind', clone?.left.join(', ')],
      ['Skipped', clone && skippedText(clone.skipped)],
      ['Secrets copied', clone && someOf(clone.secrets, 8)],
      ['Need a secret or sign-in', clone && someOf(clone.needSignIn, 8)],
      ['Points at source', clone && someOf(clone.pointAtSource, 8)],
      ['Applied', applied && count(applied.done.length, 'change')],
      ...(applied?.notes ?? []).map((note): [string, string] => ['Note', note]),
      ['Shares', sharesText(shares)],
      ['Follows', sources.length > 0 ? `${sources.join(', ')}, when you run ccp sync ${name}` : undefined],
      ['Signs in', fromEnvironment ? 'from the environment until you log in, as default has no login' : undefined],
      ['Next', next],
    ]),
  ];
}
