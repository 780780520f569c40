// Syncs some profiles: plans them all, asks once, fetches what is locked, and then changes sources before their followers.
import pMap from 'p-map';
import type { PluginState } from '../claude/plugin-state.js';
import { changeChecker, changeProfiles, type Plan } from '../contents/change.js';
import { beginCommand, type Command, withLocked } from '../contents/command.js';
import type { Change } from '../contents/entry.js';
import { followingChanges, stateChange } from '../contents/kinds/sync.js';
import { formatSeen } from '../contents/seen.js';
import { sourceName, sourceNames } from '../profile/following.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { errorCode, toProblem, unlessFailing } from '../system/failure.js';
import { groupBy, unique } from '../system/text.js';
import { depthOf } from './order.js';
import type { SyncPlan } from './plan.js';
import { prepare, type Prepared, type SyncRequest } from './prepare.js';
import { reportOf, type Synced, withOutcome } from './report.js';
import { Sources } from './sources.js';

export interface SyncRunOptions extends SyncRequest {
  dryRun?: boolean;
  /** A refusal stops only its own profile. */
  isEachAlone?: boolean;
  /** Called if there is something to do. Throws unless the user agrees. */
  consent?: (planned: Synced[]) => Promise<void>;
}

interface Step {
  profile: Profile;
  report: Synced;
  prepared?: Prepared;
  plan?: SyncPlan;
}

class Run {
  constructor(
    private readonly command: Command,
    private readonly reader: Sources,
    private readonly options: SyncRunOptions,
  ) {}

  private refuse(step: Step, error: unknown): void {
    if (!this.options.isEachAlone || errorCode(error) === 'interrupted') throw error;
    step.plan = undefined;
    step.report = { ...step.report, changes: [], refusal: toProblem(error) };
  }

  /** With the sync's own notes, which are recorded only along with something that the user would want to undo. */
  private changesOf({ sources }: Prepared, profile: Profile, plan: SyncPlan): Change[] {
    const { context } = this.command;
    if (this.options.isForgotten) return plan.changes;
    const changes = [...plan.changes, ...(this.options.applied ? followingChanges(context, profile, { sources }) : [])];
    if (changes.length + plan.declined.length === 0) return [];
    return [...changes, stateChange(context, profile, (failed) => formatSeen(plan.seen(failed)))];
  }

  private hasWork({ profile, prepared, plan }: Step): boolean {
    return Boolean(plan && this.changesOf(prepared!, profile, plan).length > 0);
  }

  private async preview(profile: Profile, all: Profile[]): Promise<Step> {
    const { context } = this.command;
    const step: Step = { profile, report: reportOf(context, { profile, sources: [], problems: [], heldBack: [] }) };
    try {
      step.report.sources = sourceNames(context, profile);
      step.prepared = await prepare(context, this.reader, profile, this.options);
      step.plan = step.prepared.plan?.(profile);
      step.report = reportOf(context, step.prepared, step.plan);
      if (step.plan?.changes.length) changeChecker(context, all)(profile, step.plan.changes);
      this.reader.expect(profile, step.plan?.changes ?? []);
    } catch (error) {
      this.refuse(step, error);
    }
    return step;
  }

  private async fetchLocked(step: Step): Promise<void> {
    const pinned = step.plan?.changes.filter(({ after }) => (after as PluginState | undefined)?.isPinned) ?? [];
    for (const template of unique(pinned.flatMap((change) => step.plan!.layerOf(change)?.template ?? [])))
      await this.reader.fetchLocked(template).catch((error: unknown) => this.refuse(step, error));
  }

  private async change(steps: Step[]): Promise<void> {
    const { command, options } = this;
    const plan: Plan = (profile) => {
      const step = steps.find((one) => one.profile.dir === profile.dir)!;
      const planned = step.prepared!.plan?.(profile);
      step.report = reportOf(command.context, step.prepared!, planned);
      return planned ? this.changesOf(step.prepared!, profile, planned) : [];
    };
    const source = options.applied && `The settings of ${sourceName(command.context, options.applied)}`;
    try {
      const outcomes = await changeProfiles(
        command,
        steps.map(({ profile }) => profile),
        plan,
        { isEachAlone: options.isEachAlone, source },
      );
      for (const [at, step] of steps.entries()) step.report = withOutcome(step.report, outcomes[at]!);
    } catch (error) {
      // Claude judges for all at once, and what it rejects may be meant for only one of them.
      if (steps.length === 1 || errorCode(error) === 'interrupted') return this.refuse(steps[0]!, error);
      for (const step of steps) await this.change([step]);
    }
  }

  private async carryOut(steps: Step[]): Promise<void> {
    const { command, reader } = this;
    for (const step of steps.filter((one) => this.hasWork(one)))
      step.prepared = await prepare(command.context, reader, step.profile, this.options).catch(
        (error: unknown) => void this.refuse(step, error),
      );
    const [busy, idle] = [
      steps.filter((step) => this.hasWork(step)),
      steps.filter((step) => step.plan && !this.hasWork(step)),
    ];
    if (busy.length > 0) await this.change(busy);
    for (const { profile } of steps) reader.forget(profile);
    if (this.options.isForgotten) return;
    for (const { profile, prepared, plan } of idle)
      await withLocked(command, [profile], () => prepared!.noteIdle(plan!)).catch(toProblem);
  }

  async run(profiles: Profile[]): Promise<Synced[]> {
    const { dryRun, consent } = this.options;
    const depths = groupBy(profiles, (profile) => unlessFailing(() => depthOf(this.command.context, profile)) ?? 0);
    const waves: Step[][] = [];
    for (const [, wave] of [...depths].sort(([a], [b]) => a - b))
      waves.push(await pMap(wave, (profile) => this.preview(profile, profiles), { concurrency: 1 }));

    const steps = waves.flat();
    const reports = (): Synced[] => steps.map(({ report }) => report);
    if (dryRun) return reports();
    if (steps.some(({ plan }) => plan?.changes.length)) await consent?.(reports());
    for (const step of steps) await this.fetchLocked(step);
    for (const wave of waves) await this.carryOut(wave);
    return reports();
  }
}

export function runSync(
  command: Command,
  reader: Sources,
  profiles: Profile[],
  options: SyncRunOptions,
): Promise<Synced[]> {
  return new Run(command, reader, options).run(profiles);
}

/** Changes nothing, and fetches nothing. */
export function syncStatus(context: Context, profiles: Profile[]): Promise<Synced[]> {
  return runSync(beginCommand(context, 'sync'), new Sources(context, 'kept'), profiles, {
    dryRun: true,
    isEachAlone: true,
  });
}
