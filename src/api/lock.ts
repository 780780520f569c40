import path from 'node:path';
import { splitId } from '../claude/plugins.js';
import { MANIFEST, TEAM_FOLDER } from '../profile/built-in-templates.js';
import { withScratch } from '../profile/scratch.js';
import type { Context } from '../system/context.js';
import { failure, usageFailure } from '../system/failure.js';
import { readText, stat } from '../system/files.js';
import { interruptible } from '../system/interrupts.js';
import { someOf } from '../system/text.js';
import { writeFile } from '../system/write.js';
import { installAll } from '../template/installs.js';
import { formatLock, type Lock, LOCK, lockOf, unpinned } from '../template/lock.js';
import { isGitAddress } from '../template/remote.js';
import { folderSource, readTemplate } from '../template/template.js';

export interface Locked extends Lock {
  file: string;
  /** Whether the file is other than it was. */
  changed: boolean;
  /** What does not come from git, and so may still differ between machines. */
  unpinned: string[];
}

/** Has Claude install the newest of everything in a scratch directory, and notes what came. */
export async function lockTemplate(context: Context, typed?: string): Promise<Locked> {
  const here = ['.', TEAM_FOLDER].find((folder) => stat(path.join(context.cwd, folder, MANIFEST))) ?? '.';
  if (isGitAddress(typed ?? ''))
    throw usageFailure(
      'A lock is written into a folder.',
      'Clone the repository, run ccp lock there, and commit the result.',
    );
  const template = readTemplate(context, folderSource(context, typed ?? here), { withoutLock: true });
  const unlisted = Object.keys(template.manifest.plugins).filter(
    (id) => !(splitId(id).marketplace! in template.manifest.marketplaces),
  );
  if (unlisted.length > 0)
    throw failure(
      'bad_template',
      `${MANIFEST} does not list the marketplace of ${someOf(unlisted)}.`,
      'Add it under "marketplaces".',
    );

  return interruptible(() =>
    withScratch(context.store, async (dir) => {
      await installAll(context, template, dir);
      const [lock, file] = [lockOf(dir, template.manifest), path.join(template.dir, LOCK)];
      const changed = readText(file) !== formatLock(lock);
      if (changed) writeFile(file, formatLock(lock), 0o644);
      return { file, changed, ...lock, unpinned: unpinned(dir, lock) };
    }),
  );
}
