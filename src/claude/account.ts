// How a config directory signs in, read from its files. No token leaves this module.
import path from 'node:path';
import { readText } from '../system/files.js';
import { asObject, asString, type JsonObject, tryParse } from '../system/json.js';
import { fingerprint } from '../system/text.js';
import { type ConfigDir, CREDENTIALS, settingsFile } from './layout.js';
import { peekSettings, type Settings, settingsEnv, signInNames } from './settings.js';
import { readStateKeys } from './state.js';
import { BASE_URL, isSignInVariable } from './variables.js';

export interface Account {
  kind: 'settings' | 'subscription' | 'console';
  /** An e-mail address, a gateway's host or the like. */
  label: string;
}

export const ACCOUNT_KEYS = ['oauthAccount', 'primaryApiKey'];

function readSecretStore(dir: string): JsonObject {
  return asObject(tryParse(readText(path.join(dir, CREDENTIALS))));
}

function subscription(dir: string): JsonObject {
  return asObject(readSecretStore(dir).claudeAiOauth);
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

function endpointHost(settings: Settings): string | undefined {
  return URL.parse(asString(settingsEnv(settings)[BASE_URL]) ?? '')?.host;
}

export function settingsAccount(dir: string): Account | undefined {
  const settings = peekSettings(settingsFile(dir));
  const names = signInNames(settings);
  if (names.length === 0) return undefined;
  const provider = names.map((name) => /^CLAUDE_CODE_USE_(\w+)/.exec(name)?.[1]).find(Boolean);
  const credential = names.find((name) => name !== BASE_URL && (name === 'apiKeyHelper' || isSignInVariable(name)));
  const how =
    provider?.toLowerCase() ?? (credential === 'apiKeyHelper' ? 'key command' : credential && 'key in settings');
  const host = endpointHost(settings);
  return { kind: 'settings', label: [how ?? 'no key of its own', host].filter(Boolean).join(' at ') };
}

/** The login that Claude's own sign-in stored. `state` saves a second reading of the state file. */
export function storedLogin(config: ConfigDir, platform: NodeJS.Platform, state?: JsonObject): Account | undefined {
  const { oauthAccount, primaryApiKey } = state ?? readStateKeys(config, ACCOUNT_KEYS);
  const email = asString(asObject(oauthAccount).emailAddress);
  // macOS keeps the token in the Keychain, and Claude deletes oauthAccount when it signs out.
  const subscribed = subscription(config.dir).accessToken ?? (platform === 'darwin' ? oauthAccount : undefined);
  if (subscribed) return { kind: 'subscription', label: email ?? 'subscription' };
  return primaryApiKey ? { kind: 'console', label: email ? `${email} (Console)` : 'Console key' } : undefined;
}

/** Settings come first, as they do for Claude. */
export function readAccount(config: ConfigDir, platform: NodeJS.Platform, state?: JsonObject): Account | undefined {
  return settingsAccount(config.dir) ?? storedLogin(config, platform, state);
}

/** Quicker than `storedLogin` in the usual case, which needs no state file. */
export function hasStoredLogin(config: ConfigDir, platform: NodeJS.Platform): boolean {
  return Boolean(subscription(config.dir).accessToken ?? storedLogin(config, platform));
}

/** For a file of the user's own that may be a copy of a login or of settings with a key. */
export function mentionsSignIn(text: string): boolean {
  return /"(claudeAiOauth|primaryApiKey|ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_OAUTH_TOKEN)"\s*:/.test(text);
}
