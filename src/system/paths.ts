import fs from 'node:fs';
import path from 'node:path';

/** An absolute path for what a user typed, where a quoted `~` has not been expanded. */
export function absolutePath(typed: string, { home, cwd }: { home: string; cwd: string }): string {
  return path.resolve(cwd, /^~($|[/\\])/.test(typed) ? home + typed.slice(1) : typed);
}

/** Resolves links in as much of the path as exists. */
export function realPath(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(realPath(parent), path.basename(file));
  }
}

export function samePlace(a: string, b: string): boolean {
  return a === b || realPath(a) === realPath(b);
}

/** Whether `file` is `dir` or lies below it, by spelling alone. */
export function isWithin(dir: string, file: string): boolean {
  const relative = path.relative(dir, file);
  return relative !== '..' && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

/** `dir`, then each directory above it. */
export function ancestors(dir: string): string[] {
  const parent = path.dirname(dir);
  return parent === dir ? [dir] : [dir, ...ancestors(parent)];
}

export function withSlashes(file: string): string {
  return file.replaceAll(path.sep, '/');
}

/** `C:\users` as `/c/users`, which is also how Claude's permission rules have it. Elsewhere nothing changes. */
export function inGitBash(file: string): string {
  return path.sep === '/'
    ? file
    : withSlashes(file).replace(/^([a-z]):/i, (_all, drive: string) => `/${drive.toLowerCase()}`);
}

/** For display only. */
export function withTilde(file: string, home: string): string {
  return isWithin(home, file) ? path.join('~', path.relative(home, file)) : file;
}

/** A file shipped in ccp's package. */
export function packageFile(...parts: string[]): string {
  const root = ancestors(import.meta.dirname).find((dir) => fs.existsSync(path.join(dir, 'package.json')));
  return path.join(root!, ...parts);
}
