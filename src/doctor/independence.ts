// Where one profile leans on another, by a share, a link or a path.
import path from 'node:path';
import { isMadeAgain } from '../claude/entries.js';
import { SETTINGS, settingsFile, STATE, WRITTEN_THROUGH } from '../claude/layout.js';
import { userServers } from '../claude/servers.js';
import { withHomeExcludes, withoutHomeExcludes } from '../claude/settings.js';
import { namesIn, signInOf } from '../claude/sign-in.js';
import { type Rewrite, rewriteServer, rewriteSettings } from '../claude/texts.js';
import { linkChange, sharedFrom } from '../contents/kinds/link.js';
import { rebaser, referenceReplacer } from '../contents/references.js';
import { withoutOwnSettings } from '../profile/own-settings.js';
import type { Profile } from '../profile/profile.js';
import type { Part } from '../profile/record.js';
import { storePath } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { isDirectory, linkStat, peekJson, stat } from '../system/files.js';
import { ancestors, realPath, samePlace } from '../system/paths.js';
import { someOf } from '../system/text.js';
import { changing, changingSettings, type Check, fault, type Finding, FIX, warning } from './finding.js';

export const checkShares: Check = (_context, profile) =>
  Object.entries(profile.record?.shares ?? {}).flatMap(([key, owner]) => {
    const { dir, name } = profile;
    const part = key as Part;
    const [link, target] = [path.join(dir, part), path.join(owner, part)];
    const unshare = `ccp unshare ${name} ${part}`;
    if (part === 'login' ? !isDirectory(owner) : !stat(target))
      return [fault('broken_share', `Its ${part} is shared from ${owner}, where that is gone.`, unshare)];
    if (part === 'login' || samePlace(link, target)) return [];
    const message = `${link} no longer leads to ${target}.`;
    return [
      stat(link)
        ? fault('broken_share', message, unshare)
        : fault(
            'broken_share',
            message,
            FIX,
            changing(profile, (now) => [linkChange(now, part, sharedFrom(owner, part))]),
          ),
    ];
  });

/** Finds the profile that a reference leads into, in time that does not grow with the number of profiles. */
function referenceFinder(
  { home, store }: Context,
  all: Profile[],
): (visit: (look: Rewrite) => unknown) => { other: Profile; entry: string }[] {
  const dirs = storePath(store, 'dirs');
  const byId = new Map(all.map((profile) => [profile.record?.id, profile]));
  let found: { other: Profile; entry: string }[] = [];
  const note = (other: Profile | undefined, entry: string | undefined): string => {
    if (other && entry && isMadeAgain(entry.split('/')[0]!)) found.push({ other, entry });
    return '';
  };
  const looks = [
    referenceReplacer(home, [dirs], ({ entry = '' }) =>
      note(byId.get(entry.split('/')[0]), entry.split('/').slice(1).join('/')),
    ),
    ...all
      .filter(({ dir }) => path.dirname(dir) !== dirs)
      .map((other) => referenceReplacer(home, [other.dir], ({ entry }) => note(other, entry))),
  ];
  return (visit) => {
    found = [];
    for (const look of looks) visit(look);
    return found;
  };
}

/** A pattern or a variable in it is taken to match. */
const hasEntry = (dir: string, entry: string): boolean =>
  stat(path.join(dir, entry.replace(/[^/]*[*?$].*/, ''))) !== undefined;

/** Points references to another directory at `dir`, where that has the same file. */
export function towardsOwnFiles(home: string, other: string, dir: string): Rewrite {
  return rebaser({ home, from: other, to: dir, stays: (entry) => !entry || !hasEntry(dir, entry) });
}

export function independenceCheck(context: Context, all: Profile[]): Check {
  const { home } = context;
  const find = referenceFinder(context, all);
  return (_context, profile) => {
    const { dir, name, record } = profile;
    const isForeign = ({ other }: { other: Profile }): boolean =>
      other.dir !== dir && !Object.values(record?.shares ?? {}).includes(other.dir);
    const findings = new Map<string, Finding>();

    // A rule that denies another profile's files is no dependence on them.
    for (const { other, entry } of find((look) =>
      rewriteSettings(withoutOwnSettings(peekJson(settingsFile(dir)), home), look, (text) => text),
    ).filter(isForeign)) {
      const rebase = towardsOwnFiles(home, other.dir, dir);
      const mend = changingSettings(profile, (now) =>
        withHomeExcludes(rewriteSettings(withoutHomeExcludes(now, home), rebase, rebase), home, dir),
      );
      const message = `Its settings use ${entry} of the profile ${other.name}.`;
      findings.set(
        message,
        record && hasEntry(dir, entry)
          ? warning('foreign_reference', message, FIX, mend)
          : warning('foreign_reference', message, `Copy that into ${dir}, then: ${FIX}`),
      );
    }
    for (const [server, config] of Object.entries(userServers(profile))) {
      for (const { other, entry } of find((look) => rewriteServer(config, look)).filter(isForeign)) {
        const message = `The server ${server} uses ${entry} of the profile ${other.name}.`;
        findings.set(message, warning('foreign_reference', message, `ccp add-mcp ${name} ${server} JSON --replace`));
      }
    }
    return [...findings.values()];
  };
}

/** Other tools lay profiles out this way. */
export function foreignLinkCheck(all: Profile[]): Check {
  const owners = new Map(all.map((profile) => [realPath(profile.dir), profile]));
  for (const profile of all)
    if (profile.variable === undefined) owners.set(path.join(realPath(path.dirname(profile.dir)), STATE), profile);
  return (_context, profile) =>
    WRITTEN_THROUGH.flatMap((entry) => {
      const link = path.join(profile.dir, entry);
      if (!linkStat(link)?.isSymbolicLink()) return [];
      const other = ancestors(realPath(link))
        .map((above) => owners.get(above))
        .find(Boolean);
      if (!other || other.dir === profile.dir) return [];
      const signIn = entry === SETTINGS ? namesIn(signInOf(peekJson(link))) : [];
      const both =
        signIn.length > 0 ? ` Both sign in with its ${someOf(signIn)}: run ccp login for the one that should not.` : '';
      const message = `Its ${entry} is a link into the profile ${other.name}, and Claude writes and deletes through it.${both}`;
      return [
        fault(
          'foreign_link',
          message,
          FIX,
          changing(profile, (now) => [linkChange(now, entry, {})]),
        ),
      ];
    });
}
