// Works out what one launch goes without. An unknown name is an error, because Claude would ignore it.
import type { ClaudeArguments } from '../claude/arguments.js';
import * as claude from '../claude/masks.js';
import { standaloneSkills } from '../claude/plugin-contents.js';
import { matchingIds, splitId } from '../claude/plugins.js';
import type { Additions } from '../launch/additions.js';
import { failure, usageFailure } from '../system/failure.js';
import { didYouMean } from '../system/suggest.js';
import { someOf, unique } from '../system/text.js';
import type { Inventory } from './inventory.js';

export interface Masks {
  lean?: boolean;
  onlyPlugin: string[];
  withoutPlugin: string[];
  onlyMcp: string[];
  withoutMcp: string[];
  noMcp?: boolean;
  noConnectors?: boolean;
  withoutSkill: string[];
}

function unknown(kind: string, name: string, known: string[]): Error {
  const hint = known.length > 0 ? `There are: ${someOf(unique(known), 12)}` : undefined;
  return failure(`unknown_${kind}`, `This launch has no ${kind} named "${name}".${didYouMean(name, known)}`, hint);
}

function resolve(kind: string, names: string[], known: string[], matches: (name: string) => string[]): string[] {
  return names.map((name) => {
    const [match, another] = known.includes(name) ? [name] : unique(matches(name));
    if (!match) throw unknown(kind, name, known);
    if (another) throw usageFailure(`"${name}" could be ${match} or ${another}.`, 'Give the full name.');
    return match;
  });
}

function resolveServers(names: string[], { servers }: Inventory): string[] {
  const known = servers.map(({ name }) => name);
  return resolve('server', names, known, (name) =>
    known.filter((full) => full.startsWith('plugin:') && full.endsWith(`:${name}`)),
  );
}

/** Whether each plugin is on, for those where the launch decides. */
function pluginStates(
  masks: Masks,
  { plugins, servers }: Inventory,
  keptServers: string[],
  hasTools: boolean,
): Map<string, boolean> {
  const ids = plugins.map(({ id }) => id);
  const named = (names: string[]): string[] => resolve('plugin', names, ids, (name) => matchingIds(name, ids));
  const [only, without] = [named(masks.onlyPlugin), named(masks.withoutPlugin)];
  const serving = servers.flatMap(({ name, plugin }) => (plugin && keptServers.includes(name) ? [plugin] : []));
  const conflict = [...only, ...serving].find((id) => without.includes(id));
  if (conflict) throw usageFailure(`${conflict} is both kept and masked.`);

  // Once a lean launch has a tool back, the plugins that guard tools come back too.
  const staying = plugins.filter(
    ({ enabled, guardsTools }) => enabled && only.length === 0 && (!masks.lean || (hasTools && guardsTools)),
  );
  const kept = new Set([...only, ...serving, ...staying.map(({ id }) => id).filter((id) => !without.includes(id))]);
  for (const id of kept) {
    for (const needed of plugins.find((plugin) => plugin.id === id)?.dependencies ?? []) {
      if (without.includes(needed))
        throw failure(
          'needed_plugin',
          `${needed} can't be masked, because ${id} needs it.`,
          `Mask ${id} too, or keep both.`,
        );
      kept.add(needed);
    }
  }
  const decided = masks.lean || only.length > 0 ? ids : [...without, ...serving];
  return new Map(decided.map((id) => [id, kept.has(id)]));
}

function resolveSkills(names: string[], { skills, plugins }: Inventory): string[] {
  const known = names.length > 0 ? skills() : [];
  return resolve('skill', names, known, (name) => {
    const owner = plugins.find(
      ({ id, dir }) =>
        dir && standaloneSkills(dir).some((skill) => [skill, `${splitId(id).name}:${skill}`].includes(name)),
    );
    if (!owner) return [];
    throw failure(
      'plugin_skill',
      `${name} belongs to the plugin ${owner.id}, and Claude can't hide it alone.`,
      `Mask the plugin: --without-plugin ${owner.id}`,
    );
  });
}

export interface Masked {
  additions: Additions;
  /** The servers that will still start. */
  servers: string[];
}

export function applyMasks(masks: Masks, inventory: Inventory, args: ClaudeArguments): Masked {
  const [only, without] = [resolveServers(masks.onlyMcp, inventory), resolveServers(masks.withoutMcp, inventory)];
  if (only.some((name) => masks.noMcp || without.includes(name)))
    throw usageFailure('A server is both kept and masked.');
  const isClosed = Boolean(masks.lean || masks.noMcp) || only.length > 0;
  const denied = isClosed
    ? unique(inventory.servers.map(({ name }) => name)).filter((name) => !only.includes(name))
    : without;

  const hasTools = only.length > 0 || Boolean(claude.chosenTools(args)?.length);
  const plugins = pluginStates(masks, inventory, only, hasTools);
  const settings = {
    ...claude.switchPlugins(plugins),
    ...claude.denyServers(denied),
    ...(isClosed && claude.allowOnlyServers(only)),
    ...((isClosed || masks.noConnectors) && claude.NO_CONNECTORS),
    ...claude.hideSkills(resolveSkills(masks.withoutSkill, inventory)),
    ...(masks.lean && !hasTools && claude.NO_HOOKS),
  };
  const lean = masks.lean && { flags: claude.leanFlags(args, only.length > 0), env: claude.leanVariables() };
  const starting = inventory.servers.filter(
    ({ name, starts, plugin }) => starts && !denied.includes(name) && plugins.get(plugin ?? '') !== false,
  );
  return { additions: { settings, ...lean }, servers: unique(starting.map(({ name }) => name)) };
}
