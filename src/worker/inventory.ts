// What a conversation would load, read from the files at each launch.
import path from 'node:path';
import { hasOption, optionValues, type ClaudeArguments } from '../claude/arguments.js';
import { mayUseConnectors } from '../claude/login.js';
import { allowsConnectors } from '../claude/masks.js';
import {
  availablePlugins,
  isEnabled,
  projectFolders,
  standaloneSkills,
  type Plugin,
} from '../claude/plugin-contents.js';
import { enabledIds, needsInstall } from '../claude/plugins.js';
import { configuredServers, isBlocked, serversOf } from '../claude/servers.js';
import { combinedSettings } from '../claude/settings.js';
import { replacesLogin } from '../claude/sign-in.js';
import { settingSources, type Invocation } from '../launch/invocation.js';
import type { Profile } from '../profile/profile.js';
import { quickly, readSignIn } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';
import { readText, stat } from '../system/files.js';
import { merge, tryParse } from '../system/json.js';
import { unique } from '../system/text.js';

export interface Inventory {
  plugins: (Plugin & { enabled: boolean })[];
  /** `starts` is false for one that is switched off, or whose plugin is. */
  servers: { name: string; starts: boolean; plugin?: string }[];
  skills: () => string[];
  /** Whether the account's claude.ai connectors load, if it has any. */
  hasConnectors: () => boolean;
}

export function commandLineServers({ cwd }: Context, args: ClaudeArguments): string[] {
  // A pipe can be read only once, and that is for Claude.
  const read = (file: string): string | undefined => (stat(file)?.isFile() ? readText(file) : undefined);
  return optionValues(args, '--mcp-config').flatMap((value) =>
    Object.keys(serversOf(tryParse(value) ?? tryParse(read(path.resolve(cwd, value))))),
  );
}

export function takeInventory(context: Context, profile: Profile, invocation: Invocation): Inventory {
  const args = invocation.claude!;
  const sources = settingSources(context, profile, args);
  const given = invocation.givenSettings();
  const settings = merge(combinedSettings(profile.dir, sources, context), given?.settings ?? {});

  const available = availablePlugins(profile.dir, context).map((plugin) => ({
    ...plugin,
    enabled: isEnabled(plugin, settings),
  }));
  // Claude may fetch a plugin that a project enables, so those count before they are installed.
  const awaited = enabledIds(settings).filter(
    (id) => needsInstall(id) && !available.some((plugin) => plugin.id === id),
  );
  const blank = {
    dir: '',
    enabled: true,
    onByDefault: false,
    dependencies: [],
    servers: {},
    guardsTools: false,
    hookCommands: [],
    hasSecretOptions: false,
  };
  const plugins = [...available, ...awaited.map((id) => ({ ...blank, id }))];

  const usesFiles = !hasOption(args, '--strict-mcp-config', '--bare', '--safe-mode');
  const servers = [
    ...configuredServers(profile, context.cwd).map((server) => ({
      name: server.name,
      starts: usesFiles && sources.includes(server.source) && !server.switchedOff && !isBlocked(server, settings),
    })),
    ...plugins.flatMap(({ id, enabled, servers: own }) =>
      Object.keys(own).map((name) => ({
        name,
        starts: usesFiles && enabled && !isBlocked({ name }, settings),
        plugin: id,
      })),
    ),
    ...commandLineServers(context, args).map((name) => ({ name, starts: true })),
  ];
  const skills = (): string[] =>
    unique([profile.dir, ...projectFolders(context.cwd, context.home)].flatMap(standaloneSkills));
  const hasConnectors = (): boolean => {
    const { signIn, login, place } = readSignIn(context, profile, quickly);
    const isSubscription = !replacesLogin(signIn) && login()?.kind === 'subscription';
    return usesFiles && isSubscription && allowsConnectors(settings, context.env) && mayUseConnectors(place.dir);
  };
  return { plugins, servers, skills, hasConnectors };
}
