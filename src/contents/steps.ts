// The order in which changes are made, and the steps that they fall into.
import { isOnlyDependency, type PluginState } from '../claude/plugin-state.js';
import { count, groupBy } from '../system/text.js';
import { isFile, type Change, type KindName } from './entry.js';
import { KINDS } from './kinds/index.js';
import type { LinkValue } from './kinds/link.js';
import { describeChange, showChange } from './shown.js';

export interface Step {
  title: string;
  /** Each is one write, after which its entries are old or new. */
  writes: [Change, ...Change[]][];
}

/** What others rest on comes first and goes last. */
function rankOf({ kind, after }: Change): number {
  const order = Object.keys(KINDS).indexOf(kind);
  // A link ends before anything is written in its place, and begins once nothing more is.
  if (kind === 'link') return (after as LinkValue | undefined)?.target ? Infinity : -Infinity;
  // What a sync saw is noted once it is known what has failed.
  if (kind === 'sync') return order;
  // History keeps its order both ways, as prompts and projects are how a move that was cut short finds the rest.
  const isLast = kind === 'setting' || order > Object.keys(KINDS).indexOf('sync');
  return after === undefined && !isLast ? -order : order;
}

export function inOrder(changes: Change[]): Change[] {
  const isDependency = ({ kind, before, after }: Change): number =>
    Number(kind === 'plugin' && !after && isOnlyDependency(before as PluginState));
  return changes.toSorted((a, b) => rankOf(a) - rankOf(b) || isDependency(a) - isDependency(b));
}

const NOUNS: Partial<Record<KindName, string>> = { history: 'history file', prompts: 'prompt list' };

export function stepsOf(changes: Change[]): Step[] {
  const groups = groupBy(inOrder(changes), (change) =>
    isFile(change) || KINDS[change.kind].isWrittenAtOnce ? rankOf(change) : change,
  );
  return [...groups.values()].map((group) => {
    const { kind, after } = group[0];
    const several = `${isFile(group[0]) && !after ? 'remove' : 'change'} ${count(group.length, NOUNS[kind] ?? kind)}`;
    return {
      title: group.length > 1 ? several : describeChange(showChange(group[0])),
      writes: KINDS[kind].isWrittenAtOnce ? [group] : group.map((change) => [change]),
    };
  });
}
