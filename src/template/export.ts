// Turns a profile into a template. Strict where a clone is generous, since the result goes into git.
import fs from 'node:fs';
import path from 'node:path';
import { isPluginEntry, isSpareSettings } from '../claude/entries.js';
import { SETTINGS } from '../claude/layout.js';
import { mentionsSignIn } from '../claude/login.js';
import { enabledIds, isLocal, readMarketplaces, sourceText, splitId, userInstalls } from '../claude/plugins.js';
import { IGNORED_SERVER_FILES } from '../claude/policy.js';
import { serversOf, variablesIn } from '../claude/servers.js';
import type { Settings } from '../claude/settings.js';
import { readSettings } from '../claude/settings-file.js';
import { signInOf, withStateEnv } from '../claude/sign-in.js';
import { readStateKeys } from '../claude/state.js';
import { walkConfiguration } from '../contents/configuration.js';
import { type ServerSecret, withoutServerSecrets } from '../contents/server-secrets.js';
import { isThirdParty } from '../contents/tree.js';
import { FORMAT } from '../profile/format.js';
import { type Profile, requireDirectory } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { decode, stat, tooLarge } from '../system/files.js';
import { asObject, canonical, formatJson, isEmpty, type JsonObject, mapValues } from '../system/json.js';
import { isWithin, packageFile, withSlashes } from '../system/paths.js';
import { holdsKey, isSecretFile, isSecretName, looksRandom, withoutUrlSecrets } from '../system/secrets.js';
import { someOf, unique } from '../system/text.js';
import { exportSettings } from './export-settings.js';
import { checkDestination, type Output, writeTemplate } from './export-write.js';
import { MANIFEST, type Manifest, SCHEMA } from './manifest.js';
import { fromProfile, type Translator } from '../contents/translate.js';
import { isRepositoryEntry, SIZE_LIMIT } from './template.js';

export interface ExportReport {
  dir: string;
  files: number;
  plugins: number;
  servers: number;
  /** Secrets in servers, and the variables that stand for them. */
  variables: { variable: string; where: string }[];
  /** Secrets and sign-in settings, by name. */
  leftOut: string[];
  cannotTravel: string[];
  backup?: string;
}

type Omissions = Pick<ExportReport, 'leftOut' | 'cannotTravel'>;

function exportPlugins(
  { dir }: Profile,
  settings: Settings,
  omissions: Omissions,
): Pick<Manifest, 'marketplaces' | 'plugins'> {
  const marketplaces: Manifest['marketplaces'] = {};
  for (const marketplace of readMarketplaces(dir)) {
    const { name, source } = marketplace;
    const text = sourceText(marketplace);
    const inside =
      source.source === 'directory' && isWithin(dir, text) ? withSlashes(path.relative(dir, text)) : undefined;
    if (inside && !isPluginEntry(inside)) marketplaces[name] = `./${inside}`;
    else if (isLocal(marketplace)) omissions.cannotTravel.push(`the marketplace ${name}, which is a local folder`);
    else if (!['github', 'git', 'url'].includes(String(source.source)) || source.path)
      omissions.cannotTravel.push(`the marketplace ${name}`);
    else {
      marketplaces[name] = text.startsWith('ssh:') ? text : withoutUrlSecrets(text);
      if (marketplaces[name] !== text || source.headers)
        omissions.leftOut.push(`the credentials of the marketplace ${name}`);
    }
  }
  const enabled = enabledIds(settings);
  const plugins: Manifest['plugins'] = {};
  for (const { id, version } of userInstalls(dir)) {
    if (splitId(id).marketplace! in marketplaces) plugins[id] = { version, enabled: enabled.includes(id) && undefined };
    else omissions.cannotTravel.push(`the plugin ${id}`);
  }
  return { marketplaces, plugins };
}

