// What Claude's own sign-in stored. No token leaves this module.
import path from 'node:path';
import type { Context } from '../system/context.js';
import { peekJson, readText, stat } from '../system/files.js';
import { asObject, asString, isEmpty, pick, type JsonObject } from '../system/json.js';
import { fingerprint } from '../system/text.js';
import { CREDENTIALS, type ConfigDir } from './layout.js';

/** Whose a login is, with the keys of `oauthAccount` in `.claude.json`. */
export interface Identity {
  accountUuid?: string;
  emailAddress?: string;
  organizationUuid?: string;
  organizationName?: string;
}

export interface StoredLogin {
  /** `console` and `federation` are in the Console folder, and `console key` is in `.claude.json`. */
  kind: 'subscription' | 'console' | 'federation' | 'console key';
  identity?: Identity;
}

/** Where a login lies. */
export interface LoginPlace extends ConfigDir {
  consoleDir: string;
}

/** The key of `.claude.json` that shows whose the login is. */
export const SHOWN_ACCOUNT = 'oauthAccount';
export const LOGIN_STATE_KEYS = [SHOWN_ACCOUNT, 'primaryApiKey'];

function readSecretStore(dir: string): JsonObject {
  return peekJson(path.join(dir, CREDENTIALS));
}

function subscription(dir: string): JsonObject {
  return asObject(readSecretStore(dir).claudeAiOauth);
}

/** The Keychain does not say, and a usual login may. */
export function mayUseConnectors(dir: string): boolean {
  const { scopes } = subscription(dir);
  return !Array.isArray(scopes) || scopes.includes('user:mcp_servers');
}

/** Equal for two copies of one login. */
export function loginFingerprint(dir: string): string | undefined {
  const { refreshToken, accessToken } = subscription(dir);
  const token = asString(refreshToken) ?? asString(accessToken);
  return token && fingerprint(Buffer.from(token));
}

/** The servers and plugins that have a sign-in or a secret option in the secret store. */
export function secretHolders(dir: string): string[] {
  const { mcpOAuth, pluginSecrets } = readSecretStore(dir);
  return Object.keys({ ...asObject(mcpOAuth), ...asObject(pluginSecrets) }).map((key) => key.split('|')[0]!);
}

const IDENTITY_KEYS = ['accountUuid', 'emailAddress', 'organizationUuid', 'organizationName'] as const;

function asIdentity(fields: JsonObject): Identity | undefined {
  const identity = pick(fields, (key, value) => IDENTITY_KEYS.some((known) => known === key) && !!asString(value));
  return isEmpty(identity) ? undefined : identity;
}

/** The account that a `.claude.json` shows. */
export function shownIdentity(state: JsonObject): Identity | undefined {
  return asIdentity(asObject(state.oauthAccount));
}

/** Claude fills some fields in later, so only those that both have can differ. An organization can be renamed. */
export function sameIdentity(a: Identity, b: Identity): boolean {
  const keys = IDENTITY_KEYS.slice(0, a.organizationUuid && b.organizationUuid ? -1 : undefined);
  return keys.every((key) => !a[key] || !b[key] || a[key].toLowerCase() === b[key].toLowerCase());
}

/** Where Claude keeps the Console login when nothing says otherwise. */
export function usualConsoleDir({ env, home, platform }: Context): string {
  if (platform === 'win32') return path.join(env.APPDATA || path.join(home, 'AppData', 'Roaming'), 'Anthropic');
  return path.join(env.XDG_CONFIG_HOME || path.join(home, '.config'), 'anthropic');
}

export function consoleLogin(dir: string): StoredLogin | undefined {
  if (!stat(dir)) return undefined;
  const file = `${readText(path.join(dir, 'active_config'))?.trim() || 'default'}.json`;
  const { authentication, organization_id } = peekJson(path.join(dir, 'configs', file));
  const { type, credentials_path } = asObject(authentication);
  if (type === 'oidc_federation')
    return { kind: 'federation', identity: asIdentity({ organizationUuid: organization_id }) };
  const saved = type ? peekJson(asString(credentials_path) ?? path.join(dir, 'credentials', file)) : {};
  if (!saved.access_token) return undefined;
  const identity = asIdentity({
    accountUuid: saved.account_uuid,
    emailAddress: saved.account_email,
    organizationUuid: saved.organization_uuid ?? organization_id,
    organizationName: saved.organization_name,
  });
  return { kind: 'console', identity };
}

/** The login that Claude would use of those that are there. `state` has the `LOGIN_STATE_KEYS` of that place. */
export function storedLogin(place: LoginPlace, state: JsonObject, platform: NodeJS.Platform): StoredLogin | undefined {
  const inConsole = consoleLogin(place.consoleDir);
  if (inConsole?.kind === 'federation') return inConsole;
  const identity = shownIdentity(state);
  // macOS keeps the token in the Keychain, and Claude deletes oauthAccount when it signs out.
  const isInKeychain = platform === 'darwin' && state.oauthAccount && !inConsole;
  if (subscription(place.dir).accessToken ?? isInKeychain) return { kind: 'subscription', identity };
  if (state.primaryApiKey) return { kind: 'console key', identity };
  const isShown = identity && inConsole?.identity && sameIdentity(identity, inConsole.identity);
  return isShown ? { kind: 'console', identity: { ...identity, ...inConsole.identity } } : inConsole;
}

/** For a file of the user's own that may be a copy of a login or of settings with a key. */
export function mentionsSignIn(text: string): boolean {
  return /"(claudeAiOauth|primaryApiKey|ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_OAUTH_TOKEN)"\s*:/.test(text);
}
