// Each question to Claude takes a tenth of a second. So one that found nothing wrong is not asked again while its basis stays.
import { hash } from 'node:crypto';
import { findClaude, releaseOf } from '../claude/binary.js';
import { storePath } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { unlessFailing } from '../system/failure.js';
import { stat } from '../system/files.js';
import { ageOf, DAY } from '../system/time.js';
import { writeFile } from '../system/write.js';
import type { Finding } from './finding.js';

/** Claude also goes by what ccp can't see, such as the Keychain. */
const TRUSTED_FOR = DAY;

export async function unlessKnownSound(
  context: Context,
  basis: unknown[],
  ask: () => Promise<Finding[]>,
): Promise<Finding[]> {
  const mark = storePath(
    context.store,
    'cache',
    'sound',
    hash('sha256', JSON.stringify([releaseOf(findClaude(context)), basis])),
  );
  if (ageOf(stat(mark)?.mtimeMs ?? 0) < TRUSTED_FOR) return [];
  const findings = await ask();
  if (findings.length === 0 && stat(context.store))
    unlessFailing(() => writeFile(mark, '', undefined, { durable: false }));
  return findings;
}
