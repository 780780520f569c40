// Other tools link one directory's settings, state and plugins into another's. A write must not go through such a link.
import path from 'node:path';
import { type ConfigDir, configDirAt, SETTINGS, STATE, stateFile } from '../claude/layout.js';
import { defaultProfile, type Profile, profileAt } from '../profile/profile.js';
import { readConfig, storePath } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { linkStat, listNames } from '../system/files.js';
import { isWithin, realPath } from '../system/paths.js';
import { groupBy, shellWord } from '../system/text.js';
import type { Change } from './entry.js';
import { KINDS } from './kinds/index.js';
import { entryPrefixes } from './tree.js';

const fileIn = (config: ConfigDir, entry: string): string =>
  entry === STATE ? stateFile(config) : path.join(config.dir, entry);

function linkOnTheWay(config: ConfigDir, entry: string): string | undefined {
  return entryPrefixes(entry)
    .map((prefix) => fileIn(config, prefix))
    .find((file) => linkStat(file)?.isSymbolicLink());
}

/** Without opening any record, of which there may be hundreds. */
function allDirectories(context: Context): ConfigDir[] {
  const { store } = context;
  const own = listNames(storePath(store, 'dirs')).map((id) => storePath(store, 'dirs', id));
  return [defaultProfile(context), ...[...own, ...Object.keys(readConfig(store).adopted ?? {})].map(configDirAt)];
}

function makeCopyHint(link: string): string {
  const [from, staged] = [shellWord(link), shellWord(`${link}.new`)];
  return `First make it a copy: cp -RL ${from} ${staged} && rm ${from} && mv ${staged} ${from}`;
}

/** Gives the check for one command, which named these profiles. */
export function linkGuard(context: Context, named: Profile[]): (profile: Profile, changes: Change[]) => void {
  const isNamed = new Set(named.map(({ dir }) => dir));
  const configs = allDirectories(context).filter(({ dir }) => !isNamed.has(dir));
  const unnamed = (config: ConfigDir): Profile | undefined => {
    const other = 'name' in config ? (config as Profile) : profileAt(context.store, config.dir);
    return other && !isNamed.has(other.dir) ? other : undefined;
  };

  function check(profile: Profile, entry: string, isPrivate: boolean): void {
    const [link, real] = [linkOnTheWay(profile, entry), realPath(fileIn(profile, entry))];
    const leaves = link && !isWithin(realPath(profile.dir), real);
    for (const config of configs) {
      const theirs = linkOnTheWay(config, entry);
      const isCarried =
        (leaves && isWithin(realPath(config.dir), real)) ||
        ((link ?? theirs) && realPath(fileIn(config, entry)) === real);
      const other = isCarried && unnamed(config);
      if (!other) continue;
      const linking = theirs ? other : profile;
      const isMendable = linking.record && !(theirs && link);
      throw failure(
        'linked_profile',
        `${link ?? theirs} is a link, so changing ${profile.name} would change ${other.name} too.`,
        isMendable ? `First make it a copy: ccp doctor ${linking.name} --fix` : makeCopyHint((link ?? theirs)!),
      );
    }
    // Two profiles can make the same edit of their settings, but Claude would install twice into one folder.
    const sharer =
      leaves &&
      entry !== SETTINGS &&
      named.find((other) => other.dir !== profile.dir && realPath(fileIn(other, entry)) === real);
    if (sharer)
      throw failure(
        'linked_profile',
        `${link} is a link, and has whatever ${sharer.name} has.`,
        `To set it apart: ccp doctor ${profile.name} --fix`,
      );
    if (link && isPrivate)
      throw failure(
        'linked_settings',
        `${link} is a link, and ccp writes no sign-in or secret through one.`,
        makeCopyHint(link),
      );
  }

  return (profile, changes) => {
    const touched = groupBy(
      changes.flatMap((change) => KINDS[change.kind].touches(change)),
      ([entry]) => entry,
    );
    for (const [entry, writes] of touched)
      check(
        profile,
        entry,
        writes.some(([, isPrivate]) => isPrivate),
      );
  };
}
