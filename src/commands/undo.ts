import { Flags } from '@oclif/core';
import { problemsOf } from '../api/report.js';
import { listCommands, undo, type Undone } from '../api/undo.js';
import type { ShownChange } from '../contents/shown.js';
import type { Left } from '../contents/undo-plan.js';
import { withTilde } from '../system/paths.js';
import { timeAgo } from '../system/time.js';
import { changeLines } from '../ui/changes.js';
import { CcpCommand, optional, yesFlag } from '../ui/command.js';
import { namesOf, problemsOnce, saidOnce } from '../ui/once.js';
import { inform, styled, type Line } from '../ui/output.js';
import { runTasks } from '../ui/progress.js';
import { confirm } from '../ui/question.js';

function profileLines(profiles: { profile: string; changes: ShownChange[]; left?: Left[] }[]): Line[] {
  const all = profiles.flatMap(({ profile, changes, left = [] }) => [
    ...changeLines(changes).map((text) => ({ profile, text, isLeft: false })),
    ...left.map(({ kind, name, why }) => ({ profile, text: `left ${kind} ${name}: ${why}`, isLeft: true })),
  ]);
  return saidOnce(all).map(({ profiles: names, text, isLeft }) => [
    '  ',
    styled('bold', namesOf(names)),
    ': ',
    isLeft ? styled('yellow', text) : text,
  ]);
}

const isIdle = (profiles: Undone['profiles']): boolean => profiles.every(({ changes }) => changes.length === 0);

export default class Undo extends CcpCommand {
  static override summary = 'Take back the last command that changed profiles';
  static override description =
    'It works offline, and again goes further back. An entry that has changed since is left as it is. For a removed profile, see ccp restore.';
  static override examples = ['ccp undo', 'ccp undo work --yes', 'ccp undo --list'];
  static override args = { name: optional('Only in these profiles: names joined by commas, or all') };
  static override flags = {
    list: Flags.boolean({ summary: 'Show what each command did, newest first' }),
    yes: yesFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Undo);
    if (flags.list) return this.list(args.name);
    const ask = async ({ command, at, profiles }: Undone): Promise<void> => {
      if (!flags.yes) inform([`To take back "${command}" (${timeAgo(at!)}):`, ...profileLines(profiles)]);
      await confirm(isIdle(profiles) ? 'None of it can be taken back. Pass over it?' : 'Undo it?', flags.yes);
    };
    const undone = await undo(this.context, { name: args.name, ask, runTasks });
    const problems = problemsOnce(undone.profiles.map((outcome) => ({ ...outcome, errors: problemsOf(outcome) })));
    const title = `Took back ${isIdle(undone.profiles) ? 'none of ' : problems.length > 0 ? 'part of ' : ''}"${undone.command}".`;
    const backups = undone.profiles.flatMap(({ profile, backup }) =>
      backup ? [`What ${profile} had before is in ${withTilde(backup, this.context.home)}`] : [],
    );
    this.report(
      undone,
      undone.command ? [title, ...profileLines(undone.profiles), ...backups] : ['There is nothing to undo.'],
      problems,
    );
  }

  private list(name: string | undefined): void {
    const commands = listCommands(this.context, name);
    const lines = commands.flatMap(({ command, at, state, profiles }) => [
      [command, styled('dim', `  ${timeAgo(at)}${state === 'done' ? '' : `, ${state}`}`)],
      ...profileLines(profiles),
    ]);
    this.report(commands, lines.length > 0 ? lines : ['No command has changed a profile yet.']);
  }
}
