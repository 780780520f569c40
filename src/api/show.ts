// What a profile really loads here, as Claude itself tells it.
import os from 'node:os';
import pMap from 'p-map';
import { inquire } from '../claude/control.js';
import { askWhatIsLoaded, provenanceOf, type AllLoaded, type LoadedServer } from '../claude/loaded.js';
import type { Claude } from '../claude/native.js';
import { availablePlugins, projectFolders } from '../claude/plugin-contents.js';
import { configuredServers, isBlocked, transportOf } from '../claude/servers.js';
import { withoutCountingAsUse } from '../claude/sessions.js';
import { combinedSettings, excludesOf, settingsEnv, SOURCES, type Settings } from '../claude/settings.js';
import { signInVariables, variablesOf } from '../claude/sign-in.js';
import { accountSummary, shareOwners, type AccountSummary } from '../inspect/accounts.js';
import { carriedOver } from '../launch/additions.js';
import { projectOverrides } from '../launch/checks.js';
import { claudeAsLaunched, claudeInScratch } from '../launch/claude-in.js';
import { allowedSources, claudeInvocation, parseSources } from '../launch/invocation.js';
import { isList, requireProfiles, type Profile } from '../profile/profile.js';
import { withScratch } from '../profile/scratch.js';
import { selectProfile } from '../profile/selection.js';
import { readSignIn, type SignInFacts } from '../profile/sign-in.js';
import { standingOf, type Standing } from '../sync/report.js';
import { syncStatus } from '../sync/run.js';
import type { Context } from '../system/context.js';
import { stat } from '../system/files.js';
import { asObject } from '../system/json.js';
import { unique } from '../system/text.js';
import { MINUTE } from '../system/time.js';
import { takeInventory } from '../worker/inventory.js';
import { applyMasks, hasMasks, type Masks } from '../worker/masks.js';

export interface Shown extends AllLoaded, AccountSummary, Standing {
  name: string;
  dir: string;
  shares: Record<string, string>;
  settingSources: string[];
  /** The inherited variables that add plugins or instructions. */
  addedBy: string[];
}

/** Claude lists only the servers that it starts, so without starting any they are read from the files. */
function serversInFiles(
  context: Context,
  profile: Profile,
  sources: string[],
  { plugins }: AllLoaded,
  settings: Settings,
): LoadedServer[] {
  const configured = configuredServers(profile, context.cwd).filter(({ source }) => sources.includes(source));
  const own = [...new Map(configured.map((entry) => [entry.name, entry])).values()].map((entry) => ({
    name: entry.name,
    from: provenanceOf(entry.source)!,
    transport: transportOf(entry.server),
    status: entry.switchedOff || isBlocked(entry, settings) ? 'disabled' : undefined,
  }));
  const ofPlugins = availablePlugins(profile.dir, context)
    .filter(({ id }) => plugins.some(({ name }) => name === id))
    .flatMap(({ id, servers }) =>
      Object.entries(servers).map(([name, server]) => ({
        name,
        from: 'plugin' as const,
        plugin: id,
        transport: transportOf(asObject(server)),
        status: isBlocked({ name }, settings) ? 'disabled' : undefined,
      })),
    );
  return [...own, ...ofPlugins];
}

/** Even with no model request Claude asks its endpoint about the account, and that must not be the project's. */
function blankIfOverridden(context: Context, facts: SignInFacts, sources: string[]): string[] {
  if (projectOverrides(context, facts, sources).length === 0) return [];
  const settings = [combinedSettings(facts.profile.dir, sources, context), facts.settings];
  return unique([context.env, ...settings.map(settingsEnv)].flatMap((env) => signInVariables(env)));
}

export interface ShowOptions extends Masks {
  /** Setting sources, joined by commas. */
  sources?: string;
  /** Start the servers, and count their tools. */
  connect?: boolean;
}

export async function showProfile(
  context: Context,
  typed: string | undefined,
  options: ShowOptions = {},
): Promise<Shown> {
  const { connect = false } = options;
  const asked = options.sources === undefined ? [...SOURCES] : parseSources(options.sources);
  const { profile } = selectProfile(context, typed);
  const sources = allowedSources(context, profile, asked);
  // Claude is not let near a damaged state file.
  const facts = readSignIn(context, profile);
  const invocation = claudeInvocation('', ['--print', `--setting-sources=${sources.join()}`], context.cwd);
  const { additions } = hasMasks(options)
    ? applyMasks(options, takeInventory(context, profile, invocation), invocation.claude!)
    : {};
  const inquiry = {
    cwd: context.cwd,
    sources,
    blank: blankIfOverridden(context, facts, sources),
    settings: { ...excludesOf(carriedOver(facts, sources).settings), ...additions?.settings },
    flags: additions?.flags,
    startServers: connect,
    timeLimit: 2 * MINUTE,
  };
  const folders = [profile.dir, ...projectFolders(context.cwd, context.home)];
  const look = (claude: Claude): ReturnType<typeof askWhatIsLoaded> =>
    inquire({ ...claude, env: { ...claude.env, ...additions?.env } }, inquiry, (ask) =>
      askWhatIsLoaded(ask, connect, folders),
    );
  // Looking at a `default` that does not exist yet should not make it.
  const { settings, ...loaded } =
    stat(profile.dir) || profile.record
      ? await withoutCountingAsUse(profile.dir, () => look(claudeAsLaunched(context, profile)))
      : await withScratch(context.store, (dir) => look(claudeInScratch(context, dir)));

  const inFiles = serversInFiles(context, profile, sources, loaded, settings);
  const servers = connect
    ? loaded.servers.map((server) => ({ ...inFiles.find(({ name }) => name === server.name), ...server }))
    : inFiles;
  const { name, dir } = profile;
  return {
    name,
    dir,
    ...accountSummary(context, facts),
    shares: shareOwners(context, profile),
    ...standingOf((await syncStatus(context, [profile]))[0]!),
    settingSources: sources,
    addedBy: variablesOf(context.env, 'addition'),
    ...loaded,
    servers,
  };
}

export function showProfiles(context: Context, names: string | undefined, options: ShowOptions): Promise<Shown[]> {
  const each = names && isList(names) ? requireProfiles(context, names).map(({ name }) => name) : [names];
  return pMap(each, (name) => showProfile(context, name, options), { concurrency: os.availableParallelism() });
}
