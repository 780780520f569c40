// Changing what profiles hold. A failure in one profile is among its `errors`, and does not stop the others.
import { applyReport, applySource, type ApplyReport } from '../api/apply.js';
import { changeConfigValue } from '../api/config.js';
import * as install from '../api/install.js';
import { moveHistory as move, type Moved } from '../api/move-history.js';
import { changeReport, type ChangeReport } from '../api/report.js';
import { setStatusLine as setLine } from '../api/statusline.js';
import * as following from '../api/sync.js';
import { undo as takeBack, type Undone } from '../api/undo.js';
import { asServerFile, type Servers } from '../claude/servers.js';
import { variableAt } from '../claude/settings-parts.js';
import type { Outcome } from '../contents/change.js';
import type { CommandOptions } from '../contents/command.js';
import { parsePaste } from '../install/paste.js';
import type { Synced } from '../sync/report.js';
import type { Context } from '../system/context.js';
import { usageFailure } from '../system/failure.js';
import { undotted } from '../system/json.js';
import {
  ABORTABLE,
  agree,
  ASKING,
  call,
  CHANGING,
  joined,
  LIST,
  list,
  SWITCH,
  TEXT,
  text,
  yesOrNo,
  type Abortable,
  type Asking,
  type Changing,
  type Profiles,
} from './call.js';
import { progressOf } from './progress.js';

type Change = (context: Context, names: string, options: CommandOptions) => Promise<Outcome[]>;

function inEach(profiles: Profiles, options: Changing, change: Change): Promise<ChangeReport[]> {
  return call(options, CHANGING, async (context) =>
    (await change(context, joined(profiles), progressOf(options))).map(changeReport),
  );
}

export function addMarketplace(profiles: Profiles, source: string, options: Changing = {}): Promise<ChangeReport[]> {
  return inEach(profiles, options, (context, names, more) =>
    install.addMarketplace(context, names, text(source), more),
  );
}

export function removeMarketplace(profiles: Profiles, name: string, options: Changing = {}): Promise<ChangeReport[]> {
  return inEach(profiles, options, (context, names, more) =>
    install.removeMarketplace(context, names, text(name), more),
  );
}

export function installPlugins(
  profiles: Profiles,
  ids: string | string[],
  options: Changing = {},
): Promise<ChangeReport[]> {
  return inEach(profiles, options, (context, names, more) => install.installPlugins(context, names, list(ids), more));
}

export function uninstallPlugins(
  profiles: Profiles,
  ids: string | string[],
  options: Changing = {},
): Promise<ChangeReport[]> {
  return inEach(profiles, options, (context, names, more) => install.uninstallPlugins(context, names, list(ids), more));
}

export function updatePlugins(profiles: Profiles, options: Changing = {}): Promise<ChangeReport[]> {
  return inEach(profiles, options, install.updatePlugins);
}

/** `servers` are by name, as under `mcpServers`. */
export function addServers(
  profiles: Profiles,
  servers: Record<string, object>,
  options: Changing & { replace?: boolean } = {},
): Promise<ChangeReport[]> {
  return call(options, { ...CHANGING, replace: SWITCH }, async (context) => {
    const { servers: parsed, notes } = parsePaste(JSON.stringify(asServerFile(servers as Servers)), 'The servers');
    for (const note of notes) process.emitWarning(note, 'CcpWarning');
    return (await install.addServers(context, joined(profiles), parsed, { ...options, ...progressOf(options) })).map(
      changeReport,
    );
  });
}

export function removeServers(
  profiles: Profiles,
  servers: string | string[],
  options: Changing = {},
): Promise<ChangeReport[]> {
  return inEach(profiles, options, (context, names, more) =>
    install.removeServers(context, names, list(servers), more),
  );
}

export function setStatusLine(profiles: Profiles, isShown: boolean, options: Changing = {}): Promise<ChangeReport[]> {
  return inEach(profiles, options, (context, names) => setLine(context, names, yesOrNo(isShown)));
}

export interface SetOptions extends Abortable, Asking {
  /** `add` and `unset` with a value work on one member of a list. */
  action?: 'set' | 'add' | 'unset';
}

