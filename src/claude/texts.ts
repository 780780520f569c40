// Which strings in Claude's formats a shell will read, and which are permission rules.
import { asArray, asObject, isObject, mapValues, merge, type JsonObject } from '../system/json.js';
import { unique } from '../system/text.js';
import type { Server } from './servers.js';
import type { Settings } from './settings.js';
import { withStatusShim } from './status-line.js';

/** How a path in a text has to be written. */
export type Syntax = 'shell' | 'prose' | 'code' | 'rule' | 'plain';

export type Rewrite = (text: string, syntax: Syntax) => string;

const COMMAND_KEY = /^(command|awsCredentialExport)$|(Helper|Refresh)$/;
const RESTRICTION_KEY = /^(deny|ask|denyRead|denyWrite)$/;

/** Whether a dotted key holds rules that deny or ask. */
export function isRestriction(name: string): boolean {
  return RESTRICTION_KEY.test(name.split('.').at(-1)!);
}

function rewriteRule(rule: string, rewrite: Rewrite): string {
  if (/^(Bash|PowerShell)\(/.test(rule)) return rewrite(rule, 'shell');
  const rewritten = rewrite(rule, 'rule');
  // In a rule, an absolute path begins with two slashes; with one it is relative to the settings file.
  return /^\w+\(\/(?!\/)/.test(rewritten) && !/^\w+\(\//.test(rule) ? rewritten.replace('(/', '(//') : rewritten;
}

/** A program and its arguments, which no shell reads unless the program is one. */
function rewriteProgram(program: JsonObject, rewrite: Rewrite): JsonObject {
  const args = asArray(program.args);
  return mapValues(program, (value, key) => {
    if (key !== 'args' || value !== args) return rewriteValue(value, key === 'command' ? [] : [key], rewrite);
    return args.map((arg, at) =>
      typeof arg === 'string' ? rewrite(arg, /^-\w*c$/.test(String(args[at - 1])) ? 'shell' : 'plain') : arg,
    );
  });
}

function rewriteValue(value: unknown, keys: string[], rewrite: Rewrite, restrict?: Rewrite): unknown {
  const key = keys.at(-1) ?? '';
  if (typeof value === 'string') {
    if (keys[0] === 'permissions' && /^\w+\(/.test(value)) return rewriteRule(value, rewrite);
    return rewrite(value, COMMAND_KEY.test(key) ? 'shell' : 'plain');
  }
  if (Array.isArray(value)) {
    if (restrict && RESTRICTION_KEY.test(key))
      return unique(asArray(value).flatMap((item) => [item, rewriteValue(item, keys, restrict)]));
    const items = value.map((item) => rewriteValue(item, keys, rewrite, restrict));
    return keys[0] === 'permissions' || RESTRICTION_KEY.test(key) ? unique(items) : items;
  }
  if (!isObject(value)) return value;
  if (Array.isArray(value.args)) return rewriteProgram(value, rewrite);
  return mapValues(value, (item, inner) => rewriteValue(item, [...keys, inner], rewrite, restrict));
}

/** With `restrict`, a rule that denies or asks stays as it is, and gains a copy that is rewritten by that. */
export function rewriteSettings(settings: Settings, rewrite: Rewrite, restrict?: Rewrite): Settings {
  return asObject(rewriteValue(settings, [], rewrite, restrict));
}

export function rewriteSetting(value: unknown, keys: string[], rewrite: Rewrite): unknown {
  return rewriteValue(value, keys, rewrite);
}

export function rewriteServer(server: Server, rewrite: Rewrite): Server {
  return rewriteProgram(server, rewrite);
}

/** Any JSON, with its keys, since Claude files projects by their paths. Two keys that become one are merged. */
export function rewriteJson(value: unknown, rewrite: Rewrite, key = ''): unknown {
  if (typeof value === 'string') return rewrite(value, COMMAND_KEY.test(key) ? 'shell' : 'plain');
  if (Array.isArray(value)) return value.map((item) => rewriteJson(item, rewrite));
  if (!isObject(value)) return value;
  if (Array.isArray(value.args)) return rewriteProgram(value, rewrite);
  const entries = new Map<string, unknown>();
  for (const [inner, item] of Object.entries(value)) {
    const [name, rewritten] = [rewrite(inner, 'plain'), rewriteJson(item, rewrite, inner)];
    const other = entries.get(name);
    entries.set(name, isObject(other) && isObject(rewritten) ? merge(rewritten, other) : rewritten);
  }
  return Object.fromEntries(entries);
}

export interface SettingsCommand {
  /** The hook's event, or else the key. */
  when: string;
  isHook: boolean;
  /** A line of shell, a program with its arguments, or a hook's address or prompt. */
  command: string;
  isShell: boolean;
}

/** Everything that settings make Claude run. */
export function commandsIn(settings: Settings): SettingsCommand[] {
  const visit = (value: unknown, keys: string[]): SettingsCommand[] => {
    const [isHook, key] = [keys[0] === 'hooks', keys.at(-1) ?? ''];
    const found = (command: string, isShell = false): SettingsCommand[] => [
      { when: keys[isHook ? 1 : 0]!, isHook, command, isShell },
    ];
    if (typeof value === 'string' && value !== '') {
      if (COMMAND_KEY.test(key) || key === 'processWrapper') return found(value, true);
      return isHook && ['url', 'prompt', 'tool'].includes(key) ? found(value) : [];
    }
    if (Array.isArray(value)) return value.flatMap((item) => visit(item, keys));
    const { command, args } = asObject(value);
    if (command && Array.isArray(args)) return found([command, ...asArray(args)].join(' '));
    return Object.entries(asObject(value)).flatMap(([inner, item]) => visit(item, [...keys, inner]));
  };
  return visit(withStatusShim(settings, undefined), []);
}

/** Skills, agents and the plugins among skills can bring hooks, servers and shell commands of their own. */
export function runsCodeItself(entry: string, read: () => string): boolean {
  if (entry.endsWith('.md'))
    return /^["']?(hooks|mcpServers|permissionMode|allowed-tools)["']?\s*:|!`|```!/m.test(read());
  return /(^|\/)(hooks|\.mcp|\.lsp|plugin)\.json$|\.(sh|py|[cm]?[jt]s|rb|ps1)$/.test(entry);
}

/** Instructions, in which `@path` brings in another file. */
export function mayImport(entry: string): boolean {
  return /^(CLAUDE|rules\/.*)\.md$/.test(entry);
}

/** Passes each relative import through `replace`. Claude finds one beside the real file, not beside a link to it. */
export function replaceImports(text: string, replace: (relative: string) => string | undefined): string {
  return text.replace(/(?<=(?:^|\s)@)(?![~/])(?:[^\s\\#]|\\ )*[^\s\\#.,;:!?)]/g, (typed) => {
    return replace(typed.replaceAll('\\ ', ' '))?.replaceAll(' ', '\\ ') ?? typed;
  });
}

/** A hook, a status line or a server as one line: what it runs, and then the rest. Undefined for any other value. */
export function programText(value: unknown): string | undefined {
  const { hooks, ...group } = asObject(value);
  if (hooks !== undefined && asArray(hooks).length !== 1) return undefined;
  const { command, url, args, type, ...rest } = { ...group, ...asObject(asArray(hooks)[0]) };
  if (typeof (command ?? url) !== 'string') return undefined;
  const details = Object.entries({ ...(command ? { url } : { type }), ...rest }).filter(
    ([, item]) => item !== undefined,
  );
  const more = details.map(([key, item]) => `${key}: ${JSON.stringify(item)}`).join(', ');
  return [command ?? url, ...asArray(args), ...(more ? [`(${more})`] : [])].join(' ');
}
