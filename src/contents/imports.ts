// Instructions import files that lie beside them. A copy of the instructions has to find those too.
import path from 'node:path';
import { classOfEntry, isPluginEntry } from '../claude/entries.js';
import { SETTINGS } from '../claude/layout.js';
import { mayImport, replaceImports } from '../claude/texts.js';
import { linkStat, readText, stat } from '../system/files.js';
import { realPath, samePlace, withSlashes } from '../system/paths.js';
import { rewriteBytes } from './copy.js';
import { entryPrefixes, type Item } from './tree.js';

type FileItem = { entry: string; file: string };

function imported({ entry, file }: FileItem, relative: string): FileItem | undefined {
  const target = path.resolve(path.dirname(file), relative);
  return stat(target)?.isFile()
    ? { entry: path.posix.join(path.posix.dirname(entry), relative), file: realPath(target) }
    : undefined;
}

/** Whether an imported file can go where a copy of `root` would look for it. */
function hasPlace(root: string, { entry }: FileItem): boolean {
  const isFree = (prefix: string): boolean => {
    const stats = linkStat(path.join(root, prefix));
    return !classOfEntry(prefix) && !isPluginEntry(prefix) && (!stats || (prefix !== entry && stats.isDirectory()));
  };
  return !entry.startsWith('..') && entry !== SETTINGS && entryPrefixes(entry).every(isFree);
}

/** The items of a walk, and then what linked instructions among them import from beside their targets. */
export function* withImports(root: string, items: Iterable<Item>): Generator<Item> {
  const importers: FileItem[] = [];
  for (const item of items) {
    if (item.type === 'file' && mayImport(item.entry) && item.file !== path.join(root, item.entry))
      importers.push(item);
    yield item;
  }
  const made = new Set<string>();
  for (const importer of importers) {
    const found: FileItem[] = [];
    replaceImports(
      readText(importer.file, Infinity) ?? '',
      (relative) => void found.push(...[imported(importer, relative) ?? []].flat()),
    );
    for (const item of found.filter((one) => hasPlace(root, one))) {
      for (const entry of entryPrefixes(item.entry).filter(
        (prefix) => !made.has(prefix) && !linkStat(path.join(root, prefix)),
      )) {
        made.add(entry);
        yield entry === item.entry
          ? { type: 'file', ...item }
          : { type: 'directory', entry, file: path.dirname(item.file) };
        if (entry === item.entry) importers.push(item);
      }
    }
  }
}

/** Gives each import that a copy of `root` would lose its absolute path. With `only`, nothing else is copied. */
export function pinImports(root: string, importer: FileItem, bytes: Buffer, only?: string): Buffer {
  if (!mayImport(importer.entry) || !bytes.includes('@')) return bytes;
  const pin = (relative: string): string | undefined => {
    const item = imported(importer, relative);
    if (!item) return undefined;
    const isCopied = !item.entry.startsWith('..') && samePlace(path.join(root, item.entry), item.file);
    const comesAlong = only ? isCopied && item.entry.startsWith(`${only}/`) : isCopied || hasPlace(root, item);
    return comesAlong ? undefined : withSlashes(item.file);
  };
  return rewriteBytes(importer.entry, bytes, (text) => replaceImports(text, pin));
}
