// Each conversation's folder and title, as they may be shown. Opening thousands of transcripts is slow, so these are kept.
import fs from 'node:fs';
import path from 'node:path';
import { readHeading } from '../claude/transcript-lines.js';
import type { Held } from '../profile/conversations.js';
import { FORMAT } from '../profile/format.js';
import { profileId } from '../profile/profile.js';
import { noteFile } from '../profile/store.js';
import { unlessFailing } from '../system/failure.js';
import { readText } from '../system/files.js';
import { asArray, asObject, tryParse } from '../system/json.js';
import { groupBy } from '../system/text.js';
import { asTitle } from './excerpt.js';

type Row = [id: string, size: number, written: number, cwd: string | null, title: string | null];

/** Fewer are read sooner than they are looked up. */
const WORTH_KEEPING = 200;

export function headingOf(held: Held): Row {
  const { cwd, title } = unlessFailing(() => readHeading(held)) ?? {};
  return [held.id, held.size, held.written, cwd ?? null, title ? asTitle(title) : null];
}

function keptRows(file: string): Map<unknown, Row> {
  const { format, rows } = asObject(tryParse(unlessFailing(() => readText(file))));
  return new Map((format === FORMAT ? asArray(rows) : []).map((row) => [asArray(row)[0], row as Row]));
}

/** For all the conversations of some profiles. What is kept of those that have gone is dropped. */
export function headingsOf(store: string, all: Held[]): Map<Held, Row> {
  const found = new Map<Held, Row>();
  for (const [profile, own] of groupBy(all, (held) => held.profile)) {
    const file = noteFile(store, 'history', profileId(profile));
    const kept = keptRows(file);
    const rows = own.map((held) => {
      const row = kept.get(held.id);
      found.set(held, row?.[1] === held.size && row[2] === held.written ? row : headingOf(held));
      return found.get(held)!;
    });
    const isNews = rows.length !== kept.size || rows.some((row) => row !== kept.get(row[0]));
    if (!isNews || (kept.size === 0 && rows.length < WORTH_KEEPING)) continue;
    // One that is cut short is only made again.
    unlessFailing(() => {
      fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
      fs.writeFileSync(file, JSON.stringify({ format: FORMAT, rows }), { mode: 0o600 });
    });
  }
  return found;
}
