// A store can be mounted under another HOME. A hook written with `~` then finds no script, and Claude goes on without it.
import path from 'node:path';
import { commandsIn } from '../claude/texts.js';
import type { SignInFacts } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';
import { failure, unlessFailing } from '../system/failure.js';
import { stat } from '../system/files.js';
import { ancestors, realPath } from '../system/paths.js';
import { shellWord } from '../system/text.js';

const THROUGH_HOME = /(?:(?<![\w/])~|\$HOME|\$\{HOME\})["']{0,2}\/([^\s;|&<>)$*]+)/g;

export function checkHome({ home, store }: Context, { profile, settings }: SignInFacts): void {
  if (store.startsWith(home + path.sep) || store.startsWith(realPath(home) + path.sep)) return;
  for (const { when, command } of commandsIn(settings))
    for (const [, typed] of command.matchAll(THROUGH_HOME)) {
      const relative = typed!.replace(/["']/g, '');
      const isUnder = (dir: string): boolean => Boolean(unlessFailing(() => stat(path.join(dir, relative)))?.isFile());
      const meant = isUnder(home) ? undefined : ancestors(store).slice(0, -1).find(isUnder);
      if (meant)
        throw failure(
          'other_home',
          `The ${when} command of ${profile.name} needs ~/${relative}, which is under ${meant} and not under this HOME, ${home}.`,
          `Set HOME=${shellWord(meant)}, or write the whole path in its settings.`,
        );
    }
}
