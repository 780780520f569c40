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
  /** No tools, servers, plugins, hooks, skills or memory files. */
  lean?: boolean;
  onlyPlugins?: string[];
  withoutPlugins?: string[];
  noPlugins?: boolean;
  onlyMcp?: string[];
  /** A connector is `claude.ai NAME`. */
  withoutMcp?: string[];
  noMcp?: boolean;
  noConnectors?: boolean;
  onlySkills?: string[];
  withoutSkills?: string[];
}

export function hasMasks(masks: Masks): boolean {
  const { onlyPlugins, onlyMcp, onlySkills } = masks;
  const lists = [masks.withoutPlugins, masks.withoutMcp, masks.withoutSkills].flat();
  return [
    onlyPlugins,
    onlyMcp,
    onlySkills,
    masks.lean,
    masks.noPlugins,
    masks.noMcp,
    masks.noConnectors,
    ...lists,
  ].some(Boolean);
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

/** No file lists the connectors, so their names are taken as they are. */
function resolveServers(names: string[], { servers }: Inventory): string[] {
  const known = [...servers.map(({ name }) => name), ...names.filter(claude.isConnector)];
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
  const named = (names: string[] = []): string[] => resolve('plugin', names, ids, (name) => matchingIds(name, ids));
  const [only, without] = [named(masks.onlyPlugins), masks.noPlugins ? ids : named(masks.withoutPlugins)];
  const serving = servers.flatMap(({ name, plugin }) => (plugin && keptServers.includes(name) ? [plugin] : []));
  const conflict = [...only, ...serving].find((id) => without.includes(id));
  if (conflict) throw usageFailure(`${conflict} is both kept and masked.`);

  // Once a lean launch has a tool back, the plugins that guard tools come back too.
  const staying = plugins.filter(
    ({ enabled, guardsTools }) => enabled && !masks.onlyPlugins && (!masks.lean || (hasTools && guardsTools)),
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
  const decided = masks.lean || masks.onlyPlugins ? ids : [...without, ...serving];
  return new Map(decided.map((id) => [id, kept.has(id)]));
}

function resolveSkills(names: string[], { skills, plugins }: Inventory, { mayBePlugins = false } = {}): string[] {
  const known = names.length > 0 ? skills() : [];
  return resolve('skill', names, known, (name) => {
    const owner = plugins.find(
      ({ id, dir }) =>
        dir && standaloneSkills(dir).some((skill) => [skill, `${splitId(id).name}:${skill}`].includes(name)),
    );
    if (!owner || mayBePlugins) return owner ? [name] : [];
    throw failure(
      'plugin_skill',
      `${name} belongs to the plugin ${owner.id}, and Claude can't hide it alone.`,
      `Mask the plugin: --without-plugin ${owner.id}`,
    );
  });
}

function hiddenSkills({ onlySkills, withoutSkills = [], lean }: Masks, inventory: Inventory): string[] {
  const without = resolveSkills(withoutSkills, inventory);
  if (!onlySkills) return without;
  if (lean)
    throw usageFailure('A lean call has no skills.', 'Use --only-skill with --no-plugins and --no-mcp instead.');
  const only = resolveSkills(onlySkills, inventory, { mayBePlugins: true });
  if (only.some((name) => without.includes(name))) throw usageFailure('A skill is both kept and masked.');
  return inventory.skills().filter((name) => !only.includes(name));
}

export interface Masked {
  additions: Additions;
  /** The servers that will still start. */
  servers: string[];
  hasConnectors: boolean;
}

export function applyMasks(masks: Masks, inventory: Inventory, args: ClaudeArguments): Masked {
  const [only, without] = [
    resolveServers(masks.onlyMcp ?? [], inventory),
    resolveServers(masks.withoutMcp ?? [], inventory),
  ];
  if (only.some(claude.isConnector))
    throw usageFailure(
      "Claude can't keep one connector and no other.",
      "Leave the others out: --without-mcp 'claude.ai NAME'",
    );
  if (only.some((name) => masks.noMcp || without.includes(name)))
    throw usageFailure('A server is both kept and masked.');
  const isClosed = Boolean(masks.lean || masks.noMcp || masks.onlyMcp);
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
    ...claude.hideSkills(hiddenSkills(masks, inventory)),
    ...(masks.onlySkills && claude.NO_BUNDLED_SKILLS),
    ...(masks.lean && !hasTools && claude.NO_HOOKS),
  };
  const lean = masks.lean && { flags: claude.leanFlags(args, only.length > 0), env: claude.leanVariables() };
  const starting = inventory.servers.filter(
    ({ name, starts, plugin }) => starts && !denied.includes(name) && plugins.get(plugin ?? '') !== false,
  );
  const hasConnectors = !isClosed && !masks.noConnectors && inventory.hasConnectors();
  return { additions: { settings, ...lean }, servers: unique(starting.map(({ name }) => name)), hasConnectors };
}
