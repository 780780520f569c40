import path from 'node:path';
import { type Failure, failure } from '../system/failure.js';
import { stat } from '../system/files.js';
import { didYouMean } from '../system/suggest.js';
import { shellWord } from '../system/text.js';
import { MANIFEST, TEAM_FOLDER } from './built-in-templates.js';
import { DEFAULT, isName, sameName } from './name.js';
import { liveNames, liveRecords, type Reference, removedRecords } from './store.js';

export const GLOBAL_CHOICE = 'The global choice';

/** The error for a profile that is not there, with what became of it. */
export function missingProfile(store: string, { name, dir }: Reference, namedBy?: string): Failure {
  const opening = namedBy ? `${namedBy} names "${name}", but` : '';
  const say = (code: string, sentence: string, hint: string): Failure =>
    failure(code, opening ? `${opening} ${sentence}` : sentence.replace(/^th/, 'Th'), hint);

  const removed = removedRecords(store).find((record) => (dir ? record.dir === dir : sameName(record.name, name)));
  if (removed) {
    const choose = namedBy ? `\nOr choose another: ccp use NAME${namedBy === GLOBAL_CHOICE ? ' --global' : ''}` : '';
    const sentence = `the profile ${removed.name} was removed on ${removed.trashed.at.slice(0, 10)}.`;
    return say('removed_profile', sentence, `Bring it back with: ccp restore ${removed.name}${choose}`);
  }
  if (dir)
    return say(
      'removed_profile',
      `that profile was deleted.`,
      'Choose another with ccp use, or name one: ccp exec NAME',
    );

  const renamed = liveRecords(store).records.find(({ formerNames }) =>
    formerNames?.some((former) => sameName(former, name)),
  );
  if (renamed) {
    const hint = namedBy?.endsWith('.ccprofile')
      ? `In that folder, run: ccp use ${renamed.name}`
      : `Use ${renamed.name}.`;
    return say('renamed_profile', `the profile ${name} was renamed to ${renamed.name}.`, hint);
  }
  const guess = didYouMean(name, [...liveNames(store), DEFAULT]);
  const template = namedBy?.endsWith('.ccprofile') && path.join(path.dirname(namedBy), TEAM_FOLDER);
  const offer =
    template &&
    isName(name) &&
    stat(path.join(template, MANIFEST)) &&
    `This project has a template for it. To see it, and be asked: ccp apply ${name} ${shellWord(template)} --create`;
  const hint =
    offer || `See the profiles with: ccp list${isName(name) && !guess ? `\nOr make it with: ccp create ${name}` : ''}`;
  return say('unknown_profile', `there is no profile ${namedBy ? 'of that name' : `named "${name}"`}.${guess}`, hint);
}
