// A sync's plan or result, by profile and source.
import { problemsOf } from '../api/report.js';
import type { HeldBack } from '../sync/in-step.js';
import type { ShownConflict, Synced, SyncedChange } from '../sync/report.js';
import type { Problem } from '../system/failure.js';
import { canonical } from '../system/json.js';
import { count, groupBy, shellWord, someOf, unique } from '../system/text.js';
import { changeLine, diffLines, valueText } from './changes.js';
import { namesOf, problemsOnce } from './once.js';
import { inform, styled, type Line } from './output.js';
import { confirm } from './question.js';

const WHY: Record<HeldBack['why'], string> = {
  secret: 'holds a secret',
  shared: 'is shared from another profile',
  link: 'lies behind a link in this profile',
  unreadable: "can't be read there",
  'sign-in': 'is part of the sign-in, which only ccp apply changes',
  marketplace: 'needs a marketplace that is missing or another one here',
};

/** So that thousands of files do not hide the rest. Those with code come first. */
const MOST = 20;

function changeRows(changes: SyncedChange[]): Line[] {
  const files = changes.filter(({ kind }) => kind === 'file');
  const [risky, plain] = [files.filter(({ risk }) => risk), files.filter(({ risk }) => !risk)];
  const hidden = new Set([...risky, ...plain].slice(MOST));
  const withCode = Math.max(0, risky.length - MOST);
  return [
    ...changes
      .filter((change) => !hidden.has(change))
      .map((change) => [changeLine(change), ...(change.risk ? ['  ', styled('yellow', `[${change.risk}]`)] : [])]),
    ...(hidden.size > 0
      ? [`and ${count(hidden.size, 'more file')}${withCode > 0 ? `, ${withCode} with code` : ''}`]
      : []),
  ];
}

function conflictRows(profile: string, conflict: ShownConflict): Line[] {
  const { kind, name, source, ours, theirs, lines, note } = conflict;
  const side = (value: unknown): string =>
    value === null ? '(none)' : kind === 'file' ? `(changed${note ? `; ${note}` : ''})` : valueText(value);
  const sides = lines?.length
    ? [
        styled('dim', `- ${profile}, + ${source}`),
        ...diffLines(lines.slice(0, MOST)),
        ...(lines.length > MOST ? [`and ${count(lines.length - MOST, 'more line')}`] : []),
      ]
    : [`${profile}: ${side(ours)}`, `${source}: ${side(theirs)}`];
  const entry = shellWord(name.startsWith('-') ? `${kind}:${name}` : name);
  const commands = [
    `Keep this one: ccp sync ${profile} --ours ${entry}`,
    `Take that one: ccp sync ${profile} --theirs ${entry}`,
  ];
  return [[styled('red', 'conflict'), ` in ${kind} ${name}`], ...indented([...sides, ...commands])];
}

function heldRows(profile: string, heldBack: HeldBack[]): Line[] {
  return [...groupBy(heldBack, ({ why }) => why)].flatMap(([why, held]) => [
    [
      styled('yellow', why === 'secret' ? 'held back' : 'skipped'),
      ` ${someOf(unique(held.map(({ kind, name }) => `${kind} ${name}`)), MOST)}: it ${WHY[why]}`,
    ],
    ...indented(
      why === 'secret'
        ? [
            `Take it all the same: ccp sync ${profile} --with-secrets`,
            `Do without: ccp sync ${profile} --ours ${unique(held.slice(0, MOST).map(({ name }) => shellWord(name))).join(' ')}`,
          ]
        : [],
    ),
  ]);
}

const indented = (lines: Line[]): Line[] => lines.map((line) => ['  ', ...[line].flat()]);

/** What a sync leaves for the user, without what it changes. */
export function leftLines({
  profile,
  conflicts,
  heldBack,
}: Pick<Synced, 'profile' | 'conflicts' | 'heldBack'>): Line[] {
  const more = conflicts.length - MOST;
  return [
    ...conflicts.slice(0, MOST).flatMap((conflict) => conflictRows(profile, conflict)),
    ...(more > 0 ? [`and ${count(more, 'more conflict')}. To settle all, leave out the name.`] : []),
    ...heldRows(profile, heldBack),
  ];
}

interface Block {
  profile: string;
  source?: string;
  rows: Line[];
}

function blocksOf({ profile, changes, conflicts, heldBack }: Synced): Block[] {
  return unique([...changes, ...conflicts, ...heldBack].map(({ source }) => source)).map((source) => {
    const own = <One extends { source?: string }>(list: One[]): One[] => list.filter((one) => one.source === source);
    const left = leftLines({ profile, conflicts: own(conflicts), heldBack: own(heldBack) });
    return { profile, source, rows: [...changeRows(own(changes)), ...left] };
  });
}

function planLines(all: Synced[]): Line[] {
  const alike = groupBy(all.flatMap(blocksOf), ({ source, rows }) => canonical([source, rows]));
  return [
    ...[...alike.values()].flatMap((same) => {
      // Every name is given, since this is what the user agrees to.
      const [names, { source, rows }] = [same.map(({ profile }) => profile).join(', '), same[0]];
      return [[styled('bold', names), source ? `, from ${source}:` : ':'], ...indented(rows)];
    }),
    ...all.flatMap(({ profile, kept }) =>
      kept.length > 0 ? [`${profile} keeps its own ${someOf(kept.map(({ name }) => name))}.`] : [],
    ),
  ];
}

/** Each thing that is the same for several profiles is said once. */
export function syncLines(all: Synced[], wasShown = false): Line[] {
  const isIdle = ({ changes, conflicts, failed, refusal, problems }: Synced): boolean =>
    !refusal && changes.length + conflicts.length + failed.length + problems.length === 0;
  const sentence = (list: Synced[], one: string, several: string): string[] =>
    list.length > 0 ? [`${namesOf(list.map(({ profile }) => profile))} ${list.length > 1 ? several : one}`] : [];
  const idle = all.filter((synced) => isIdle(synced) && !synced.heldBack.some(({ why }) => why === 'secret'));
  return [
    ...(wasShown
      ? sentence(
          all.filter(({ conflicts }) => conflicts.length > 0),
          'is still in conflict.',
          'are still in conflict.',
        )
      : planLines(all)),
    ...sentence(
      idle.filter(({ sources }) => sources.length > 0),
      'is in step.',
      'are in step.',
    ),
    ...sentence(
      idle.filter(({ sources }) => sources.length === 0),
      'has no source.',
      'have no source.',
    ).map((text) => `${text} To add one: ccp apply NAME SOURCE`),
  ];
}

export function syncProblems(all: Synced[]): Problem[] {
  return problemsOnce(all.map((one) => ({ profile: one.profile, errors: [...problemsOf(one), ...one.problems] })));
}

/** Returns whether it has shown the plan. To settle a conflict is an answer already. */
export async function consentToSync(planned: Synced[], yes: boolean | undefined): Promise<boolean> {
  if (yes || planned.every(({ changes }) => changes.every(({ isAskedFor }) => isAskedFor))) return false;
  inform(planLines(planned));
  await confirm('Make these changes?', false);
  return true;
}
