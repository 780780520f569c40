// A background job notes the provider and the login's place that it began with, and takes them again when it is resumed.
import path from 'node:path';
import type { Env } from '../system/context.js';
import { listNames, peekJson } from '../system/files.js';
import { asObject, pick } from '../system/json.js';
import { writeJson } from '../system/write.js';
import { inheritedSignIn } from './sign-in.js';
import { CONSOLE_DIR, SECRET_STORE } from './variables.js';

/** Has the stopped jobs of a directory resume with `now` instead. Its background service must not be running. */
export function repointJobs(dir: string, now: Env): void {
  for (const id of listNames(path.join(dir, 'jobs'))) {
    const file = path.join(dir, 'jobs', id, 'state.json');
    const job = peekJson(file);
    const noted = asObject(job.providerEnv);
    const stale = [...inheritedSignIn(noted), SECRET_STORE, CONSOLE_DIR, 'CLAUDE_BG_SESSION_CREDENTIAL'];
    if (job.providerEnv)
      writeJson(file, { ...job, providerEnv: { ...pick(noted, (name) => !stale.includes(name)), ...now } });
  }
}
