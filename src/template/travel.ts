// Which of a profile's files go into a template.
import { isSpareSettings } from '../claude/entries.js';
import { AUTHORED } from '../claude/layout.js';
import { IGNORED_SERVER_FILES } from '../claude/policy.js';
import { RECORD_FILE } from '../contents/journal.js';
import type { FileValue } from '../contents/kinds/file.js';
import { KEPT_STATE } from '../contents/kinds/sync.js';
import { isLog, isSecretFile, isStoredSession } from '../contents/secrets/files.js';
import { isThirdParty, liesIn } from '../contents/tree.js';
import { MANIFEST } from '../profile/built-in-templates.js';
import { decode } from '../system/files.js';
import { escapeRegExp } from '../system/text.js';
import { LOCK } from './lock.js';
import { SCHEMA } from './manifest.js';
import { isRepositoryEntry } from './template.js';

/** Whether an entry is one of `paths`, or lies in one. */
export function covers(paths: string[], entry: string): boolean {
  return paths.length > 0 && liesIn(new Set(paths), entry);
}

export function isNeverExported(entry: string): boolean {
  return (
    isThirdParty(entry) || isRepositoryEntry(entry) || [MANIFEST, LOCK, SCHEMA, RECORD_FILE, KEPT_STATE].includes(entry)
  );
}

/** Its name says that it may hold secrets, so it goes only when it is asked for. */
export function isPrivateName(entry: string): boolean {
  return isSecretFile(entry) || isLog(entry) || isSpareSettings(entry) || IGNORED_SERVER_FILES.includes(entry);
}

export function isStoredSessionFile(name: string, { bytes }: FileValue): boolean {
  return !name.endsWith('.md') && isStoredSession(decode(bytes!(true)));
}

/** People and tools leave all sorts of things at the top of a config directory. */
export function isLoose(entry: string): boolean {
  return !entry.includes('/') && !AUTHORED.includes(entry);
}

/** The loose files that `texts` name, and those that they name in turn. */
export function mentionedIn(texts: Buffer[], loose: { entry: string; bytes: Buffer }[]): string[] {
  const isMentioned = ({ entry }: { entry: string }): boolean => texts.some((text) => text.includes(entry));
  const [found, rest] = [loose.filter(isMentioned), loose.filter((file) => !isMentioned(file))];
  if (found.length === 0) return [];
  // Code imports a file beside it without its ending.
  const imported = rest.filter(({ entry }) => {
    const stem = /^(.+)\.(py|[cm]?[jt]s)$/.exec(entry)?.[1];
    return (
      stem &&
      found.some(({ bytes }) => new RegExp(`(import |from |\\./)${escapeRegExp(stem)}\\b`).test(bytes.toString()))
    );
  });
  const next = [...found, ...imported];
  return [
    ...next.map(({ entry }) => entry),
    ...mentionedIn(
      next.map(({ bytes }) => bytes),
      rest.filter((file) => !imported.includes(file)),
    ),
  ];
}
