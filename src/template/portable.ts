// A template is written as if it were `~/.claude`, with a placeholder for the home directory's absolute path.
import { homeConfigDir } from '../claude/layout.js';
import type { Server } from '../claude/servers.js';
import type { Settings } from '../claude/settings.js';
import { type Rewrite, rewriteServer, rewriteSettings } from '../claude/texts.js';
import { rewriteBytes } from '../clone/copy.js';
import { homePlaceholder, rebaser } from '../clone/references.js';

const HOME = '{{ccp.home}}';

export interface Translator {
  settings: (settings: Settings) => Settings;
  server: (server: Server) => Server;
  file: (entry: string, bytes: Buffer) => Buffer;
}

function translator(rewrite: Rewrite, settings: Translator['settings']): Translator {
  return {
    settings,
    server: (server) => rewriteServer(server, rewrite),
    file: (entry, bytes) => rewriteBytes(entry, bytes, rewrite),
  };
}

export function fromProfile(home: string, dir: string): Translator {
  const rebase = rebaser({ home, from: dir, to: homeConfigDir(home).dir });
  const { hide } = homePlaceholder(home, HOME);
  const rewrite: Rewrite = (text, syntax) => hide(rebase(text, syntax), syntax);
  return translator(rewrite, (settings) => rewriteSettings(settings, rewrite));
}

export function intoProfile(home: string, dir: string): Translator {
  const rebase = rebaser({ home, from: homeConfigDir(home).dir, to: dir });
  const { fill } = homePlaceholder(home, HOME);
  const rewrite: Rewrite = (text, syntax) =>
    text.includes(HOME) || text.includes('.claude') ? rebase(fill(text, syntax), syntax) : text;
  return translator(rewrite, (settings) => rewriteSettings(rewriteSettings(settings, fill), rebase, rebase));
}
