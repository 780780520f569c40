// What looks like a secret stops an export until someone has settled it. The answers are kept in the template.
import path from 'node:path';
import { SETTINGS, STATE, stateFile } from '../claude/layout.js';
import { entryPrefixes } from '../contents/tree.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { failure, usageFailure } from '../system/failure.js';
import { linkStat } from '../system/files.js';
import { asArray, isEmpty, valueAt } from '../system/json.js';
import { absolutePath, isWithin, withSlashes } from '../system/paths.js';
import { fingerprint, groupBy, unique } from '../system/text.js';
import { covers } from './travel.js';

export interface Suspect {
  /** Relative to the profile. */
  path: string;
  line: number;
  /** Its surroundings, masked. */
  preview: string;
  /** It is in a hook, a rule or a server, and excluding its file leaves out only that. */
  isEntry?: boolean;
}

export interface Found extends Suspect {
  secret: string;
}

export interface Answers {
  /** For each path that goes along, the marks of the look-alikes in it. */
  allow: Record<string, string[]>;
  exclude: string[];
}

export interface Settling {
  allow?: string[];
  exclude?: string[];
  /** Asked once for each file. Without it, what is unsettled is an error. */
  ask?: (suspects: Suspect[]) => Promise<'allow' | 'exclude'>;
}

/** How a report names one setting, and how `--allow` takes it. */
export const settingPlace = (name: string): string => `${SETTINGS}: ${name}`;

function entryOf({ home }: Context, profile: Profile, typed: string): string {
  const setting = /^settings\.json: ?(.+)$/.exec(typed)?.[1];
  if (setting) return settingPlace(setting);
  const file = absolutePath(typed, { home, cwd: profile.dir });
  const entry = file === stateFile(profile) ? STATE : withSlashes(path.relative(profile.dir, file));
  if (entry === STATE || (entry && isWithin(profile.dir, file) && linkStat(file))) return entry;
  throw usageFailure(`${profile.name} has no ${typed}.`, `Give a path inside ${profile.dir}`);
}

const markOf = ({ secret }: Found): string => fingerprint(Buffer.from(secret));

/** The answers of earlier exports, and those of this one. Of two paths that cover a file, the nearer one counts. */
export class Settled {
  private readonly verdicts = new Map<string, 'allow' | 'exclude'>();
  private readonly allowedNow: string[];
  private readonly marks = new Map<string, string[]>();

  constructor(
    context: Context,
    profile: Profile,
    private readonly earlier: Answers,
    private readonly settling: Settling,
  ) {
    const [allow, exclude] = [settling.allow, settling.exclude].map((paths = []) =>
      paths.map((typed) => entryOf(context, profile, typed)),
    ) as [string[], string[]];
    const both = allow.find((entry) => exclude.includes(entry));
    if (both) throw usageFailure(`${both} can't be both allowed and excluded.`);
    const isStanding = (entry: string): boolean => !covers([...allow, ...exclude], entry);
    for (const entry of [...Object.keys(earlier.allow).filter(isStanding), ...allow]) this.verdicts.set(entry, 'allow');
    for (const entry of [...earlier.exclude.filter(isStanding), ...exclude]) this.verdicts.set(entry, 'exclude');
    this.allowedNow = allow;
  }

  verdictOn(entry: string): 'allow' | 'exclude' | undefined {
    return this.verdicts.size > 0
      ? entryPrefixes(entry)
          .map((prefix) => this.verdicts.get(prefix))
          .findLast(Boolean)
      : undefined;
  }

  /** Allowing a folder settles the suspects that were listed, but takes no private file in it along. */
  isAskedFor(entry: string): boolean {
    return this.verdicts.get(entry) === 'allow';
  }

  async settle(found: Found[]): Promise<void> {
    const open: Suspect[] = [];
    for (const [entry, all] of groupBy(found, (suspect) => suspect.path)) {
      const known = asArray(valueAt(this.earlier.allow, [entry]));
      const isSettled = this.verdictOn(entry) === 'exclude' || covers(this.allowedNow, entry);
      const fresh = all.filter((one) => !isSettled && !known.includes(markOf(one)));
      const suspects = [
        ...new Map(fresh.map(({ line, preview, isEntry }) => [line, { path: entry, line, preview, isEntry }])).values(),
      ];
      if (suspects.length > 0 && this.settling.ask) this.verdicts.set(entry, await this.settling.ask(suspects));
      else open.push(...suspects);
      if (this.verdictOn(entry) !== 'exclude') this.marks.set(entry, unique(all.map(markOf)).sort());
    }
    if (open.length === 0) return;
    const lines = open.map((suspect) => `${suspect.path}:${suspect.line}  ${suspect.preview}`);
    const hint =
      'Take each one out. Or, for each file or folder, add --allow PATH if it holds no secret, or --exclude PATH.';
    throw failure('holds_key', ['Nothing was exported, because these look like secrets:', ...lines].join('\n'), hint, {
      suspects: open.map(({ path: entry, line }) => ({ path: entry, line })),
    });
  }

  /** For the next export. `takenAlong` are the files that go only because they were allowed. */
  answers(takenAlong: string[]): Answers | undefined {
    const allow = Object.fromEntries([...takenAlong.map((entry): [string, string[]] => [entry, []]), ...this.marks]);
    const exclude = [...this.verdicts].flatMap(([entry, verdict]) => (verdict === 'exclude' ? [entry] : [])).sort();
    return isEmpty(allow) && exclude.length === 0 ? undefined : { allow, exclude };
  }
}
