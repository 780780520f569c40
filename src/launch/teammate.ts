// The environment for a teammate's pane, from whatever the tmux server had.
import { parseArguments } from '../claude/arguments.js';
import { LAUNCHER, parentOfTeammate, TEAMMATE_VARIABLES } from '../claude/launcher.js';
import { homeConfigDir } from '../claude/layout.js';
import { inheritedSignIn } from '../claude/sign-in.js';
import { isStorageVariable, outsideClaude } from '../claude/variables.js';
import { nearestPlace } from '../profile/choice.js';
import { fromRecord, requireRecordAt, unmanaged } from '../profile/profile.js';
import { quickly, readSignIn } from '../profile/sign-in.js';
import type { Context, Env } from '../system/context.js';
import { failure } from '../system/failure.js';
import { pick } from '../system/json.js';
import { environmentOf } from '../system/processes.js';
import { carriedOver } from './additions.js';
import { callerEnvironment, launchEnvironment } from './environment.js';
import { markOf, type Lead } from './hand-down.js';
import { settingSources } from './invocation.js';

/** Values that the launch inherited can't go on a command line, so they come from the pane or the parent's process. */
function inheritedValues({ name, kept, mark }: Lead, pane: Env, dir: string, args: string[]): Env {
  const matching = (env: Env = {}): Env | undefined => {
    const values = pick(env, (variable) => kept.includes(variable));
    return markOf(values) === mark ? values : undefined;
  };
  const values = matching(pane) ?? matching(environmentOf(parentOfTeammate(dir, args) ?? 0));
  if (values) return values;
  throw failure(
    'other_environment',
    `${name} signs in with ${kept.join(', ')} from the environment, and tmux has other values.`,
    `Start tmux in the profile: ccp exec ${name} -- tmux -L ${name}`,
  );
}

/** `command` is Claude's path and arguments, after any other launcher. */
export function teammateEnvironment(pane: Context, lead: Lead, command: string[]): Env {
  const { store, name, dir, variable, kept, next } = lead;
  const args = command.slice(next.length + 1);
  const asDefault = variable ? unmanaged(name, variable, pane.cwd) : { ...homeConfigDir(pane.home), name };
  const profile = dir ? fromRecord(requireRecordAt(store, lead)) : asDefault;

  const server = callerEnvironment({ ...pane, env: outsideClaude(pane.env) }, profile.dir);
  const values = inheritedValues(lead, server, profile.dir, args);
  const foreign = inheritedSignIn(server, { env: values });
  const env = {
    ...pick(server, (one) => !foreign.includes(one) && !isStorageVariable(one)),
    ...values,
    [LAUNCHER]: next.length > 0 ? JSON.stringify(next) : undefined,
    CCP_HOME: server.CCP_HOME && store,
  };

  const context = { ...pane, store, env };
  const facts = readSignIn(context, profile, quickly);
  const selection = { profile, origin: 'argument' as const, file: nearestPlace(context) };
  return {
    ...launchEnvironment(context, selection, { keepEnv: kept, atTerminal: true }, facts).env,
    ...carriedOver(facts, settingSources(context, profile, parseArguments(args))).env,
    ...pick(pane.env, (one) => TEAMMATE_VARIABLES.includes(one)),
  };
}
