// Conversations in the form that Claude writes them, for where a real one would take too long.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';

export const folderOf = (cwd) => cwd.replace(/[^a-zA-Z0-9]/g, '-');
export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

export const said = (role, content, more) => ({ type: role, message: { role, content }, ...more });

/** `lines` are records, or text that is taken as it is. Returns its id and its file. */
export function writeConversation(box, dir, cwd, lines, { id = randomUUID(), daysAgo = 0 } = {}) {
  const file = box.path(dir, 'projects', folderOf(cwd), `${id}.jsonl`);
  const text = lines.map((line) =>
    typeof line === 'string' ? line : jsonLines([{ ...line, ...(line.message && { cwd }), sessionId: id }]),
  );
  box.write({ [file]: text.join('') });
  const time = new Date(Date.now() - daysAgo * 86_400_000);
  fs.utimesSync(file, time, time);
  return { id, file };
}
