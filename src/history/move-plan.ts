// What of one profile's history belongs to the projects under a folder, and what moving it comes to.
import path from 'node:path';
import {
  companionsOf,
  foldersWorkedIn,
  joinEntries,
  memoryOf,
  placedTranscripts,
  readPrompts,
  type Placed,
} from '../claude/projects.js';
import { serversOf } from '../claude/servers.js';
import { mayLieWithin, projectFolder, PROJECTS } from '../claude/transcripts.js';
import type { Change, KindName } from '../contents/entry.js';
import { hasCopy, historyValue } from '../contents/kinds/history.js';
import { KINDS } from '../contents/kinds/index.js';
import { joinPrompts } from '../contents/kinds/prompts.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { linkStat, listNames } from '../system/files.js';
import { repositoryRoot } from '../system/git.js';
import { asObject, sameJson } from '../system/json.js';
import { isWithin, realPath, withSlashes } from '../system/paths.js';
import { groupBy, unique } from '../system/text.js';

export interface Stayed {
  /** An entry of the first profile, or a project's folder. */
  what: string;
  why: string;
}

export class MovePlan {
  readonly gains: Change[] = [];
  readonly losses: Change[] = [];
  readonly left: Stayed[] = [];
  readonly conversations: Placed[] = [];
  readonly memory: string[] = [];
  private readonly seen = new Set<string>();

  constructor(
    private readonly context: Context,
    private readonly dir: string,
    private readonly from: Profile,
    private readonly to: Profile,
  ) {
    const transcripts = placedTranscripts(from.dir);
    // Memory and pastes are found by way of the rest. They go first, so that a move that was cut short can be finished.
    this.addMemory(transcripts);
    this.addPastes();
    for (const transcript of transcripts) this.addConversation(transcript);
    this.addByFolder('prompts', (own, coming) => joinPrompts(own as string[], coming as string[]));
    this.addByFolder('project', joinEntries, (own, coming) => {
      const [ours, theirs] = [own, coming].map((entry) => serversOf(asObject(entry)));
      const name = Object.keys(theirs!).find((key) => key in ours! && !sameJson(ours![key], theirs![key]));
      return name && `${to.name} has another local server named ${name} there.`;
    });
  }

  private isUnder(folder: string | undefined): boolean {
    return path.isAbsolute(folder ?? '') && [this.dir, realPath(this.dir)].some((dir) => isWithin(dir, folder!));
  }

  private mayBeUnder(folder: string): boolean {
    return [this.dir, realPath(this.dir)].some((dir) => mayLieWithin(dir, folder));
  }

  private clashes(entry: string): boolean {
    const { from, to } = this;
    return [entry, ...companionsOf(from.dir, entry)].some(
      (file) => linkStat(path.join(to.dir, file)) && !hasCopy(to, from, file),
    );
  }

  /** A file, or the files in a folder. Returns those that move. */
  private add(entry: string, { isKept = false } = {}): string[] {
    const file = path.join(this.from.dir, entry);
    const stats = this.seen.has(entry) ? undefined : linkStat(file);
    this.seen.add(entry);
    if (!stats) return [];
    if (stats.isDirectory()) return listNames(file).flatMap((name) => this.add(`${entry}/${name}`));
    const value = historyValue(this.from.dir, entry);
    if (!value || this.clashes(entry)) {
      this.left.push({ what: entry, why: value ? `${this.to.name} has another file of that name.` : 'it is a link.' });
      return [];
    }
    if (!historyValue(this.to.dir, entry)) this.gains.push({ kind: 'history', name: entry, after: value });
    if (!isKept) this.losses.push({ kind: 'history', name: entry, before: value });
    return [entry];
  }

  private addConversation(transcript: Placed): void {
    const entry = withSlashes(path.relative(this.from.dir, transcript.file));
    if (!transcript.cwd && this.mayBeUnder(transcript.folder))
      this.left.push({ what: entry, why: 'it does not say which folder it belongs to.' });
    if (!this.isUnder(transcript.cwd)) return;
    if (this.add(entry).length > 0) this.conversations.push(transcript);
  }

  /** Memory is filed under a name that several folders can have: `acme/app` and `acme-app`. */
  private addMemory(transcripts: Placed[]): void {
    const named = [this.dir, ...foldersWorkedIn(this.from, transcripts)];
    const owners = groupBy(unique([...named, ...named.flatMap((cwd) => repositoryRoot(cwd) ?? [])]), projectFolder);
    const begunIn = groupBy(transcripts, ({ folder }) => folder);
    for (const folder of listNames(path.join(this.from.dir, PROJECTS))) {
      const entry = memoryOf(folder);
      if (listNames(path.join(this.from.dir, entry)).length === 0) continue;
      const folders = owners.get(folder) ?? begunIn.get(folder)?.flatMap(({ cwd }) => cwd ?? []) ?? [];
      const outside = folders.find((cwd) => !this.isUnder(cwd));
      if (folders.length > 0 && !outside) this.memory.push(...this.add(entry));
      else if (folders.some((cwd) => this.isUnder(cwd)))
        this.left.push({ what: entry, why: `${outside} uses it too.` });
      else if (!outside && this.mayBeUnder(folder))
        this.left.push({ what: entry, why: 'nothing says which folder it belongs to.' });
    }
  }

  private addPastes(): void {
    const prompts = readPrompts(this.from.dir);
    const kept = new Set(prompts.flatMap(({ project, pastes }) => (this.isUnder(project) ? [] : pastes)));
    for (const { project, pastes } of prompts)
      if (this.isUnder(project)) for (const entry of pastes) this.add(entry, { isKept: kept.has(entry) });
  }

  private addByFolder(
    kind: KindName,
    join: (own: unknown, coming: unknown) => unknown,
    obstacle?: (own: unknown, coming: unknown) => string | undefined,
  ): void {
    const [coming, own] = [this.from, this.to].map((profile) => KINDS[kind].read(this.context, profile, []));
    for (const { name, value } of coming!.filter((entry) => this.isUnder(entry.name))) {
      const before = own!.find((entry) => entry.name === name)?.value;
      const why = obstacle?.(before, value);
      this.gains.push({ kind, name, before, after: join(before, value) });
      if (why) this.left.push({ what: name, why });
      else this.losses.push({ kind, name, before: value });
    }
  }
}
