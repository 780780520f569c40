import { runningPids, unseenSession } from '../claude/sessions.js';
import { failure } from '../system/failure.js';
import { shellWord } from '../system/text.js';

/** For what would pull files from under a Claude. */
export function refuseRunning({ name, dir }: { name: string; dir: string }): void {
  const unseen = unseenSession(dir);
  if (unseen)
    throw failure(
      'in_use',
      `Claude may be running in ${name}, in another container or on another machine.`,
      `Once it has ended: rm ${shellWord(unseen)}`,
    );
  refuseActive({ name, dir });
}

/** For a change that can be undone: a marker from elsewhere counts only while it is fresh. */
export function refuseActive({ name, dir }: { name: string; dir: string }): void {
  const pids = runningPids(dir);
  if (pids.length > 0)
    throw failure('in_use', `Claude is running in ${name} (process ${pids.join(', ')}).`, 'End it first.');
}
