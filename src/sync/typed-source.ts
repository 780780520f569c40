// What a word on the command line stands for as a source.
import path from 'node:path';
import { CONTENT_KINDS } from '../contents/entry.js';
import { builtInTemplates, MANIFEST } from '../profile/built-in-templates.js';
import { asSource, type Source } from '../profile/following.js';
import { DEFAULT, isName } from '../profile/name.js';
import { findProfile, requireProfile, type Profile } from '../profile/profile.js';
import { liveNames } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { failure, usageFailure } from '../system/failure.js';
import { isDirectory, stat } from '../system/files.js';
import { absolutePath } from '../system/paths.js';
import { didYouMean } from '../system/suggest.js';
import { commaList } from '../system/text.js';
import { isGitAddress } from '../template/remote.js';
import { folderSource } from '../template/template.js';

export function splitPrefix(typed: string): [prefix: string | undefined, word: string] {
  const [, prefix, word = ''] = /^(?:(profile|template):)?(.*)$/s.exec(typed)!;
  return [prefix, word];
}

/** All that it could be. `profile:` or `template:` before a name, or `./` before a folder, leaves only one. */
export function sourcesMeant(context: Context, typed: string): Source[] {
  if (isGitAddress(typed)) return [{ type: 'git', id: typed }];
  const [prefix, word] = splitPrefix(typed);
  const [profile, folder] = [
    prefix === 'template' ? undefined : findProfile(context, word),
    folderSource(context, word),
  ];
  const isBuiltIn = prefix !== 'profile' && builtInTemplates().includes(word);
  const isFolder = prefix !== 'profile' && !(prefix && isBuiltIn) && stat(path.join(folder.id, MANIFEST));
  return [
    ...(profile ? [asSource(profile)] : []),
    ...(isBuiltIn ? [{ type: 'template' as const, id: word }] : []),
    ...(isFolder ? [folder] : []),
  ];
}

export function requireSource(context: Context, typed: string, followers: Profile[]): Source {
  const meant = sourcesMeant(context, typed);
  // No profile can be its own source.
  const isItself = ({ id }: Source): boolean =>
    meant.length > 1 && followers.length === 1 && id === asSource(followers[0]!).id;
  const [first, ...others] = meant.filter((source) => !isItself(source));
  if (first && others.length === 0) return first;
  if (first) {
    const spell = ({ type, id }: Source): string =>
      type === 'profile' ? `profile:${typed}` : path.isAbsolute(id) ? `./${typed}` : `template:${typed}`;
    throw usageFailure(
      `"${typed}" could be more than one source.`,
      `Write one of: ${[first, ...others].map(spell).join(', ')}`,
    );
  }
  if (typed.startsWith('profile:')) return asSource(requireProfile(context, typed.slice('profile:'.length)));
  if (!isName(typed) || isDirectory(absolutePath(typed, context))) return folderSource(context, typed);
  const guess = didYouMean(typed, [...liveNames(context.store), DEFAULT, ...builtInTemplates()]);
  throw failure(
    'unknown_template',
    `There is no template or profile named "${typed}".${guess}`,
    `A source is a profile, a folder with a ${MANIFEST}, a git URL, or one of: ${builtInTemplates().join(', ')}`,
  );
}

export function parseKinds(typed: string[]): string[] | undefined {
  const words = CONTENT_KINDS.map((kind) => `${kind}s`);
  const kinds = typed.flatMap(commaList).map((word) => {
    const kind = CONTENT_KINDS.find((known) => known === word.toLowerCase().replace(/s$/, ''));
    if (kind) return kind;
    throw usageFailure(
      `"${word}" is not a kind of entry.${didYouMean(word, words)}`,
      `The kinds are ${words.join(', ')}.`,
    );
  });
  if (typed.length > 0 && kinds.length === 0)
    throw usageFailure('--only needs a kind of entry.', `The kinds are ${words.join(', ')}.`);
  return kinds.length > 0 ? CONTENT_KINDS.filter((kind) => kinds.includes(kind)) : undefined;
}
