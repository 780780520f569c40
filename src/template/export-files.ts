// A profile's files, as a template has them.
import { hasRunBit } from '../contents/kinds/file.js';
import { knownSecrets, readFiles } from '../contents/read.js';
import { isSecretFile, secretsInFile } from '../contents/secrets/files.js';
import { fromProfile } from '../contents/translate.js';
import { isThirdParty } from '../contents/tree.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { MIB, tooLarge, unlessAbsent } from '../system/files.js';
import { fingerprint } from '../system/text.js';
import type { Omissions } from './export-set-up.js';
import type { OutputFile } from './export-write.js';
import { type Found, Settled } from './suspects.js';
import { TEMPLATE_LIMIT } from './template.js';
import { isLoose, isNeverExported, isPrivateName, isStoredSessionFile, mentionedIn } from './travel.js';

export interface ExportedFile extends OutputFile {
  /** Why it goes only if it is asked for. */
  held?: 'private' | 'loose';
}

/** `mentions` are the texts of the settings and servers. `secrets` are those in the private files that stay behind. */
export function exportFiles(
  context: Context,
  profile: Profile,
  settled: Settled,
  mentions: Buffer,
  omissions: Omissions,
): { files: ExportedFile[]; secrets: string[] } {
  const translate = fromProfile(context.home, profile.dir);
  const isApart = (entry: string): boolean => {
    if (isThirdParty(entry)) omissions.cannotTravel.push(entry);
    return isNeverExported(entry);
  };
  const present = readFiles(context, profile, isApart, (entry, why) =>
    omissions.cannotTravel.push(`${entry}, a ${why}`),
  );
  const leave = (entry: string): [] => (omissions.leftOut.push(entry), []);

  let size = 0;
  const files = present.flatMap(({ name, real, value }): ExportedFile[] => {
    const isNamed = isPrivateName(name) || isSecretFile(real);
    if (settled.verdictOn(name) === 'exclude' || (isNamed && !settled.isAskedFor(name))) return leave(name);
    if (isLoose(name) && value.size > 16 * MIB && !settled.isAskedFor(name)) return leave(name);
    if ((size += value.size) > TEMPLATE_LIMIT) throw tooLarge(`The configuration of ${profile.name}`, TEMPLATE_LIMIT);
    const bytes = unlessAbsent(() => value.bytes!());
    if (!bytes) return [];
    const held =
      isNamed || isStoredSessionFile(name, { ...value, bytes: () => bytes })
        ? 'private'
        : isLoose(name)
          ? 'loose'
          : undefined;
    return [{ entry: name, bytes: translate.file(name, bytes), isExecutable: hasRunBit(value), held }];
  });

  const isTaken = ({ entry, held }: ExportedFile): boolean => !held || settled.isAskedFor(entry);
  const loose = files.filter((file) => file.held === 'loose' && !isTaken(file));
  const mentioned = mentionedIn([mentions, ...files.filter(isTaken).map(({ bytes }) => bytes)], loose);
  const going = files.flatMap((file) =>
    isTaken(file) ? [file] : mentioned.includes(file.entry) ? [{ ...file, held: undefined }] : leave(file.entry),
  );
  return { files: going, secrets: knownSecrets(present.filter(({ name }) => !settled.isAskedFor(name))) };
}

export function suspectsInFile({ entry, bytes, held }: ExportedFile, known: string[]): Found[] {
  // What is in such a file need not look like anything, so each change to it is asked about.
  const whole =
    held === 'private' ? [{ line: 1, secret: fingerprint(bytes), preview: 'a private file, which has changed' }] : [];
  return [...whole, ...secretsInFile(entry, bytes, known)].map((found) => ({ ...found, path: entry }));
}
