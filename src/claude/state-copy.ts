// What of `.claude.json` goes into a copy of a profile.
import { asObject, isEmpty, type JsonObject, mapValues, pick } from '../system/json.js';
import type { Server } from './servers.js';
import { ONBOARDING_KEYS } from './state.js';

const PREFERENCES = `editorMode verbose autoUpdates autoCompactEnabled autoConnectIde autoInstallIdeExtension
  diffTool externalEditorContext preferredNotifChannel respectGitignore showTurnDuration terminalProgressBarEnabled
  todoFeatureEnabled fileCheckpointingEnabled permissionExplainerEnabled teammateMode teammateDefaultModel
  shiftEnterKeyBindingInstalled`.split(/\s+/);

const SERVER_KEYS = [
  'mcpServers',
  'enabledMcpServers',
  'disabledMcpServers',
  'enabledMcpjsonServers',
  'disabledMcpjsonServers',
];

/** A Console key is kept here rather than in the secret store. */
const IDENTITY = ['oauthAccount', 'primaryApiKey', 'customApiKeyResponses'];

export function identityIn(state: JsonObject): JsonObject {
  return pick(state, (key) => IDENTITY.includes(key));
}

export interface StateCopy {
  /** Keep trust and the other per-project entries. */
  projects: boolean;
  identity: boolean;
  mapServer: (server: Server, name: string) => Server;
}

export function copyState(state: JsonObject, { projects, identity, mapServer }: StateCopy): JsonObject {
  const withServers = (entry: JsonObject): JsonObject =>
    entry.mcpServers
      ? {
          ...entry,
          mcpServers: mapValues(asObject(entry.mcpServers), (server, name) => mapServer(asObject(server), name)),
        }
      : entry;
  const isServerList = (key: string, value: unknown): boolean => SERVER_KEYS.includes(key) && !isEmpty(value ?? {});

  const kept = pick(
    state,
    (key, value) =>
      [...ONBOARDING_KEYS, ...PREFERENCES].includes(key) ||
      isServerList(key, value) ||
      (identity && IDENTITY.includes(key)),
  );
  const entries = mapValues(asObject(state.projects), (entry) =>
    withServers(projects ? asObject(entry) : pick(asObject(entry), isServerList)),
  );
  const keptEntries = pick(entries, (_dir, entry) => !isEmpty(asObject(entry)));
  return withServers(isEmpty(keptEntries) ? kept : { ...kept, projects: keptEntries });
}
