// What a config directory has recorded about the folders that Claude worked in.
import path from 'node:path';
import { unlessFailing } from '../system/failure.js';
import { linkStat, listNames, MIB, readBytes } from '../system/files.js';
import {
  asArray,
  asObject,
  asString,
  isEmpty,
  isObject,
  mapValues,
  pick,
  tryParse,
  type JsonObject,
} from '../system/json.js';
import { someOf, unique } from '../system/text.js';
import { type ConfigDir } from './layout.js';
import { serversOf } from './servers.js';
import { projectEntries } from './state.js';
import { planName, readHeading } from './transcript-lines.js';
import { listTranscripts, type Transcript } from './transcripts.js';

export const PROMPTS = 'history.jsonl';

export interface Prompt {
  /** With its line ending, and its bytes as Latin-1, so that even a damaged one is written back as it was. */
  line: string;
  project?: string;
  time: number;
  /** The entries that hold what was pasted into it. */
  pastes: string[];
}

export function readPrompts(dir: string): Prompt[] {
  const text = readBytes(path.join(dir, PROMPTS), 256 * MIB)?.toString('latin1') ?? '';
  return (text.match(/[^\n]+/g) ?? []).map((line) => {
    const { project, timestamp, pastedContents } = asObject(tryParse(Buffer.from(line, 'latin1').toString()));
    const hashes = Object.values(asObject(pastedContents)).map((paste) => asString(asObject(paste).contentHash));
    return {
      line: `${line}\n`,
      project: asString(project),
      time: Number(timestamp) || 0,
      pastes: hashes.flatMap((hash) => (hash && /^\w+$/.test(hash) ? `paste-cache/${hash}.txt` : [])),
    };
  });
}

export const withTrust = (entry: unknown): JsonObject => ({ ...asObject(entry), hasTrustDialogAccepted: true });

export function describeEntry(entry: JsonObject): string {
  const servers = Object.keys(serversOf(entry));
  const trust = entry.hasTrustDialogAccepted ? 'trusted' : 'not trusted';
  return servers.length > 0 ? `${trust}, with ${someOf(servers)}` : trust;
}

/** Claude fills a new entry with empty values, which say nothing. */
const saysSomething = (_key: string, value: unknown): boolean =>
  Boolean(value) && !(typeof value === 'object' && isEmpty(value!));

/** Two entries for one folder as one. Where both have a value, `own` wins. */
export function joinEntries(own: unknown, coming: unknown): JsonObject {
  const [kept, added] = [pick(asObject(own), saysSomething), asObject(coming)];
  const join = (key: string, value: unknown): unknown => {
    if (Array.isArray(value)) return unique([...asArray(value), ...asArray(added[key])]);
    return isObject(value) ? { ...asObject(added[key]), ...value } : value;
  };
  return { ...asObject(own), ...added, ...mapValues(kept, (value, key) => join(key, value)) };
}

export type Placed = Transcript & { cwd?: string };

export function placedTranscripts(dir: string, isWanted?: (folder: string) => boolean): Placed[] {
  return listTranscripts(dir, isWanted).map((one) => ({ ...one, cwd: unlessFailing(() => readHeading(one))?.cwd }));
}

/** Every folder that a conversation, a prompt or an entry names. */
export function foldersWorkedIn(config: ConfigDir, transcripts = placedTranscripts(config.dir)): string[] {
  const named = [
    ...transcripts.map(({ cwd }) => cwd),
    ...(unlessFailing(() => readPrompts(config.dir)) ?? []).map(({ project }) => project),
    ...Object.keys(unlessFailing(() => projectEntries(config)) ?? {}),
  ];
  return unique(named).flatMap((folder) => (folder && path.isAbsolute(folder) ? path.resolve(folder) : []));
}

function filesAt(dir: string, entry: string): string[] {
  const stats = linkStat(path.join(dir, entry));
  if (!stats?.isDirectory()) return stats?.isFile() ? [entry] : [];
  return listNames(path.join(dir, entry)).flatMap((name) => filesAt(dir, `${entry}/${name}`));
}

/** For a transcript, the other files of its conversation: large tool results, checkpoints, tasks, images and plans. */
export function companionsOf(dir: string, entry: string): string[] {
  const [, stem, id] = /^(projects\/[^/]+\/([^/]+))\.jsonl$/.exec(entry) ?? [];
  if (!stem || /^(memory|\.\.?)$/.test(id!)) return [];
  const plans = listNames(path.join(dir, 'plans'));
  const slug = plans.length > 0 ? planName(path.join(dir, entry)) : undefined;
  return [
    stem,
    ...['file-history', 'tasks', 'image-cache', 'uploads'].map((top) => `${top}/${id}`),
    ...plans.flatMap((name) =>
      slug && (name === `${slug}.md` || name.startsWith(`${slug}-agent-`)) ? `plans/${name}` : [],
    ),
  ].flatMap((companion) => filesAt(dir, companion));
}

export const memoryOf = (folder: string): string => `projects/${folder}/memory`;

/** How many days Claude keeps a conversation that is not used. */
export const RETENTION_KEY = 'cleanupPeriodDays';
export const retentionDays = (settings: JsonObject): number => Number(settings[RETENTION_KEY]) || 30;
