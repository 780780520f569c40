// Brings a profile in line with a template. The plan comes from what is there now, so running it again finishes the job.
import { settingsFile } from '../claude/layout.js';
import { userInstalls } from '../claude/plugins.js';
import { type Servers, variablesIn } from '../claude/servers.js';
import { settingsEnv } from '../claude/settings.js';
import { readSettings } from '../claude/settings-file.js';
import type { Workplace } from '../install/job.js';
import { rehearseServers } from '../install/servers.js';
import { checkSettings } from '../launch/checks.js';
import { claudeIn } from '../launch/claude-in.js';
import { Backup } from '../profile/backups.js';
import { type Profile, profileId, requireDirectory } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { failure, type Problem, toProblem } from '../system/failure.js';
import { formatJson } from '../system/json.js';
import { unique } from '../system/text.js';
import { type Change, describeChange, type Step } from './change.js';
import { planFiles, planSettings, settingsAfter, type Target } from './plan-files.js';
import { pendingServers, planInstalls } from './plan-installs.js';
import { intoProfile } from '../contents/translate.js';
import type { Template } from './template.js';

export interface Plan {
  template: Template;
  target: Target;
  steps: Step[];
  servers: Servers;
}

export interface Applied {
  done: Change[];
  failed: (Change & Problem)[];
  /** Variables that are not set, and plugins at another version. */
  notes: string[];
  backup?: string;
}

export function planApply(context: Context, profile: Profile, template: Template, prune = false): Plan {
  const target = {
    profile: requireDirectory(profile),
    context,
    translate: intoProfile(context.home, profile.dir),
    prune,
  };
  const servers = pendingServers(template.manifest, target);
  const steps = [
    ...planFiles(template, target),
    ...planSettings(template, target),
    ...planInstalls(template.manifest, servers, target),
  ];
  return { template, target, steps, servers };
}

export const changeOf = ({ action, kind, name }: Change): Change => ({ action, kind, name });

export function remarks({ env }: Context, { template: { manifest }, target: { profile } }: Plan): string[] {
  const given = { ...env, ...settingsEnv(readSettings(profile.dir)) };
  const unset = unique([...manifest.variables, ...variablesIn(manifest.mcpServers)]).filter((name) => !given[name]);
  const otherVersions = userInstalls(profile.dir).flatMap(({ id, version }) => {
    const expected = manifest.plugins[id]?.version;
    return expected && expected !== version ? [`${id} is at ${version}, and the template has ${expected}.`] : [];
  });
  return [...(unset.length > 0 ? [`Set before a launch: ${unset.join(', ')}`] : []), ...otherVersions];
}

/** Claude judges the settings and the servers before anything lands. */
async function check(context: Context, { template, target, steps, servers }: Plan): Promise<void> {
  const settings = settingsAfter(readSettings(target.profile.dir), template, target);
  const what = `${settingsFile(template.dir)} with the settings of ${target.profile.name}`;
  const isChanging = steps.some(({ kind }) => kind === 'settings');
  const checks = [
    checkSettings(context, isChanging ? Buffer.from(formatJson(settings)) : undefined, what),
    rehearseServers(context, servers),
  ];
  for (const result of await Promise.allSettled(checks)) if (result.status === 'rejected') throw result.reason;
}

export async function applyPlan(context: Context, plan: Plan, signal?: AbortSignal): Promise<Applied> {
  const { profile } = plan.target;
  if (plan.steps.length > 0) await check(context, plan);
  const backup = new Backup(context.store, profileId(profile));
  const place = (): Workplace => ({ profile, claude: claudeIn(context, profile) });
  const applied: Applied = { done: [], failed: [], notes: [] };
  for (const step of plan.steps) {
    signal?.throwIfAborted();
    try {
      await step.run(backup, place);
      applied.done.push(changeOf(step));
    } catch (error) {
      applied.failed.push({ ...changeOf(step), ...toProblem(error) });
    }
  }
  return { ...applied, notes: remarks(context, plan), backup: backup.location };
}

/** For a new profile, which is either whole or not made. */
export async function applyWhole(
  context: Context,
  profile: Profile,
  template: Template,
  signal: AbortSignal,
): Promise<Applied> {
  const applied = await applyPlan(context, planApply(context, profile, template), signal);
  const [first] = applied.failed;
  if (first) throw failure(first.code, `Could not ${describeChange(first)}: ${first.message}`, 'No profile was made.');
  return applied;
}
