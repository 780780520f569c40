// All that a template would run or allow, for a person to read before saying yes.
import fs from 'node:fs';
import type { Server } from '../claude/servers.js';
import { settingsEnv } from '../claude/settings.js';
import { commandsIn, runsCodeItself } from '../claude/texts.js';
import { BASE_URL } from '../claude/variables.js';
import { type ServerSecret, withoutServerSecrets } from '../contents/server-secrets.js';
import { asArray, asObject, asString } from '../system/json.js';
import { isSecretName, maskKeys, withoutUrlSecrets } from '../system/secrets.js';
import type { Template } from './template.js';

export type ReviewRow = [kind: string, detail: string];

const assignment = ([name, value]: [string, unknown]): string =>
  `${name}=${isSecretName(name) ? '***' : withoutUrlSecrets(String(value))}`;

/** Only single words are hidden, so that no command can pass as a secret. */
function serverLine(name: string, server: Server): string {
  const secrets: ServerSecret[] = [];
  withoutServerSecrets(name, { args: server.args, url: server.url }, secrets);
  const words = [
    ...Object.entries(asObject(server.env)).map(assignment),
    server.command ?? server.url,
    ...asArray(server.args),
  ];
  const helper = asString(server.headersHelper);
  const line = `${words.join(' ')}${helper ? `, with headers from ${helper}` : ''}`;
  return secrets
    .filter(({ value }) => /^[\w+/=.-]+$/.test(value))
    .reduce((text, { value }) => text.replaceAll(value, '***'), line);
}

export function reviewTemplate({ manifest, settings, files }: Template): ReviewRow[] {
  const { defaultMode, allow, additionalDirectories } = asObject(settings.permissions);
  const rows = (kind: string, details: unknown[]): ReviewRow[] =>
    details.map((detail) => [kind, maskKeys(String(detail))]);
  const commands = commandsIn(settings);
  const env = Object.entries(settingsEnv(settings));
  const active = files.filter(
    ({ entry, file, isExecutable }) => isExecutable || runsCodeItself(entry, () => fs.readFileSync(file, 'utf8')),
  );
  return [
    ...commands.flatMap(({ when, command, isHook }) => rows(isHook ? 'hook' : 'helper', [`${when}: ${command}`])),
    ...rows(
      'server',
      Object.entries(manifest.mcpServers).map(([name, server]) => `${name}: ${serverLine(name, server)}`),
    ),
    ...rows(
      'marketplace',
      Object.entries(manifest.marketplaces).map(([name, source]) => `${name}: ${withoutUrlSecrets(source)}`),
    ),
    ...rows('plugin', Object.keys(manifest.plugins)),
    ...env.flatMap((entry) => rows(entry[0] === BASE_URL ? 'endpoint' : 'variable', [assignment(entry)])),
    ...rows('permission mode', defaultMode ? [defaultMode] : []),
    ...rows('allows', [...asArray(allow), ...asArray(additionalDirectories)]),
    ...rows(
      'file with code',
      active.map(({ entry }) => entry),
    ),
  ];
}
