// MCP servers, read from files: `claude mcp list` would start them.
import path from 'node:path';
import { peekJson } from '../system/files.js';
import { asArray, asObject, asString, isEmpty, mapValues, pick, sameJson, type JsonObject } from '../system/json.js';
import { ancestors } from '../system/paths.js';
import type { ConfigDir } from './layout.js';
import { projectEntries, projectEntry, readStateKeys } from './state.js';

export type Server = JsonObject;
export type Servers = Record<string, Server>;

export const SERVER_NAME = /^[A-Za-z0-9_-]+$/;
export const SERVERS_KEY = 'mcpServers';
export const PROJECT_SERVERS = '.mcp.json';

export function serversOf(holder: unknown): Servers {
  return mapValues(asObject(asObject(holder).mcpServers), asObject);
}

export function asServerFile(servers: Servers): JsonObject {
  return { mcpServers: servers };
}

/** Claude fills in or leaves out what is implied, depending on how a server was added. */
export function statedPart(server: Server): Server {
  return pick(server, (_key, value) => value !== 'stdio' && !(typeof value === 'object' && isEmpty(value ?? {})));
}

export function sameServer(a: Server, b: Server): boolean {
  return sameJson(statedPart(a), statedPart(b));
}

export function serversInFile(file: string): Servers {
  return serversOf(peekJson(file));
}

export function userServers(config: ConfigDir): Servers {
  return serversOf(readStateKeys(config, ['mcpServers']));
}

/** The servers that belong to one project each. */
export function localServerNames(config: ConfigDir): string[] {
  return Object.values(projectEntries(config)).flatMap((project) => Object.keys(serversOf(project)));
}

/** What a server runs or connects to, as one line. */
export function serverLine({ env, command, url, args, headersHelper }: Server): string {
  const variables = Object.entries(asObject(env)).map(([name, value]) => `${name}=${String(value)}`);
  const helper = asString(headersHelper);
  return [...variables, command ?? url, ...asArray(args)].join(' ') + (helper ? `, with headers from ${helper}` : '');
}

export function transportOf(server: Server): string {
  return typeof server.type === 'string' ? server.type : 'stdio';
}

export interface ConfiguredServer {
  name: string;
  source: 'user' | 'project' | 'local';
  server: Server;
  switchedOff: boolean;
}

/** The servers for a launch in `cwd`, apart from those of plugins. Of two with one name, the later wins. */
export function configuredServers(config: ConfigDir, cwd: string): ConfiguredServer[] {
  const state = readStateKeys(config, ['mcpServers', 'projects']);
  const project = projectEntry(state, cwd);
  const off = [...asArray(project.disabledMcpServers), ...asArray(project.disabledMcpjsonServers)];
  const from = (source: ConfiguredServer['source'], servers: Servers): ConfiguredServer[] =>
    Object.entries(servers).map(([name, server]) => ({ name, source, server, switchedOff: off.includes(name) }));
  return [
    ...from('user', serversOf(state)),
    ...ancestors(cwd)
      .reverse()
      .flatMap((dir) => from('project', serversInFile(path.join(dir, PROJECT_SERVERS)))),
    ...from('local', serversOf(project)),
  ];
}

/** The variables that Claude must expand in a server, leaving out those with a default. */
export function variablesIn(value: unknown): string[] {
  return [...JSON.stringify(value).matchAll(/\$\{([A-Za-z_]\w*)\}/g)].map(([, name]) => name!);
}

/** Whether settings keep a server from starting. Lists that go by command or URL are taken to allow it. */
export function isBlocked({ name, source }: { name: string; source?: string }, settings: JsonObject): boolean {
  const names = (list: unknown): unknown[] => asArray(list).map((entry) => asObject(entry).serverName);
  const allowed = names(settings.allowedMcpServers);
  if (Array.isArray(settings.allowedMcpServers) && !allowed.includes(undefined) && !allowed.includes(name)) return true;
  return (
    names(settings.deniedMcpServers).includes(name) ||
    (source === 'project' && asArray(settings.disabledMcpjsonServers).includes(name))
  );
}
