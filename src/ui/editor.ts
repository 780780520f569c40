import { supervise } from '../launch/hand-over.js';
import type { Context } from '../system/context.js';
import { failure, usageFailure } from '../system/failure.js';
import { canAsk } from './question.js';

/** Opens a file in the user's editor, and waits. The variable is a command line, as it is for git. */
export async function openInEditor({ env, platform }: Context, file: string): Promise<void> {
  const editor = env.VISUAL || env.EDITOR || (canAsk() && (platform === 'win32' ? 'notepad' : 'vi'));
  if (!editor) throw usageFailure('There is no terminal to edit on, and EDITOR is not set.');
  const [program, args] =
    platform === 'win32'
      ? [env.COMSPEC ?? 'cmd.exe', ['/d', '/c', editor, file]]
      : ['/bin/sh', ['-c', `${editor} "$1"`, 'sh', file]];
  const { code } = await supervise({ program, args, env, notes: [] });
  if (code !== 0) throw failure('editor_failed', `${editor} did not end well, so nothing was changed.`);
}
