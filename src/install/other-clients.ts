// Turns one server, as any MCP client spells it, into Claude's format. What can't be carried over is
// refused, or left out with a note if its loss changes nothing. Keys unknown here are for Claude to judge.
import type { Server } from '../claude/servers.js';
import { failure } from '../system/failure.js';
import { asObject, isEmpty, isObject, mapValues, type JsonObject } from '../system/json.js';

const SYNONYMS = new Map(
  Object.entries({
    serverUrl: 'url',
    httpUrl: 'url',
    uri: 'url',
    transport: 'type',
    transportType: 'type',
    environment: 'env',
    envs: 'env',
  }),
);
const TYPES = new Map(
  Object.entries({
    streamablehttp: 'http',
    http: 'http',
    remote: 'http',
    sse: 'sse',
    ws: 'ws',
    stdio: 'stdio',
    local: 'stdio',
  }),
);
/** Labels, and approvals that Claude keeps in its permission rules instead. */
const DISPENSABLE = ['name', 'description', 'source', 'gallery', 'version', 'autoApprove', 'alwaysAllow', 'trust'];

const PLACEHOLDER = /^(Bearer )?(<[\w -]+>|\[?(YOUR|INSERT|REPLACE)[_ -][\w -]+\]?|[\w-]+[_-]HERE|\.\.\.)$/i;

const isScalar = (value: unknown): boolean => ['string', 'number', 'boolean'].includes(typeof value);

export function isServerLike(value: unknown): boolean {
  const { command, url, uri, serverUrl, httpUrl, type, args } = asObject(value);
  return (
    [command, url, uri, serverUrl, httpUrl, type].some(isScalar) ||
    [command, args].some(Array.isArray) ||
    isScalar(asObject(command).path)
  );
}

class Translation {
  constructor(
    private readonly name: string,
    private readonly notes: string[],
  ) {}

  refuse(fault: string, hint?: string): never {
    throw failure('bad_server', `The server "${this.name}" ${fault}.`, hint);
  }

  /** Claude's key names, with OpenCode's and Zed's forms of `command` spread out. */
  keys(pasted: JsonObject): Server {
    const server: Server = {};
    for (const [given, value] of Object.entries(pasted)) {
      const key = SYNONYMS.get(given) ?? given;
      const saysNothing =
        value === null || (typeof value === 'object' && isEmpty(value)) || ['disabled', 'enabled'].includes(key);
      // Other tools count this in seconds, and Claude ignores so few milliseconds.
      const isDispensable =
        DISPENSABLE.includes(key) ||
        (key === 'timeout' && Number(value) < 1000) ||
        (key === 'tools' && String(value) === '*');
      if (saysNothing && /^(includeTools|tools)$/.test(key))
        this.refuse(`has an empty ${key}, which Claude would take for no limit`);
      else if (saysNothing) continue;
      else if (isDispensable) this.notes.push(`${this.name}: left out ${key}, which Claude does not use.`);
      else if (key in server && server[key] !== value) this.refuse(`has two values for ${key}`);
      else server[key] = value;
    }
    const { command } = server;
    if (Array.isArray(command) && !server.args) return { ...server, command: command[0], args: command.slice(1) };
    if (!isObject(command)) return server;
    const { path, ...rest } = command;
    return this.keys({ ...server, ...rest, command: path });
  }

  text(value: unknown, field: string): string {
    if (!isScalar(value)) this.refuse(`needs text in ${field}`);
    const text = String(value)
      .replace(/\$?\{env:(\w+)\}/g, '${$1}')
      .replaceAll('${userHome}', '${HOME}');
    const editorOnly = /\$\{((?:input|config|command):[^}]*|workspace\w*)\}/.exec(text)?.[1];
    if (editorOnly)
      this.refuse(
        `uses \${${editorOnly}} in ${field}, which only an editor can fill in`,
        'Write the value, or ${NAME} for an environment variable.',
      );
    if (PLACEHOLDER.test(text))
      this.refuse(`still has a placeholder in ${field}`, 'Write the value, or ${NAME} for an environment variable.');
    return text;
  }

  value(value: unknown, key: string): unknown {
    if (key === 'command' || key === 'url') return this.text(value, key).trim();
    if (key === 'type') {
      return (
        TYPES.get(String(value).toLowerCase().replace(/[-_]/g, '')) ??
        this.refuse('has an unknown type', 'Claude knows stdio, http, sse and ws.')
      );
    }
    if (key === 'args')
      return Array.isArray(value) ? value.map((item) => this.text(item, key)) : this.refuse('needs a list in args');
    if (key !== 'env' && key !== 'headers') return value;
    return isObject(value)
      ? mapValues(value, (item, name) => this.text(item, `${key}.${name}`))
      : this.refuse(`needs an object in ${key}`);
  }

  checked(server: Server): Server {
    const { command, url, args, type } = server;
    if (!command === !url) this.refuse(command ? 'has both a command and a url' : 'needs a command or a url');
    if (typeof url === 'string') {
      if (!/^((http|ws)s?:\/\/\S|\$\{)/i.test(url)) this.refuse('needs a url that starts with https:// or http://');
      return { type: type ?? (/^ws/i.test(url) ? 'ws' : /\/sse\/?($|\?)/.test(url) ? 'sse' : 'http'), ...server };
    }
    if (!args && /^[\w.-]+ +\S/.test(String(command)))
      this.refuse('has arguments inside its command', 'Move them into "args".');
    return server;
  }
}

/** Undefined for a server that is switched off. */
export function translateServer(name: string, pasted: unknown, notes: string[]): Server | undefined {
  const translation: Translation = new Translation(name, notes);
  if (!isObject(pasted)) translation.refuse('must be an object with a command or a url');
  if (String(pasted.disabled) === 'true' || String(pasted.enabled) === 'false')
    return void notes.push(`Skipped ${name}, which is disabled.`);
  return translation.checked(mapValues(translation.keys(pasted), (value, key) => translation.value(value, key)));
}
