// The lines in which two text files differ, with secrets masked.
import { structuredPatch } from 'diff';
import type { View } from '../contents/diff.js';
import type { Entry } from '../contents/entry.js';
import type { FileValue } from '../contents/kinds/file.js';
import { isLog, isSecretFile, isStoredSession, secretsInText } from '../contents/secrets/files.js';
import { findSecrets, maskSecrets } from '../contents/secrets/text.js';
import { decode, MIB } from '../system/files.js';

/** Past these, a file is only said to differ. */
const LARGEST = MIB;
const MOST_EDITS = 2000;

function textOf({ name, value }: Entry<FileValue>): string | undefined {
  const bytes = value.bytes!();
  const text = bytes.length <= LARGEST && !isSecretFile(name) && !isLog(name) ? decode(bytes) : '\0';
  return text.includes('\0') || isStoredSession(text) ? undefined : text;
}

/** As in a unified diff. `view` decides which lines differ, and they are shown as they are. */
export function changedLines(sides: Entry<FileValue>[], view: View, known: string[]): string[] | undefined {
  const [a, b, viewedA, viewedB] = [...sides, ...sides.map(view)].map((entry) => textOf(entry as Entry<FileValue>));
  if (a === undefined || b === undefined) return undefined;
  // A secret that one side gives away by its name may stand bare on the other.
  const kind = sides[0]!.name.endsWith('.md') ? 'document' : 'live';
  const secrets = [...known, ...[a, b].flatMap((text) => secretsInText(text, 'document').map(({ secret }) => secret))];
  const [left, right] = [a, b].map((text) => maskSecrets(text, kind, findSecrets(text, kind, secrets)).split(/\r?\n/));
  const patch = structuredPatch('', '', viewedA ?? a, viewedB ?? b, '', '', {
    context: 1,
    maxEditLength: MOST_EDITS,
    stripTrailingCr: true,
  });
  return patch?.hunks.flatMap(({ oldStart, newStart, lines }) => {
    let [inA, inB] = [oldStart - 1, newStart - 1];
    const shown = lines.flatMap(([sign]) => {
      if (sign === ' ') inB++;
      return sign === '\\' ? [] : [sign + (sign === '+' ? right![inB++]! : left![inA++]!)];
    });
    return [`@@ -${oldStart} +${newStart} @@`, ...shown];
  });
}
