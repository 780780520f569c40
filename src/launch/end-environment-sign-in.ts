import { changeRecord } from '../profile/changes.js';
import type { ProfileRecord } from '../profile/record.js';
import { toProblem } from '../system/failure.js';

/** After a `/login` inside Claude, a later logout must leave the profile with no account rather than the shell's. */
export async function endEnvironmentSignIn(store: string, record: ProfileRecord): Promise<void> {
  // A read-only store is no reason to stop a launch.
  await changeRecord(store, record, (current) => ({ ...current, signIn: 'own' })).catch(toProblem);
}
