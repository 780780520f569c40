// `.claude.json`: identity, MCP servers and per-project entries. Claude rewrites it constantly.
import path from 'node:path';
import { failure } from '../system/failure.js';
import { decode, KIB, MIB, readBytes, readEnds, stat } from '../system/files.js';
import { checkoutRoot, repositoryRoot } from '../system/git.js';
import { asObject, isObject, parseShallow, pick, type JsonObject } from '../system/json.js';
import { ancestors, isWithin, withSlashes } from '../system/paths.js';
import { STATE, stateFile, type ConfigDir } from './layout.js';

const LIMIT = 256 * MIB;

export const ONBOARDING_KEYS = ['hasCompletedOnboarding', 'lastOnboardingVersion', 'theme'];

function parse(bytes: Buffer, config: ConfigDir): JsonObject {
  const state = parseShallow(decode(bytes), stateFile(config));
  if (isObject(state)) return state;
  throw failure(
    'damaged_state',
    `${stateFile(config)} is ${bytes.length === 0 ? 'empty' : 'cut short or damaged'}.`,
    `Claude keeps copies in ${path.join(config.dir, 'backups')}. Copy the newest one over it.`,
  );
}

export function readState(config: ConfigDir): JsonObject {
  const bytes = readBytes(stateFile(config), LIMIT, { borrow: true });
  return bytes ? parse(bytes, config) : {};
}

/** In the layout that Claude writes, top-level keys and only they are indented by two spaces. */
const KEY_START = Buffer.from('\n  "');

function cutOut(pieces: Buffer[], keys: string[]): unknown {
  const last = pieces.at(-1)!;
  const end = last.lastIndexOf('\n}');
  if (pieces[0]!.toString('latin1', 0, 5) !== '{\n  "' || end < last.length - 3) return undefined;
  const starts = keys.map((key) => `\n  "${key}":`);
  const members: string[] = [];
  // One pass for all keys: a search for each would go through the megabytes once for every key that is absent.
  for (const bytes of pieces) {
    for (let start = bytes.indexOf(KEY_START), next; start >= 0; start = next) {
      next = bytes.indexOf(KEY_START, start + 1);
      const line = bytes.toString('latin1', start, start + 64);
      if ((next >= 0 || bytes === last) && starts.some((wanted) => line.startsWith(wanted)))
        members.push(bytes.toString('utf8', start, next >= 0 ? next - 1 : end));
    }
  }
  return parseShallow(`{${members.join(',')}}`, STATE);
}

/** Some top-level keys, without parsing the megabytes around them. */
export function readStateKeys(config: ConfigDir, keys: string[]): JsonObject {
  const bytes = readBytes(stateFile(config), LIMIT, { borrow: true });
  if (!bytes) return {};
  const found = bytes.length > 8 * KIB ? cutOut([bytes], keys) : undefined;
  return isObject(found) ? found : pick(parse(bytes, config), (key) => keys.includes(key));
}

/**
 * For a launch, which has no time for megabytes. Those are `projects`, so short keys lie near one end of the file.
 * The rest is read only if a key that is `expected` is not among them.
 */
export function glanceAtState(config: ConfigDir, keys: string[], expected?: string): JsonObject {
  const file = stateFile(config);
  const ends = (stat(file)?.size ?? 0) > MIB ? readEnds(file, 128 * KIB) : undefined;
  const found = ends && cutOut(ends, keys);
  return isObject(found) && (!expected || expected in found) ? found : readStateKeys(config, keys);
}

/** Claude files a project under its repository's main checkout. */
export const projectKey = (cwd: string): string => withSlashes(repositoryRoot(cwd) ?? cwd);

export function projectEntry(state: JsonObject, cwd: string): JsonObject {
  return asObject(asObject(state.projects)[projectKey(cwd)]);
}

/** By folder: its trust, its local servers and some figures. */
export function projectEntries(config: ConfigDir): JsonObject {
  return asObject(readStateKeys(config, ['projects']).projects);
}

/** Trust in a folder covers those below it, but not a repository among them. */
export function isTrusted(config: ConfigDir, cwd: string): boolean {
  const projects = projectEntries(config);
  const root = checkoutRoot(cwd);
  const dirs = [repositoryRoot(cwd) ?? cwd, ...ancestors(cwd).filter((dir) => !root || isWithin(root, dir))];
  return dirs.some((dir) => asObject(projects[withSlashes(dir)]).hasTrustDialogAccepted === true);
}
