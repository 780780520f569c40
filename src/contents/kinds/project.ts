// What `.claude.json` holds for one folder: trust and local servers, among other things.
import { editState } from '../../claude/edit.js';
import { STATE } from '../../claude/layout.js';
import { describeEntry, joinEntries } from '../../claude/projects.js';
import { projectEntries } from '../../claude/state.js';
import { asObject, mergeEdits, pick, sameJson } from '../../system/json.js';
import { entriesOf, sideOf, type Change } from '../entry.js';
import { cannotUndo, type Kind } from '../kind.js';

export const projectKind: Kind<unknown> = {
  read: (_context, profile) => entriesOf('project', Object.entries(projectEntries(profile))),
  same: sameJson,
  merge: mergeEdits,
  show: ({ value }) => describeEntry(asObject(value)),
  touches: () => [[STATE, true]],
  isWrittenAtOnce: true,
  write({ profile, counterpart, from }, changes) {
    const going = changes.flatMap(({ name, after }) => (after === undefined ? [name] : []));
    const theirs = counterpart && !from ? projectEntries(counterpart) : undefined;
    const isThere = ({ name, before }: Change): boolean => sameJson(theirs![name], joinEntries(theirs![name], before));
    if (theirs && !changes.every((change) => change.after !== undefined || isThere(change)))
      throw cannotUndo(`${counterpart!.name} does not have it.`);
    const coming = Object.fromEntries(sideOf(changes, 'after').map(({ name, value }) => [name, value]));
    return editState(profile, ['projects'], ({ projects }) => ({
      projects: { ...pick(asObject(projects), (name) => !going.includes(name)), ...coming },
    }));
  },
};
