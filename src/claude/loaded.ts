// What Claude says it has loaded, in ccp's terms. Its answers hold secrets, so only names and counts are taken.
import { setTimeout as sleep } from 'node:timers/promises';
import { asArray, asObject, asString, type JsonObject } from '../system/json.js';
import type { Ask } from './control.js';
import { skillsIn } from './plugin-contents.js';
import type { Settings } from './settings.js';

export type Provenance = 'profile' | 'plugin' | 'project' | 'local' | 'policy' | 'account' | 'environment';

export interface Loaded {
  name: string;
  from: Provenance;
  /** The plugin that brings it. */
  plugin?: string;
}

export interface LoadedServer extends Loaded {
  transport?: string;
  status?: string;
  tools?: number;
  tokens?: number;
}

export interface AllLoaded {
  claudeVersion?: string;
  plugins: (Loaded & { version?: string })[];
  servers: LoadedServer[];
  agents: Loaded[];
  commands: Loaded[];
  skills: Loaded[];
  /** Named by their event. */
  hooks: Loaded[];
  instructions: Loaded[];
  /** Estimated, before the first message. */
  contextTokens: number;
  /** Settings files that Claude dropped. */
  ignored: string[];
}

const PROVENANCE: [RegExp, Provenance][] = [
  [/^plugin/i, 'plugin'],
  [/^project/i, 'project'],
  [/^local/i, 'local'],
  [/^(policy|managed|enterprise)/i, 'policy'],
  [/^(claudeai|synced)/i, 'account'],
  [/^(user|automem)/i, 'profile'],
];

export function provenanceOf(source: unknown): Provenance | undefined {
  return PROVENANCE.find(([pattern]) => pattern.test(String(source)))?.[1];
}

const objects = (value: unknown): JsonObject[] => asArray(value).map(asObject);

/** Leaves out what is built into Claude. */
function loaded(name: unknown, source: unknown, plugin?: unknown): Loaded[] {
  const from = provenanceOf(source);
  return from && !asString(plugin)?.endsWith('@builtin')
    ? [{ name: String(name), from, plugin: asString(plugin) }]
    : [];
}

async function connectedServers(ask: Ask): Promise<JsonObject[]> {
  const deadline = Date.now() + 45_000;
  for (;;) {
    const servers = objects((await ask('mcp_status')).mcpServers);
    if (Date.now() > deadline || servers.every(({ status }) => status !== 'pending')) return servers;
    await sleep(50);
  }
}

function describeServer({ name, scope, status, tools, config }: JsonObject, toolCosts: JsonObject[]): LoadedServer {
  const costs = toolCosts.filter(({ serverName }) => [name, String(name).replace(/[^\w-]/g, '_')].includes(serverName));
  return {
    name: String(name),
    from: String(name).startsWith('plugin:') ? 'plugin' : (provenanceOf(scope) ?? 'profile'),
    transport: asString(asObject(config).type),
    status: String(status),
    tools: asArray(tools).length,
    tokens: costs.reduce((sum, { tokens }) => sum + Number(tokens), 0),
  };
}

function skillsAndCommands(
  usage: JsonObject,
  start: JsonObject,
  plugins: JsonObject[],
  folders: string[],
): Pick<AllLoaded, 'skills' | 'commands'> {
  const listed = objects(asObject(usage.skills).skillFrontmatter);
  const all = listed.map(({ name, source, pluginId, path }) => ({
    items: loaded(name, source, pluginId),
    isSkill: /SKILL\.md$/i.test(String(path)),
  }));

  // What the model may not invoke is only among the slash commands, which do not say what kind they are.
  const known = new Set(listed.map(({ name }) => name));
  const onDisk = new Set([
    ...folders.flatMap(skillsIn),
    ...plugins.flatMap(({ name, path }) => skillsIn(String(path)).map((skill) => `${String(name)}:${skill}`)),
  ]);
  for (const { name, aliases, builtin, description } of objects(start.commands)) {
    const names = [name, ...asArray(aliases)].map(String);
    if (builtin || names.some((one) => known.has(one))) continue;
    const plugin = plugins.find((candidate) => String(name).startsWith(`${String(candidate.name)}:`))?.source;
    all.push({
      items: loaded(name, plugin ? 'plugin' : /\((\w+)\)$/.exec(String(description))?.[1], plugin),
      isSkill: names.some((one) => onDisk.has(one)),
    });
  }
  const ofKind = (skills: boolean): Loaded[] => all.flatMap(({ items, isSkill }) => (isSkill === skills ? items : []));
  return { skills: ofKind(true), commands: ofKind(false) };
}

/** `folders` are the profile's and the project's, where standalone skills lie. */
export async function askWhatIsLoaded(
  ask: Ask,
  connect: boolean,
  folders: string[],
): Promise<AllLoaded & { settings: Settings }> {
  const start = await ask('initialize');
  const servers = connect ? await connectedServers(ask) : [];
  const { sources, errors, effective } = await ask('get_settings');
  const usage = await ask('get_context_usage', { detail: 'summary' });
  const { hooks } = await ask('get_hooks_listing');
  const layers = objects(sources).filter(({ source }) => source !== 'flagSettings');
  const active = objects((await ask('reload_plugins')).plugins).filter(({ path }) => path !== 'builtin');
  const plugins = active.map(({ source: id, version }) => {
    const enabledIn = layers.findLast(({ settings }) => String(id) in asObject(asObject(settings).enabledPlugins));
    const from: Provenance = String(id).endsWith('@inline')
      ? 'environment'
      : (provenanceOf(enabledIn?.source) ?? 'profile');
    return { name: String(id), from, version: asString(version) };
  });
  const hooksAreOff = layers.findLast(({ settings }) => 'disableAllHooks' in asObject(settings));
  return {
    claudeVersion: asString(start.claude_code_version),
    plugins,
    servers: servers.map((server) => describeServer(server, objects(usage.mcpTools))),
    agents: objects(usage.agents).flatMap(({ agentType, source, pluginId }) => loaded(agentType, source, pluginId)),
    ...skillsAndCommands(usage, start, active, folders),
    hooks: objects(hooks)
      .flatMap(({ event, source, pluginName }) => loaded(event, source, pluginName))
      .filter(({ from }) => from === 'policy' || !asObject(hooksAreOff?.settings).disableAllHooks),
    instructions: objects(usage.memoryFiles).flatMap(({ path, type }) => loaded(path, type)),
    contextTokens: Number(usage.totalTokens),
    ignored: objects(errors).map(({ file, path, message }) => [file, path, message].filter(Boolean).join(': ')),
    settings: asObject(effective),
  };
}
