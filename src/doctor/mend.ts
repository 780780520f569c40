import { beginCommand } from '../contents/command.js';
import type { Context } from '../system/context.js';
import { toProblem } from '../system/failure.js';
import { examine } from './examine.js';
import type { Finding } from './finding.js';

export interface Mended {
  fixed: Finding[];
  findings: Finding[];
  backups: string[];
}

const keyOf = ({ profile, message }: Finding): string => `${profile} ${message}`;

/** Mending one thing can bring another to light, so it looks until nothing is new. */
export async function mendAll(context: Context, names?: string[]): Promise<Mended> {
  const command = beginCommand(context, 'doctor --fix');
  const tried = new Map<string, Finding>();
  const mend = async (finding: Finding): Promise<void> => {
    tried.set(keyOf(finding), finding);
    try {
      await finding.mend!(command);
    } catch (error) {
      tried.set(keyOf(finding), { ...finding, fix: `${toProblem(error).message} Then: ${finding.fix}` });
    }
  };

  for (;;) {
    const findings = await examine(context, names);
    const untried = findings.filter((finding) => finding.mend && !tried.has(keyOf(finding)));
    // Until a link into another profile is a copy, nothing can be written there.
    const links = untried.filter(({ code }) => code === 'foreign_link');
    for (const finding of links.length > 0 ? links : untried) await mend(finding);
    if (untried.length > 0) continue;
    const remaining = new Set(findings.map(keyOf));
    return {
      fixed: [...tried.values()].filter((finding) => !remaining.has(keyOf(finding))),
      findings: findings.map((finding) => tried.get(keyOf(finding)) ?? finding),
      backups: [...command.recordings.values()].flatMap(({ location }) => location ?? []),
    };
  }
}
