// The prompts typed in one folder. They move as history does, and the journal holds only their digests.
import { hash } from 'node:crypto';
import path from 'node:path';
import { PROMPTS, readPrompts, type Prompt } from '../../claude/projects.js';
import { samePlace } from '../../system/paths.js';
import { count, groupBy, unique } from '../../system/text.js';
import { writeFile } from '../../system/write.js';
import { entriesOf } from '../entry.js';
import { cannotUndo, type Kind } from '../kind.js';
import { requireCounterpart } from './history.js';

const digestOf = ({ line }: Prompt): string => hash('sha256', line).slice(0, 16);

function without(list: string[] = [], others: string[] = []): string[] {
  const gone = new Set(others);
  return list.filter((digest) => !gone.has(digest));
}

export const joinPrompts = (a: string[] = [], b: string[] = []): string[] => unique([...a, ...b]).sort();

export const promptsKind: Kind<string[]> = {
  read(_context, { dir }) {
    const byFolder = groupBy(readPrompts(dir), ({ project }) => project ?? '');
    return entriesOf(
      'prompts',
      [...byFolder].map(([folder, prompts]) => [folder, joinPrompts(prompts.map(digestOf))]),
    );
  },
  same: (a, b) => a.join() === b.join(),
  merge(base, ours, theirs) {
    const value = joinPrompts(without(ours, without(base, theirs)), without(theirs, base));
    return { value: value.length > 0 ? value : undefined };
  },
  show: ({ value }) => count(value.length, 'prompt'),
  touches: () => [[PROMPTS, false]],
  isWrittenAtOnce: true,
  write(writing, changes) {
    const [{ dir }, other] = [writing.profile, requireCounterpart(writing)];
    const file = path.join(dir, PROMPTS);
    const coming = changes.flatMap(({ before, after }) => without(after, before));
    const going = new Set(changes.flatMap(({ before, after }) => without(before, after)));
    const theirs = new Map(readPrompts(other.dir).map((prompt) => [digestOf(prompt), prompt]));
    if (samePlace(file, path.join(other.dir, PROMPTS)) || [...going].some((digest) => !theirs.has(digest)))
      throw cannotUndo(`${other.name} does not have them.`);
    const prompts = [
      ...readPrompts(dir).filter((prompt) => !going.has(digestOf(prompt))),
      ...coming.flatMap((digest) => theirs.get(digest) ?? []),
    ];
    if (coming.length > 0) prompts.sort((a, b) => a.time - b.time);
    writeFile(file, Buffer.from(prompts.map(({ line }) => line).join(''), 'latin1'));
  },
};
