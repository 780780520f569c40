// What a bare `ccp` prints: where things stand, and what to type next.
import { homeConfigDir } from '../claude/layout.js';
import { adoptable } from '../api/adopt.js';
import { explainSelection, selectProfile } from '../profile/selection.js';
import { liveNames, storePath } from '../profile/store.js';
import { setUpLine } from '../shell/shells.js';
import type { Context } from '../system/context.js';
import { toProblem } from '../system/failure.js';
import { stat } from '../system/files.js';
import { withTilde } from '../system/paths.js';
import { count } from '../system/text.js';
import { problemLines } from './errors.js';
import { table } from './layout.js';
import { type Line, styled } from './output.js';

function standing(context: Context, profiles: number): Line[] {
  try {
    const selection = selectProfile(context);
    return [
      `${count(profiles, 'profile')}. Here: ${selection.profile.name} (${explainSelection(selection, context.home)})`,
    ];
  } catch (error) {
    return problemLines(toProblem(error));
  }
}

export function welcome(context: Context): Line[] {
  const { home, store, env, platform } = context;
  const profiles = liveNames(store).length;
  const hasClaude = stat(homeConfigDir(home).dir);
  const first = [
    hasClaude
      ? ['ccp create work --from default', 'copy your set-up, without its login']
      : ['ccp create work', 'make a profile'],
    ['ccp login work', 'sign it in'],
    ['ccp exec work', 'start Claude in it'],
  ];
  const later = [
    ['ccp list', 'see the profiles'],
    ['ccp exec NAME', 'start Claude in one'],
    ['ccp use NAME', 'choose one for this project'],
  ];
  const steps = [
    ...adoptable(context).map(({ name, dir }) => [
      `ccp adopt ${name} ${withTilde(dir, home)}`,
      'manage this one where it is',
    ]),
    ...(profiles > 0 ? later : first),
    ['ccp --help', 'see all commands'],
  ];
  return [
    'ccp keeps Claude Code accounts, plugins and servers apart in profiles.',
    ...(profiles > 0 ? standing(context, profiles) : []),
    '',
    ...table(steps.map(([command = '', effect = '']) => ['', styled('cyan', command), effect])),
    ...(stat(storePath(store, 'shims'))
      ? []
      : [
          '',
          "To have plain claude follow each project, add to your shell's rc file:",
          ['  ', styled('cyan', setUpLine(env, platform))],
        ]),
  ];
}
