// `.ccprofile` arrives with cloned repositories, so it can name a profile and do nothing else.
import path from 'node:path';
import { failure, toProblem } from '../system/failure.js';
import { isDirectory, KIB, linkStat, readText, stat } from '../system/files.js';
import { words } from '../system/text.js';

export const PROFILE_FILE = '.ccprofile';

export function profileFileIn(dir: string): string | undefined {
  const file = path.join(dir, PROFILE_FILE);
  return linkStat(file) && !isDirectory(file) ? file : undefined;
}

/** Anyone can leave a file in /tmp. */
export function isPlanted(file: string): boolean {
  const me = process.getuid?.();
  const isOthers = me !== undefined && [linkStat(file), stat(file)].some((stats) => stats && stats.uid !== me);
  return isOthers && (stat(path.dirname(file))!.mode & 0o002) !== 0;
}

export const COMMENT = /#[^\r\n]*/g;

export const SIZE_LIMIT = 4 * KIB;

export function wordsIn(text: string): string[] {
  return words(text.replace(COMMENT, ''));
}

/** The one word in the file, which need not be a profile's name. */
export function readProfileFile(file: string): string {
  const bad = (fault: string, hint = 'It holds one profile name. In that folder, run: ccp use NAME'): Error =>
    failure('bad_ccprofile', fault, hint);
  if (isPlanted(file))
    throw bad(
      `${file} belongs to another user, in a folder that anyone can write to.`,
      'Name a profile: ccp exec NAME',
    );

  let text: string | undefined;
  try {
    text = readText(file, SIZE_LIMIT);
  } catch (error) {
    throw bad(toProblem(error).message);
  }
  if (text === undefined) throw bad(`${file} is a link that leads nowhere.`);
  if (/[\0\ufffd]/.test(text.replace(COMMENT, '')))
    throw bad(`${file} is not UTF-8, or UTF-16 with a byte order mark.`);
  const [name, second] = wordsIn(text);
  if (!name) throw bad(`${file} names no profile.`);
  if (second) throw bad(`${file} holds more than one name.`);
  return name;
}
