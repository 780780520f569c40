// A profile's background service keeps the sign-in that it started with, and gives it to every later job.
import { runningService, STOP_SERVICE } from '../claude/launcher.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { type Failure, failure } from '../system/failure.js';
import { environmentText } from '../system/processes.js';

export function stopServiceHint(name: string): string {
  return `Once its jobs are done, run: ccp exec ${name} -- ${STOP_SERVICE}`;
}

/** `mark` stands for a launch's sign-in, and the service has that of the launch which started it. */
export function staleService({ platform }: Context, { dir, name }: Profile, mark: string): Failure | undefined {
  const pid = runningService(dir);
  const environment = pid && environmentText(pid, platform);
  if (!environment || environment.includes(`"signIn":"${mark}"`)) return undefined;
  const message = `The background service of ${name} was started with another sign-in, or without ccp.`;
  return failure('stale_service', message, stopServiceHint(name));
}
