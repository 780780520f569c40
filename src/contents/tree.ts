// Walks a folder for copying: links that leave it stand for their contents, and nothing loops.
import path from 'node:path';
import { linkStat, listEntries, stat } from '../system/files.js';
import { isWithin, realPath, withSlashes } from '../system/paths.js';

export type Oddity = 'dangling link' | 'looping link' | 'socket or pipe' | 'non-UTF-8 name';

/** `entry` is relative to the root, with slashes. `file` is where its contents really are. */
export type Item =
  | { type: 'directory' | 'file'; entry: string; file: string }
  | { type: 'link'; entry: string; target: string; toDirectory: boolean }
  | { type: 'left'; entry: string; why: string }
  | { type: 'odd'; entry: string; why: Oddity };

export interface Walk {
  /** Why an entry is left out, if it is. */
  leave?: (entry: string, isDirectory: boolean) => string | undefined;
  /** Real paths that are left out however they are reached, each with the reason. */
  hidden?: Map<string, string>;
  /** Report a link within the tree as a link, rather than as its contents. */
  keepLinks?: boolean;
  /** Walk just this top-level entry, as if the rest lay outside the tree. */
  only?: string;
  /** Where the copy goes. Nothing that holds it is entered. */
  destination?: string;
}

/** A real directory and the entry under which it appears: the root, or one that a link brought in. */
interface Mount {
  real: string;
  entry: string;
}

export function entryPrefixes(entry: string): string[] {
  return entry.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'));
}

/** Whether an entry is one of these, or lies in one. */
export function liesIn(entries: Set<string>, entry: string): boolean {
  for (let end = entry.indexOf('/'); end >= 0; end = entry.indexOf('/', end + 1))
    if (entries.has(entry.slice(0, end))) return true;
  return entries.has(entry);
}

export function* walkTree(
  root: string,
  { leave, hidden = new Map(), keepLinks, only, destination }: Walk = {},
): Generator<Item> {
  const open: string[] = [];
  const mounts: Mount[] = [{ real: realPath(root), entry: '' }];

  function* directory(real: string, entry: string): Generator<Item> {
    open.push(real);
    for (const child of listEntries(real)) {
      const [file, inner] = [real + path.sep + child.name, entry ? `${entry}/${child.name}` : child.name];
      if (only && !entry && inner !== only) continue;
      const why = leave?.(inner, child.isDirectory()) ?? hidden.get(file);
      if (why) yield { type: 'left', entry: inner, why };
      else if (child.name.includes('\ufffd') && !linkStat(file))
        yield { type: 'odd', entry: inner, why: 'non-UTF-8 name' };
      else if (child.isFile()) yield { type: 'file', entry: inner, file };
      else if (child.isSymbolicLink()) yield* link(file, inner);
      else if (!child.isDirectory()) yield { type: 'odd', entry: inner, why: 'socket or pipe' };
      else if (file !== destination) {
        yield { type: 'directory', entry: inner, file };
        yield* directory(file, inner);
      }
    }
    open.pop();
  }

  function resolveLink(at: string, entry: string): Item {
    const stats = stat(at);
    if (!stats) return { type: 'odd', entry, why: 'dangling link' };
    const file = realPath(at);
    const toDirectory = stats.isDirectory();
    if (!toDirectory && !stats.isFile()) return { type: 'odd', entry, why: 'socket or pipe' };
    if ([...open, destination ?? root].some((dir) => isWithin(file, dir)))
      return { type: 'odd', entry, why: 'looping link' };

    const mount = mounts.find(({ real }) => isWithin(real, file));
    const target = mount && path.posix.join(mount.entry, withSlashes(path.relative(mount.real, file)));
    // Under a folder of no meaning, only the rules that go by a file's name apply.
    const names = target ? entryPrefixes(target) : [`elsewhere/${path.basename(file)}`];
    const why =
      [...hidden].find(([real]) => isWithin(real, file))?.[1] ??
      names.map((name) => leave?.(name, name !== target || toDirectory)).find(Boolean);
    if (why) return { type: 'left', entry, why };
    if (target && keepLinks && (!only || names[0] === only)) return { type: 'link', entry, target, toDirectory };
    return { type: toDirectory ? 'directory' : 'file', entry, file };
  }

  function* link(at: string, entry: string): Generator<Item> {
    const item = resolveLink(at, entry);
    yield item;
    if (item.type !== 'directory') return;
    mounts.push({ real: item.file, entry });
    yield* directory(item.file, entry);
    mounts.pop();
  }

  yield* directory(mounts[0]!.real, '');
}

const THIRD_PARTY = /(^|\/)(node_modules|\.git|\.?venv|site-packages|__pycache__)(\/|$)/;

export function isThirdParty(entry: string): boolean {
  return THIRD_PARTY.test(entry);
}
