// What one profile's settings, servers and files become in another. A clone and a sync both go by this.
import path from 'node:path';
import { isMadeAgain, isSpareSettings } from '../claude/entries.js';
import type { ConfigDir } from '../claude/layout.js';
import { ownEntry } from '../claude/plugins.js';
import type { Server } from '../claude/servers.js';
import { canTravel } from '../claude/settings-parts.js';
import { withoutHomeExcludes, withoutHomeGuard, withoutStorage, type Settings } from '../claude/settings.js';
import { withoutSignIn, type SignIn } from '../claude/sign-in.js';
import { rewriteServer, rewriteSettings, type Rewrite } from '../claude/texts.js';
import { decode } from '../system/files.js';
import { formatJson, isObject, parseShallow, undotted } from '../system/json.js';
import { isWithin } from '../system/paths.js';
import { isDeadVersion } from './configuration.js';
import { LARGEST_TEXT, rewriteBytes } from './copy.js';
import type { EntryName } from './entry.js';
import { pinImports } from './imports.js';
import { clueFinder, rebaser } from './references.js';
import { isLog } from './secrets/files.js';
import { entryPrefixes, isThirdParty } from './tree.js';

export interface Carrier {
  /** Without the sign-in, and without what ccp or Claude keeps there for that directory alone. */
  settings: (original: Settings, signIn?: SignIn) => Settings;
  server: (server: Server) => Server;
  /** `file` is where the entry really is. */
  file: (entry: string, file: string, bytes: Buffer) => Buffer;
  /** A path in a registry. */
  registered: (file: string) => string;
  rebase: Rewrite;
  /** False for a file that surely does not name the source. */
  mayMention: (bytes: Buffer) => boolean;
}

/** Programs write these as they run, on both sides, so a sync passes over them. */
export function isWrittenInUse(entry: string): boolean {
  return /(^|\/)(\.git|__pycache__|\.DS_Store)(\/|$)|^\.ccp-/.test(entry) || isLog(entry);
}

/** With `isBuild`, the source is nobody's profile: nothing goes on naming it, and its sign-in comes along. */
export function carrier(home: string, source: ConfigDir, dir: string, isBuild = false): Carrier {
  const move = { home, from: source.dir, to: dir };
  const isDead = isDeadVersion(source.dir);
  const isGone = (entry: string): boolean => !isMadeAgain(entry) || (isDead(entry) && !/[*$]/.test(entry));
  const rebaseAll = rebaser(move);
  const rebase = isBuild
    ? rebaseAll
    : rebaser({ ...move, stays: (entry) => !entry || entryPrefixes(entry).some(isGone) });
  const mayMention = clueFinder([source.dir]);

  const settings: Carrier['settings'] = (original, signIn) =>
    isBuild
      ? rewriteSettings(original, rebaseAll)
      : rewriteSettings(
          withoutStorage(withoutSignIn(withoutHomeGuard(withoutHomeExcludes(original, home)), signIn)),
          rebase,
          rebaseAll,
        );

  return {
    rebase,
    mayMention,
    settings,
    server: (server) => rewriteServer(server, rebase),
    file(entry, file, original) {
      if (isThirdParty(entry) || original.length > LARGEST_TEXT) return original;
      const bytes = pinImports(source.dir, { entry, file }, original);
      const spare = isSpareSettings(entry) ? parseShallow(decode(bytes), path.join(source.dir, entry)) : undefined;
      if (isObject(spare)) return Buffer.from(formatJson(settings(spare)));
      return mayMention(bytes) ? rewriteBytes(entry, bytes, rebase) : bytes;
    },
    registered(file) {
      if (!path.isAbsolute(file)) return file;
      // A source that was made with `cp -r` still names the directory that it was copied from.
      const entry = isWithin(source.dir, file) ? path.relative(source.dir, file) : ownEntry(source.dir, file);
      return entry === undefined ? rebaseAll(file, 'plain') : path.join(dir, entry);
    },
  };
}

/** Settings that only declare a plugin, or say where one directory stores things, are not followed. */
export function canFollow({ kind, name }: EntryName): boolean {
  return kind !== 'setting' || canTravel(undotted(name));
}
