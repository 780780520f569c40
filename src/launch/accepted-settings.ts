// Whether Claude would load some settings. Its verdict is remembered until they or Claude change.
import { findClaude, releaseOf } from '../claude/binary.js';
import { holdsOnlyOurKeys } from '../claude/settings.js';
import { storePath } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { readText } from '../system/files.js';
import { isObject, tryParse } from '../system/json.js';
import { fingerprint } from '../system/text.js';

function verdictFile(context: Context, bytes: Buffer, claude: string | undefined): string {
  return storePath(context.store, 'cache', 'verdicts', `${releaseOf(claude)}-${fingerprint(bytes)}`);
}

export function needsNoVerdict(bytes: Buffer): boolean {
  const settings = tryParse(bytes.toString());
  return bytes.length === 0 || (isObject(settings) && holdsOnlyOurKeys(settings));
}

/** Why Claude would ignore these settings; empty if it accepts them. */
export async function settingsFaults(
  context: Context,
  bytes: Buffer,
  what: string,
  claude = findClaude(context),
): Promise<string[]> {
  if (needsNoVerdict(bytes)) return [];
  const file = verdictFile(context, bytes, claude);
  if (Number(readText(file)) > Date.now()) return [];
  const { askForVerdict } = await import('./ask-verdict.js');
  return askForVerdict(context, { bytes, what, claude, file });
}