/** `key` is dotted. A value of undefined unsets it. */
export function setConfig(
  profiles: Profiles,
  key: string,
  value: unknown,
  options: SetOptions = {},
): Promise<ChangeReport[]> {
  return call(options, { ...ABORTABLE, ...ASKING, action: TEXT }, async (context) => {
    const { action = value === undefined ? 'unset' : 'set' } = options;
    if (!(action === 'unset' || (value !== undefined && ['set', 'add'].includes(action))))
      throw usageFailure('The action has to be set or add, with a value, or unset.');
    const isText = typeof value === 'string' && variableAt(undotted(text(key))) !== undefined;
    const typed = isText ? value : (JSON.stringify(value) as string | undefined);
    const ask = (question: string): Promise<void> => agree(options, question, undefined);
    return (await changeConfigValue(context, joined(profiles), text(key), typed, { action, ask })).outcomes.map(
      changeReport,
    );
  });
}

export interface SyncOptions extends Changing, Asking<Synced[]> {
  dryRun?: boolean;
  withSecrets?: boolean;
  /** Settles conflicts for the source or for the profile: those of `entries`, or all. */
  settle?: 'theirs' | 'ours';
  entries?: string[];
}

export function sync(profiles: Profiles, options: SyncOptions = {}): Promise<Synced[]> {
  const shape = { ...CHANGING, ...ASKING, dryRun: SWITCH, withSecrets: SWITCH, settle: TEXT, entries: LIST };
  return call(options, shape, (context) => {
    const { settle: side, entries = [] } = options;
    if (side ? !['theirs', 'ours'].includes(side) : entries.length > 0)
      throw usageFailure('settle has to be theirs or ours.');
    return following.syncProfiles(context, joined(profiles), {
      ...options,
      ...progressOf(options),
      settle: side && { side, entries },
      consent: (planned) => agree(options, 'Make these changes?', planned),
    });
  });
}

export function forgetSource(
  profiles: Profiles,
  source: string,
  options: Abortable = {},
): Promise<following.Follows[]> {
  return call(options, ABORTABLE, (context) => following.forgetSource(context, joined(profiles), text(source)));
}

export function setAutoSync(profiles: Profiles, isOn: boolean, options: Abortable = {}): Promise<following.Follows[]> {
  return call(options, ABORTABLE, (context) => following.setAutoSync(context, joined(profiles), yesOrNo(isOn)));
}

export interface ApplyOptions extends Changing, Asking<Synced[]> {
  dryRun?: boolean;
  create?: boolean;
  only?: string[];
  prune?: boolean;
  withSecrets?: boolean;
}

/** `source` is a template, a git URL or a profile. */
export function apply(profiles: Profiles, source: string, options: ApplyOptions = {}): Promise<ApplyReport[]> {
  const shape = {
    ...CHANGING,
    ...ASKING,
    dryRun: SWITCH,
    create: SWITCH,
    only: LIST,
    prune: SWITCH,
    withSecrets: SWITCH,
  };
  return call(options, shape, async (context) => {
    const consent = (planned: Synced[]): Promise<void> => agree(options, 'Make these changes?', planned);
    return (
      await applySource(context, joined(profiles), text(source), { ...options, ...progressOf(options), consent })
    ).map(applyReport);
  });
}

export interface MoveOptions extends Changing {
  from: string;
  to: string;
  dryRun?: boolean;
}

export function moveHistory(dir: string, options: MoveOptions): Promise<Moved> {
  return call(options, { ...CHANGING, from: TEXT, to: TEXT, dryRun: SWITCH }, (context) =>
    move(context, text(dir), { ...options, from: text(options.from), to: text(options.to), ...progressOf(options) }),
  );
}

export function undo(options: Changing & Asking<Undone> & { profile?: string } = {}): Promise<Undone> {
  return call(options, { ...CHANGING, ...ASKING, profile: TEXT }, (context) =>
    takeBack(context, {
      name: options.profile,
      ...progressOf(options),
      ask: (plan) => agree(options, `Take back "${plan.command}"?`, plan),
    }),
  );
}
