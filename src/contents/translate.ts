// A template is written as if it were `~/.claude`, with a placeholder for the home directory's absolute path.
import { homeConfigDir } from '../claude/layout.js';
import type { Server } from '../claude/servers.js';
import type { Settings } from '../claude/settings.js';
import { type Rewrite, rewriteServer, rewriteSettings } from '../claude/texts.js';
import { rewriteBytes } from './copy.js';
import { cluesTo, homePlaceholder, rebaser } from './references.js';

const HOME = '{{ccp.home}}';

export interface Translator {
  settings: (settings: Settings) => Settings;
  server: (server: Server) => Server;
  file: (entry: string, bytes: Buffer) => Buffer;
}

/** A file with none of the `clues` has nothing to rewrite, and is not decoded. */
function translator(rewrite: Rewrite, clues: string[], settings: Translator['settings']): Translator {
  return {
    settings,
    server: (server) => rewriteServer(server, rewrite),
    file: (entry, bytes) => (clues.some((clue) => bytes.includes(clue)) ? rewriteBytes(entry, bytes, rewrite) : bytes),
  };
}

export function fromProfile(home: string, dir: string): Translator {
  const rebase = rebaser({ home, from: dir, to: homeConfigDir(home).dir });
  const { hide } = homePlaceholder(home, HOME);
  const rewrite: Rewrite = (text, syntax) => hide(rebase(text, syntax), syntax);
  return translator(rewrite, [dir, home].flatMap(cluesTo), (settings) => rewriteSettings(settings, rewrite));
}

export function intoProfile(home: string, dir: string): Translator {
  const rebase = rebaser({ home, from: homeConfigDir(home).dir, to: dir });
  const { fill } = homePlaceholder(home, HOME);
  const rewrite: Rewrite = (text, syntax) => rebase(fill(text, syntax), syntax);
  return translator(rewrite, [HOME, ...cluesTo(homeConfigDir(home).dir)], (settings) =>
    rewriteSettings(rewriteSettings(settings, fill), rebase, rebase),
  );
}
