// Where one profile leans on another, by a share, a link or a path.
import path from 'node:path';
import { isMadeAgain } from '../claude/entries.js';
import { SETTINGS, settingsFile, STATE } from '../claude/layout.js';
import { userServers } from '../claude/servers.js';
import { withHomeExcludes, withoutHomeExcludes } from '../claude/settings.js';
import { editSettings } from '../claude/settings-file.js';
import { type Rewrite, rewriteServer, rewriteSettings } from '../claude/texts.js';
import { rebaser, referenceReplacer } from '../contents/references.js';
import { linkPart } from '../lifecycle/share.js';
import { withoutOwnSettings } from '../profile/own-settings.js';
import { fromRecord, type Profile } from '../profile/profile.js';
import type { Part } from '../profile/record.js';
import { storePath } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { isDirectory, linkStat, peekJson, stat } from '../system/files.js';
import { ancestors, realPath, samePlace } from '../system/paths.js';
import { type Check, fault, type Finding, FIX, warning } from './finding.js';

export const checkShares: Check = (context, { dir, name, record }) =>
  Object.entries(record?.shares ?? {}).flatMap(([key, owner]) => {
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
        : fault('broken_share', message, FIX, () => linkPart(context, fromRecord(record!), part)),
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

export function independenceCheck(context: Context, all: Profile[]): Check {
  const { home } = context;
  const find = referenceFinder(context, all);
  const byDir = new Map(all.map((profile) => [realPath(profile.dir), profile]));
  return (_context, profile) => {
    const { dir, name, record } = profile;
    const isForeign = ({ other }: { other: Profile }): boolean =>
      other.dir !== dir && !Object.values(record?.shares ?? {}).includes(other.dir);
    const hasOwn = (entry: string): boolean => stat(path.join(dir, entry.replace(/[^/]*[*?$].*/, ''))) !== undefined;
    const findings = new Map<string, Finding>();

    // A rule that denies another profile's files is no dependence on them.
    for (const { other, entry } of find((look) =>
      rewriteSettings(withoutOwnSettings(peekJson(settingsFile(dir)), home), look, (text) => text),
    ).filter(isForeign)) {
      const rebase = rebaser({
        home,
        from: other.dir,
        to: dir,
        stays: (wanted) => !wanted || !hasOwn(wanted),
      });
      const mend: Finding['mend'] = (backup) =>
        editSettings(
          dir,
          (now) => withHomeExcludes(rewriteSettings(withoutHomeExcludes(now, home), rebase, rebase), home, dir),
          () => backup.copy(dir, SETTINGS),
        );
      const message = `Its settings use ${entry} of the profile ${other.name}.`;
      findings.set(
        message,
        record && hasOwn(entry)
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
    for (const entry of [SETTINGS, STATE, 'plugins', 'projects'].filter((one) =>
      linkStat(path.join(dir, one))?.isSymbolicLink(),
    )) {
      const other = ancestors(realPath(path.join(dir, entry)))
        .map((above) => byDir.get(above))
        .find(Boolean);
      const message = `Its ${entry} is a link into the profile ${other?.name}, and Claude writes and deletes through it.`;
      if (other && other.dir !== dir)
        findings.set(
          message,
          fault('foreign_link', message, `Replace the link with a copy, or: ccp create NEW --from ${name} --history`),
        );
    }
    return [...findings.values()];
  };
}