function exportFiles(home: string, profile: Profile, translate: Translator, omissions: Omissions): Output[] {
  const apart = (entry: string): boolean => {
    if (isSecretFile(path.basename(entry)) || isSpareSettings(entry) || IGNORED_SERVER_FILES.includes(entry))
      return Boolean(omissions.leftOut.push(entry));
    if (isThirdParty(entry)) return Boolean(omissions.cannotTravel.push(entry));
    return isPluginEntry(entry) || isRepositoryEntry(entry) || entry === MANIFEST || entry === SCHEMA;
  };
  const outputs: Output[] = [];
  let size = 0;
  for (const item of walkConfiguration(profile, { home, apart })) {
    if (item.type === 'odd') omissions.cannotTravel.push(`${item.entry}, a ${item.why}`);
    if (item.type !== 'file') continue;
    if (isSecretFile(path.basename(item.file))) {
      omissions.leftOut.push(item.entry);
      continue;
    }
    const stats = stat(item.file)!;
    if ((size += stats.size) > SIZE_LIMIT) throw tooLarge(`The configuration of ${profile.name}`, SIZE_LIMIT);
    outputs.push({
      entry: item.entry,
      bytes: translate.file(item.entry, fs.readFileSync(item.file)),
      isExecutable: (stats.mode & 0o100) !== 0,
    });
  }
  return outputs;
}

function refuseKeys({ dir }: Profile, outputs: Output[], knownSecrets: string[]): void {
  const suspects = outputs.filter(({ entry, bytes }) => {
    const text = decode(bytes);
    return (
      holdsKey(text) ||
      (!/\/|^ccp\.json$|\.md$/.test(entry) && mentionsSignIn(text)) ||
      knownSecrets.some((secret) => text.includes(secret))
    );
  });
  if (suspects.length === 0) return;
  const names = suspects.map(({ entry }) =>
    entry === MANIFEST ? 'an MCP server or a marketplace' : path.join(dir, entry),
  );
  throw failure(
    'holds_key',
    `Nothing was exported, because this looks as if it holds a key: ${someOf(names)}`,
    'Move the key to an environment variable or a .env file, and try again.',
  );
}

const jsonOutput = (entry: string, value: JsonObject): Output => ({ entry, bytes: Buffer.from(formatJson(value)) });
const sorted = <T>(value: T): T => JSON.parse(canonical(value)) as T;

export function exportProfile(context: Context, profile: Profile, dir: string): ExportReport {
  const description = checkDestination(context, requireDirectory(profile), dir);
  const translate = fromProfile(context.home, profile.dir);
  const original = readSettings(profile.dir);
  const state = readStateKeys(profile, ['mcpServers', 'projects', 'env']);
  const { settings, secrets, signIn } = exportSettings(original, signInOf(withStateEnv(original, state)), context.home);
  const omissions: Omissions = {
    leftOut: [...signIn, ...secrets].map(({ key }) => `${SETTINGS}: ${key}`),
    cannotTravel: [],
  };

  const serverSecrets: ServerSecret[] = [];
  const mcpServers = mapValues(sorted(serversOf(state)), (server, name) =>
    withoutServerSecrets(name, translate.server(server), serverSecrets),
  );
  const localServers = Object.values(asObject(state.projects)).flatMap((project) => Object.keys(serversOf(project)));
  omissions.cannotTravel.push(...localServers.map((name) => `the server ${name}, which belongs to one project`));

  const settingsVariables = secrets.flatMap(({ key }) => /^env\.(\w+)$/.exec(key)?.[1] ?? []);
  const variables = unique([...variablesIn(mcpServers), ...settingsVariables])
    .filter((name) => name !== 'HOME')
    .sort();
  const { marketplaces, plugins } = sorted(exportPlugins(profile, original, omissions));
  const manifest = jsonOutput(MANIFEST, {
    $schema: `./${SCHEMA}`,
    format: FORMAT,
    description,
    marketplaces,
    plugins,
    mcpServers,
    variables,
  });
  const files = [
    ...(isEmpty(settings) ? [] : [jsonOutput(SETTINGS, translate.settings(settings))]),
    ...exportFiles(context.home, profile, translate, omissions),
  ];

  const known = [...serverSecrets.map(({ where, value }) => ({ key: where, value })), ...secrets, ...signIn];
  const certain = known.filter(
    ({ key, value }) => value.length >= 8 && !/\s/.test(value) && (isSecretName(key) || looksRandom(value)),
  );
  refuseKeys(profile, [manifest, ...files], unique(certain.map(({ value }) => value)));
  const backup = writeTemplate(context, dir, [
    manifest,
    { entry: SCHEMA, bytes: fs.readFileSync(packageFile('templates', SCHEMA)) },
    ...files,
  ]);
  return {
    dir,
    files: files.length,
    plugins: Object.keys(plugins).length,
    servers: Object.keys(mcpServers).length,
    variables: serverSecrets.map(({ variable, where }) => ({ variable, where })),
    leftOut: unique(omissions.leftOut),
    cannotTravel: unique(omissions.cannotTravel),
    backup,
  };
}
