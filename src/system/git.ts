// Reads git's own files, since starting git would double the cost of a launch.
import path from 'node:path';
import { readText, stat } from './files.js';
import { ancestors, realPath } from './paths.js';

/** Where a `.git` that is a file leads, as it is in a worktree or a submodule. */
function linkedGitDir(dir: string): { own: string; common?: string } | undefined {
  const marker = path.join(dir, '.git');
  const gitDir = stat(marker)?.isFile() ? /^gitdir: *(.+?)\s*$/m.exec(readText(marker) ?? '')?.[1] : undefined;
  if (!gitDir) return undefined;
  const own = path.resolve(dir, gitDir);
  // A submodule has no commondir.
  const commonDir = readText(path.join(own, 'commondir'))?.trim();
  return { own, common: commonDir && realPath(path.resolve(own, commonDir)) };
}

/** If `dir` is the root of a linked worktree: its main checkout, or the bare repository. */
export function mainCheckout(dir: string): string | undefined {
  const { common } = linkedGitDir(dir) ?? {};
  if (!common) return undefined;
  return path.basename(common) === '.git' ? path.dirname(common) : common;
}

/** The folder that has the `config` of the checkout whose root is `dir`. */
export function commonGitDir(dir: string): string {
  const linked = linkedGitDir(dir);
  return linked?.common || linked?.own || path.join(dir, '.git');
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
