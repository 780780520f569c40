// The lines in which two text files differ, with secrets masked.
import { structuredPatch } from 'diff';
import type { View } from '../contents/diff.js';
import type { Entry } from '../contents/entry.js';
import { type FileValue, hasRunBit } from '../contents/kinds/file.js';
import { isLog, isSecretFile, isStoredSession, secretsInText } from '../contents/secrets/files.js';
import { findSecrets, maskSecrets } from '../contents/secrets/text.js';
import { decode, MIB } from '../system/files.js';

/** Past these, a file is only said to differ. */
const LARGEST = MIB;
const MOST_EDITS = 2000;

function whyNoLines({ name, value }: Entry<FileValue>): string | undefined {
  const bytes = value.bytes!();
  if (bytes.length > LARGEST) return 'too large to show';
  const text = decode(bytes);
  if (isSecretFile(name) || isLog(name) || isStoredSession(text)) return 'not shown, since it may hold secrets';
  return text.includes('\0') ? 'not text' : undefined;
}

export interface ChangedLines {
  /** As in a unified diff. */
  lines?: string[];
  /** Why there are none. */
  note?: string;
}

/** `view` decides which lines differ, and they are shown as they are. */
export function changedLines(sides: Entry<FileValue>[], view: View, known: string[]): ChangedLines {
  const note = sides.map(whyNoLines).find(Boolean);
  if (note) return { note };
  const [a = '', b = '', viewedA = '', viewedB = ''] = [...sides, ...sides.map(view)].map(({ value }) =>
    decode((value as FileValue).bytes!()),
  );
  // A secret that one side gives away by its name may stand bare on the other.
  const kind = sides[0]!.name.endsWith('.md') ? 'document' : 'live';
  const secrets = [...known, ...[a, b].flatMap((text) => secretsInText(text, 'document').map(({ secret }) => secret))];
  const [left, right] = [a, b].map((text) => maskSecrets(text, kind, findSecrets(text, kind, secrets)).split(/\r?\n/));
  const patch = structuredPatch('', '', viewedA, viewedB, '', '', {
    context: 1,
    maxEditLength: MOST_EDITS,
    stripTrailingCr: true,
  });
  if (!patch) return { note: 'too many changes to show' };
  if (patch.hunks.length === 0 && viewedA !== viewedB) return { note: 'the line endings differ' };
  if (patch.hunks.length === 0)
    return hasRunBit(sides[0]!.value) === hasRunBit(sides[1]!.value) ? { note: 'the encodings differ' } : {};
  const hunks = patch.hunks.flatMap(({ oldStart, newStart, lines }) => {
    let [inA, inB] = [oldStart - 1, newStart - 1];
    const shown = lines.flatMap(([sign]) => {
      if (sign === ' ') inB++;
      return sign === '\\' ? ['\\ No newline at the end'] : [sign + (sign === '+' ? right![inB++]! : left![inA++]!)];
    });
    return [`@@ -${oldStart} +${newStart} @@`, ...shown];
  });
  return { lines: hunks };
}
