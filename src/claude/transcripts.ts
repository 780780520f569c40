// Where conversations lie on disk. What is in them is in transcript-lines.ts.
import path from 'node:path';
import { unlessFailing } from '../system/failure.js';
import { listNames, stat } from '../system/files.js';

export interface Transcript {
  id: string;
  /** Its folder's name in `projects`. */
  folder: string;
  file: string;
  size: number;
  written: number;
}

export const PROJECTS = 'projects';
export const TRANSCRIPT_ENDING = '.jsonl';

/** Claude cuts a longer name here, and adds a hash. */
const LONGEST_FOLDER = 200;

const dashed = (cwd: string): string => cwd.replace(/[^a-zA-Z0-9]/g, '-');

/** The name that Claude files a working directory under. Several can have the same. */
export function projectFolder(cwd: string): string {
  if (cwd.length <= LONGEST_FOLDER) return dashed(cwd);
  const hash = cwd.split('').reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return `${dashed(cwd).slice(0, LONGEST_FOLDER)}-${Math.abs(hash).toString(36)}`;
}

/** Whether, by its name, a folder in `projects` could be that of `dir` or of one below it. */
export function mayLieWithin(dir: string, folder: string): boolean {
  return `${folder}-`.startsWith(dashed(path.join(dir, path.sep)).slice(0, LONGEST_FOLDER));
}

/** Newest first. What can't be read is passed over. */
export function listTranscripts(dir: string, isWanted: (folder: string) => boolean = () => true): Transcript[] {
  const namesIn = (folder: string): string[] => unlessFailing(() => listNames(folder)) ?? [];
  const found: Transcript[] = [];
  for (const folder of namesIn(path.join(dir, PROJECTS)).filter(isWanted)) {
    const place = path.join(dir, PROJECTS, folder, path.sep);
    for (const name of namesIn(place)) {
      if (!name.endsWith(TRANSCRIPT_ENDING) || name.startsWith('agent-')) continue;
      const [id, file] = [name.slice(0, -TRANSCRIPT_ENDING.length), place + name];
      const stats = unlessFailing(() => stat(file));
      if (stats?.isFile() && stats.size > 0) found.push({ id, folder, file, size: stats.size, written: stats.mtimeMs });
    }
  }
  return found.sort(newestFirst);
}

export const newestFirst = (a: Transcript, b: Transcript): number => b.written - a.written;

/** The recorded system prompt names the first profile's memory folder, so it is not used again. */
export function resumeArguments(transcript: string): string[] {
  return [`--resume=${transcript}`, '--system-prompt-snapshot=off'];
}
