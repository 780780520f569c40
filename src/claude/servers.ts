// MCP servers, read from files: `claude mcp list` would start them.
import path from 'node:path';
import { peekJson } from '../system/files.js';
import { asArray, asObject, type JsonObject, mapValues } from '../system/json.js';
import { ancestors } from '../system/paths.js';
import type { ConfigDir } from './layout.js';
import { projectEntry, readStateKeys } from './state.js';

export type Server = JsonObject;
export type Servers = Record<string, Server>;

export const SERVER_NAME = /^[A-Za-z0-9_-]+$/;
export const PROJECT_SERVERS = '.mcp.json';

export function serversOf(holder: unknown): Servers {
  return mapValues(asObject(asObject(holder).mcpServers), asObject);
}

export function serversInFile(file: string): Servers {
  return serversOf(peekJson(file));
}

export function userServers(config: ConfigDir): Servers {
  return serversOf(readStateKeys(config, ['mcpServers']));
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
