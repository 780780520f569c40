// Conversations on disk.
import path from 'node:path';
import { listNames, stat } from '../system/files.js';

export interface Transcript {
  id: string;
  /** Its entry without the ending. A folder of that name holds large tool results and subagents' transcripts. */
  stem: string;
}

export const TRANSCRIPT_ENDING = '.jsonl';

/** Claude cuts a longer name here, and adds a hash. */
const LONGEST_FOLDER = 200;

function isFolderOf(cwd: string, folder: string): boolean {
  const name = cwd.replace(/[^a-zA-Z0-9]/g, '-');
  return name.length > LONGEST_FOLDER ? folder.startsWith(`${name.slice(0, LONGEST_FOLDER)}-`) : folder === name;
}

/** Newest first: those begun in `cwd`, or all. */
export function listTranscripts(dir: string, cwd?: string): Transcript[] {
  return listNames(path.join(dir, 'projects'))
    .filter((folder) => cwd === undefined || isFolderOf(cwd, folder))
    .flatMap((folder) =>
      listNames(path.join(dir, 'projects', folder))
        .filter((name) => name.endsWith(TRANSCRIPT_ENDING) && !name.startsWith('agent-'))
        .map((name) => {
          const id = path.basename(name, TRANSCRIPT_ENDING);
          return {
            id,
            stem: `projects/${folder}/${id}`,
            written: stat(path.join(dir, 'projects', folder, name))?.mtimeMs ?? 0,
          };
        }),
    )
    .sort((a, b) => b.written - a.written);
}

/** The recorded system prompt names the first profile's memory folder, so it is not used again. */
export function resumeArguments(transcript: string): string[] {
  return [`--resume=${transcript}`, '--system-prompt-snapshot=off'];
}
