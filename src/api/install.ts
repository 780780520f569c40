// Marketplaces, plugins and servers, in several profiles at once. A failure in one does not stop the rest.
import { requireClaude } from '../claude/binary.js';
import { catalogue } from '../claude/plugin-contents.js';
import {
  hasFiles,
  isOnlyDependency,
  pluginStates,
  sourceKey,
  type MarketplaceState,
  type PluginState,
} from '../claude/plugin-state.js';
import { matchingIds, readMarketplaces, splitId } from '../claude/plugins.js';
import { sameServer, type Server, type Servers } from '../claude/servers.js';
import { readSettings } from '../claude/settings-file.js';
import { readStateKeys } from '../claude/state.js';
import { changeProfiles, type Outcome, type Plan } from '../contents/change.js';
import { beginCommand, type Command, type CommandOptions } from '../contents/command.js';
import { keyOf, type Change, type KindName } from '../contents/entry.js';
import { KINDS } from '../contents/kinds/index.js';
import { UNNAMED } from '../contents/kinds/marketplace.js';
import { type Profile } from '../profile/profile.js';
import { selectProfiles } from '../profile/selection.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { stat } from '../system/files.js';
import { absolutePath } from '../system/paths.js';
import { withoutUrlSecrets } from '../system/urls.js';

export interface InstallOutcome extends Outcome {
  /** The names that the profile had of that kind. */
  present: string[];
}

type Installed<Value> = Map<string, Value>;

async function changeEach<Value>(
  command: Command,
  names: string | undefined,
  kind: KindName,
  plan: (present: Installed<Value>, profile: Profile) => (Omit<Change, 'kind'> & { kind?: KindName })[],
): Promise<InstallOutcome[]> {
  const { context } = command;
  const profiles = selectProfiles(context, names);
  requireClaude(context);
  const seen = new Map<string, string[]>();
  const planIn: Plan = (profile) => {
    // Claude is not let near a damaged file, which it might replace.
    readStateKeys(profile, []);
    readSettings(profile.dir);
    const present = new Map(KINDS[kind].read(context, profile, []).map(({ name, value }) => [name, value as Value]));
    seen.set(profile.name, [...present.keys()]);
    const changes = plan(present, profile).map((change) => ({ kind, before: present.get(change.name), ...change }));
    return [...new Map(changes.map((change) => [keyOf(change), change])).values()];
  };
  const outcomes = await changeProfiles(command, profiles, planIn, { isEachAlone: true });
  return outcomes.map((outcome) => ({ ...outcome, present: seen.get(outcome.profile) ?? [] }));
}

/** Claude runs in another folder, so a path has to be absolute. `owner/repo` is GitHub's, as it is for Claude. */
function marketplaceSource(context: Context, typed: string): string {
  const file = absolutePath(typed, context);
  const isPath = /^([.~]|\/|[A-Za-z]:[/\\])/.test(typed) || (!typed.includes('/') && stat(file));
  if (isPath && !stat(file)) throw failure('not_found', `There is no marketplace at ${file}.`);
  return isPath ? file : typed;
}

export function addMarketplace(
  context: Context,
  names: string,
  typed: string,
  options?: CommandOptions,
): Promise<InstallOutcome[]> {
  const source = marketplaceSource(context, typed);
  return changeEach<MarketplaceState>(
    beginCommand(context, 'add-marketplace', options),
    names,
    'marketplace',
    (present) => {
      const [name = UNNAMED, known] =
        [...present].find(([, other]) => sourceKey(other.source) === sourceKey(source)) ?? [];
      const isWhole = hasFiles(known) && withoutUrlSecrets(source) === source;
      return [isWhole ? { name, after: known } : { name: UNNAMED, after: { source } }];
    },
  );
}

const pluginChanges = (dir: string, marketplace: string): Change<PluginState>[] =>
  pluginStates(dir).flatMap(([name, before]) =>
    splitId(name).marketplace === marketplace ? [{ kind: 'plugin', name, before }] : [],
  );

/** Its plugins go first, since Claude would delete their data along with it. */
export function removeMarketplace(
  context: Context,
  names: string,
  name: string,
  options?: CommandOptions,
): Promise<InstallOutcome[]> {
  return changeEach(
    beginCommand(context, `remove-marketplace ${name}`, options),
    names,
    'marketplace',
    (present, { dir }) => [...(present.has(name) ? pluginChanges(dir, name) : []), { name }],
  );
}

export function installPlugins(
  context: Context,
  names: string,
  ids: string[],
  options?: CommandOptions,
): Promise<InstallOutcome[]> {
  return changeEach<PluginState>(
    beginCommand(context, `install-plugin ${ids.join(' ')}`, options),
    names,
    'plugin',
    (present, { dir }) =>
      ids.map((id) => {
        const offered = (): string[] =>
          readMarketplaces(dir).flatMap((market) =>
            catalogue(market).map(({ name }) => `${String(name)}@${market.name}`),
          );
        const [name = id] = matchingIds(id, [...present.keys(), ...(splitId(id).marketplace ? [] : offered())]);
        const before = present.get(name);
        // Installed by name, a plugin is no longer just a dependency.
        return {
          name,
          after: { enabled: true, options: before?.options },
          task: before && isOnlyDependency(before) ? 'write' : undefined,
        };
      }),
  );
}

export function uninstallPlugins(
  context: Context,
  names: string,
  ids: string[],
  options?: CommandOptions,
): Promise<InstallOutcome[]> {
  return changeEach(beginCommand(context, `uninstall-plugin ${ids.join(' ')}`, options), names, 'plugin', (present) =>
    ids.map((id) => {
      const [name = id, another] = matchingIds(id, [...present.keys()]);
      if (another) throw failure('ambiguous_plugin', `${id} could be ${name} or ${another}.`, 'Give the full id.');
      return { name };
    }),
  );
}

export function updatePlugins(
  context: Context,
  names: string | undefined,
  options?: CommandOptions,
): Promise<InstallOutcome[]> {
  return changeEach(beginCommand(context, 'update-plugins', options), names, 'marketplace', (present, { dir }) =>
    [...present]
      .flatMap(([name, before]) => [{ name, before }, ...pluginChanges(dir, name)])
      .map((change) => ({ ...change, after: change.before, task: 'update' })),
  );
}

export function addServers(
  context: Context,
  names: string,
  servers: Servers,
  options: CommandOptions & { replace?: boolean } = {},
): Promise<InstallOutcome[]> {
  const command = beginCommand(context, `add-mcp ${Object.keys(servers).join(' ')}`, options);
  return changeEach<Server>(command, names, 'server', (present) => {
    const taken = Object.keys(servers).filter(
      (name) => present.has(name) && !sameServer(present.get(name)!, servers[name]!),
    );
    if (taken.length > 0 && !options.replace)
      throw failure(
        'server_exists',
        `A different server is already named ${taken.join(', ')}. Nothing was added.`,
        'Add --replace to replace it.',
      );
    return Object.entries(servers).map(([name, after]) => ({ name, after }));
  });
}

export function removeServers(
  context: Context,
  names: string,
  servers: string[],
  options?: CommandOptions,
): Promise<InstallOutcome[]> {
  return changeEach(beginCommand(context, `remove-mcp ${servers.join(' ')}`, options), names, 'server', () =>
    servers.map((name) => ({ name })),
  );
}
