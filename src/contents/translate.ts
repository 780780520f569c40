// A template is written as if it were `~/.claude`, with a placeholder for the home directory's absolute path.
import { homeConfigDir } from '../claude/layout.js';
import type { Server } from '../claude/servers.js';
import type { Settings } from '../claude/settings.js';
import { rewriteServer, rewriteSettings, type Rewrite } from '../claude/texts.js';
import { rewriteBytes } from './copy.js';
import { clueFinder, homePlaceholder, rebaser } from './references.js';

const HOME = '{{ccp.home}}';

export interface Translator {
  settings: (settings: Settings) => Settings;
  server: (server: Server) => Server;
  file: (entry: string, bytes: Buffer) => Buffer;
}

/** A file with no clue has nothing to rewrite, and is not decoded. */
function translator(
  rewrite: Rewrite,
  hasClue: (bytes: Buffer) => boolean,
  settings: Translator['settings'],
): Translator {
  return {
    settings,
    server: (server) => rewriteServer(server, rewrite),
    file: (entry, bytes) => (hasClue(bytes) ? rewriteBytes(entry, bytes, rewrite) : bytes),
  };
}

export function fromProfile(home: string, dir: string): Translator {
  const rebase = rebaser({ home, from: dir, to: homeConfigDir(home).dir });
  const { hide } = homePlaceholder(home, HOME);
  const rewrite: Rewrite = (text, syntax) => hide(rebase(text, syntax), syntax);
  return translator(rewrite, clueFinder([dir, home]), (settings) => rewriteSettings(settings, rewrite));
}

export function intoProfile(home: string, dir: string): Translator {
  const rebase = rebaser({ home, from: homeConfigDir(home).dir, to: dir });
  const hasClue = clueFinder([homeConfigDir(home).dir]);
  const { fill } = homePlaceholder(home, HOME);
  const rewrite: Rewrite = (text, syntax) => rebase(fill(text, syntax), syntax);
  return translator(
    rewrite,
    (bytes) => bytes.includes(HOME) || hasClue(bytes),
    (settings) => rewriteSettings(rewriteSettings(settings, fill), rebase, rebase),
  );
}
