// Finds the secrets in an MCP server, and puts `${VARIABLE}` in their place. In doubt, a value is a secret.
import type { Server } from '../../claude/servers.js';
import { OWN_PREFIX } from '../../claude/variables.js';
import { asArray, asObject, mapValues } from '../../system/json.js';
import { findSecrets } from './text.js';
import { isSecretValue } from './values.js';
import { isSecretName, isWordy, looksRandom } from './words.js';

export interface ServerSecret {
  variable: string;
  /** Such as "notes: env.TOKEN". */
  where: string;
  value: string;
}

const holdsSecret = (text: string): boolean => findSecrets(text, 'live').length > 0;

type Hide = (value: string, label: string) => string;

const VARIABLE_ONLY = /^(\$\{\w+(:-)?\})*$/;
const PATH = /^(\.{0,2}\/|~\/|\$\{HOME\}\/|\{\{[\w.]+\}\}|[A-Za-z]:[\\/])/;
const PLAIN =
  /^(\d[\d.]{0,7}|[a-z]{1,12}|[A-Z]{1,8}|[a-z]{2}-[a-z]+-\d|\d{4}-\d\d-\d\d|(application|text)\/[\w, /.+-]+)$/;
const PLAIN_NAME =
  /(^|[_-])(model|tz|timezone|region|host|user(name)?|email|level|mode|lang|locale|version|env|profile|tool(set)?s|options|project|database|name|type|transport|format|org|team|workspace|scope)$/i;
const URL_START = /^[a-z][\w+.:-]*:\/\//i;

function hideInUrl(url: string, hide: Hide): string {
  const [, scheme = '', user, host = '', rest = '', query = ''] =
    /^(.*?:\/\/)(?:([^/?#;]*|[^/?#;:]*:(?!\d+\/)[^?;]*)@)?([^/?#;]*)([^?#;]*)(.*)$/s.exec(url)!;
  const login =
    user === undefined
      ? ''
      : `${user.replace(/^([^:]*:)?(.*)$/s, (_all, name: string = '', password: string) => name + hide(password, 'PASSWORD'))}@`;
  const route = rest.replace(/[^/]+/g, (segment) =>
    looksRandom(segment) || holdsSecret(segment) ? hide(segment, 'URL_KEY') : segment,
  );
  const parameters = query.replace(
    /([^?#&;=]+)=([^&#;]*)/g,
    (_all, name: string, value: string) => `${name}=${hideNamed(name, value, hide)}`,
  );
  return scheme + login + host + route + parameters;
}

function hideNamed(name: string, value: string, hide: Hide): string {
  const [, scheme = '', rest = ''] = /^((?:Bearer|Basic|Token) +)?(.*)$/is.exec(value)!;
  if (scheme || (isSecretName(name) && !/^(oauth2?|none|basic|bearer)$/.test(value))) return scheme + hide(rest, name);
  if (URL_START.test(value)) return hideInUrl(value, hide);
  const isPlain = PLAIN.test(value) || (PLAIN_NAME.test(name) && isWordy(value));
  return (isPlain && !isSecretValue(name, value)) || (PATH.test(value) && !holdsSecret(value))
    ? value
    : hide(value, name);
}

function hideInArgument(argument: string, previous: string, hide: Hide): string {
  const flag = /^--?([\w-]+)$/.exec(previous)?.[1];
  if (flag && isSecretName(flag) && !argument.startsWith('-')) return hideNamed(flag, argument, hide);
  // -p is a port or a package as often as a password.
  if (flag === 'p' && !/^([\d.:]+(\/\w+)?|[@./].*|[a-z-]*mcp[a-z-]*)$/.test(argument))
    return hide(argument, 'PASSWORD');
  if (URL_START.test(argument)) return hideInUrl(argument, hide);
  const [, label, name = '', value = ''] = /^((?:--?[\w-]+=)??-{0,2}([\w.-]+)(?:=|: ?))(.*)$/s.exec(argument) ?? [];
  // As in `-e NAME=value` and `--header "Name: value"`.
  const isVariable = /^(e|env|H|header)$/.test(flag ?? '') || /^[A-Z][A-Z\d_]+$/.test(name);
  if (label && (isVariable || isSecretName(name))) return label + hideNamed(name, value, hide);
  if (label && /^\w[\w+.-]*:\/\/|^[\w-]+(=|: )/.test(value)) return label + hideInArgument(value, `--${name}`, hide);
  const isKey = holdsSecret(argument) || (/^[\w+=-]+$/.test(argument) && looksRandom(argument));
  const hasNamedSecret = [...argument.matchAll(/([\w-]{3,40})["']?(?:=|: ?| )["']?[^\s$"']/g)].some(([, word]) =>
    isSecretName(word!),
  );
  return isKey || hasNamedSecret ? hide(argument, flag ?? 'ARGUMENT') : argument;
}

/** `secrets` gains what is found, and keeps the variables of several servers distinct. */
export function withoutServerSecrets(name: string, server: Server, secrets: ServerSecret[], standIn?: string): Server {
  const upper = (text: string): string => text.toUpperCase().replace(/\W/g, '_');
  const hider =
    (field: string): Hide =>
    (value, label) => {
      if (VARIABLE_ONLY.test(value)) return value;
      // With the server's name in front, it can't pick up a variable that was meant for something else.
      const full = upper(label).startsWith(`${upper(name)}_`) ? upper(label) : upper(`${name}_${label}`);
      const base = /^\d/.test(full) || OWN_PREFIX.test(full) ? `MCP_${full}` : full;
      let variable = base;
      for (let n = 2; secrets.some((other) => other.variable === variable && other.value !== value); n++)
        variable = `${base}_${n}`;
      secrets.push({ variable, where: `${name}: ${field}`, value });
      return standIn ?? `\${${variable}}`;
    };
  return mapValues(server, (value, key) => {
    if (key === 'env' || key === 'headers')
      return mapValues(asObject(value), (item, inner) => hideNamed(inner, String(item), hider(`${key}.${inner}`)));
    if (key === 'args')
      return asArray(value).map((item, at, all) => {
        // Before the name of what it runs, npx takes -p for a package.
        const isPackage =
          /\b(npx|bunx)(\.cmd)?$/.test(String(server.command)) &&
          all.slice(0, at).every((word) => /^-[yp]$|^--yes$/.test(String(word)));
        return hideInArgument(String(item), isPackage ? '' : String(all[at - 1]), hider(key));
      });
    return key === 'url' && URL_START.test(String(value)) ? hideInUrl(String(value), hider(key)) : value;
  });
}
