import fs from 'node:fs';
import path from 'node:path';
import { errorCode, failure } from './failure.js';

/** Windows lets anyone make a junction to a folder, but a link to a file needs a privilege. */
export function makeLink(
  target: string,
  at: string,
  toDirectory: boolean,
  platform = process.platform,
  symlink = fs.symlinkSync,
): void {
  try {
    if (platform === 'win32' && toDirectory) symlink(path.resolve(path.dirname(at), target), at, 'junction');
    else symlink(target, at);
  } catch (error) {
    if (errorCode(error) !== 'EPERM') throw error;
    const hint = platform === 'win32' ? 'Turn on Developer Mode in Windows, and try again.' : undefined;
    throw failure('links_not_permitted', `Links are not permitted in ${path.dirname(at)}.`, hint);
  }
}
