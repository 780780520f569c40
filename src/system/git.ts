// Reads git's own files, since starting git would double the cost of a launch.
import path from 'node:path';
import { readText, stat } from './files.js';
import { ancestors, realPath } from './paths.js';

/** If `dir` is the root of a linked worktree: its main checkout, or the bare repository. */
export function mainCheckout(dir: string): string | undefined {
  const marker = path.join(dir, '.git');
  const gitDir = stat(marker)?.isFile() ? /^gitdir: *(.+?)\s*$/m.exec(readText(marker) ?? '')?.[1] : undefined;
  if (!gitDir) return undefined;
  // A submodule has a gitdir too, but no commondir.
  const commonDir = readText(path.resolve(dir, gitDir, 'commondir'))?.trim();
  if (!commonDir) return undefined;
  const common = realPath(path.resolve(dir, gitDir, commonDir));
  return path.basename(common) === '.git' ? path.dirname(common) : common;
}

/** The root of the checkout or worktree that holds `dir`. */
export function checkoutRoot(dir: string): string | undefined {
  return ancestors(dir).find((candidate) => stat(path.join(candidate, '.git')));
}

/** The root of the main checkout of the repository that holds `dir`. */
export function repositoryRoot(dir: string): string | undefined {
  const root = checkoutRoot(dir);
  return root && (mainCheckout(root) ?? root);
}

/** The commit that a plain clone has checked out. */
export function headCommit(dir: string): string | undefined {
  const read = (name: string): string | undefined => readText(path.join(dir, '.git', name))?.trim();
  const head = read('HEAD');
  const ref = head?.startsWith('ref: ') && head.slice(5);
  if (!ref) return head;
  return (
    read(ref) ??
    read('packed-refs')
      ?.split('\n')
      .find((line) => line.endsWith(` ${ref}`))
      ?.split(' ')[0]
  );
}
