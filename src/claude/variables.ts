// The environment variables that decide whose account Claude uses, and where it keeps things.

export const CONFIG_DIR = 'CLAUDE_CONFIG_DIR';

/** Undocumented. Points Claude at another directory's secret store; empty means the default one. */
export const SECRET_STORE = 'CLAUDE_SECURESTORAGE_CONFIG_DIR';

export const BASE_URL = 'ANTHROPIC_BASE_URL';

export const STORAGE_REDIRECTS = [
  SECRET_STORE,
  'CLAUDE_CODE_PLUGIN_CACHE_DIR',
  'CLAUDE_CODE_PROJECT_DIR_NAME',
  'CLAUDE_ENV_FILE',
];

const CREDENTIAL =
  /^(ANTHROPIC_(API_KEY|AUTH_TOKEN|PROFILE|CUSTOM_HEADERS|FEDERATION_RULE_ID|ORGANIZATION_ID|WORKSPACE_ID|IDENTITY_TOKEN(_FILE)?)|AWS_BEARER_TOKEN_BEDROCK|CLAUDE_CODE_(OAUTH_\w+|(API_KEY|GATEWAY_TOKEN)_FILE_DESCRIPTOR|HOST_(CREDS_FILE|AUTH_ENV_VAR)))$/i;

const ENDPOINT =
  /^(ANTHROPIC_(BASE_URL|UNIX_SOCKET|(AWS|BEDROCK|FOUNDRY|VERTEX|GOOGLE_CLOUD)_\w+)|CLAUDE_CODE_(USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|GATEWAY|ANTHROPIC_\w+)|SKIP_\w+_AUTH|PROVIDER_MANAGED_BY_HOST|CUSTOM_OAUTH_URL))$/i;

const MODEL = /^(ANTHROPIC_(\w+_)?MODEL(_\w+)?|CLAUDE_CODE_SUBAGENT_MODEL)$/i;

const SESSION = /^CLAUDE_(CODE_(SESSION_ID|MESSAGING_\w+|CHILD_NOTES_DIR)|PLUGIN_(ROOT|DATA|OPTION_\w+)|ENV_FILE)$/;

type Variables = Record<string, unknown>;

export function isSignInVariable(name: string): boolean {
  return CREDENTIAL.test(name) || ENDPOINT.test(name);
}

export function isEndpointVariable(name: string): boolean {
  return ENDPOINT.test(name);
}

/** The credential, provider and endpoint variables that are set, and the model names that go with a provider. */
export function signInVariables(env: Variables): string[] {
  const names = Object.keys(env).filter((name) => /^(ANTHROPIC|CLAUDE_CODE|AWS)_/i.test(name) && env[name] !== '');
  const hasProvider = names.some(isEndpointVariable);
  return names.filter((name) => isSignInVariable(name) || (hasProvider && MODEL.test(name)));
}

export function isStorageVariable(name: string): boolean {
  return name === CONFIG_DIR || STORAGE_REDIRECTS.includes(name);
}

/** What a running Claude tells its children about itself and its plugins. */
export function isSessionVariable(name: string): boolean {
  return name.startsWith('CLAUDE_') && SESSION.test(name);
}

export function isInsideClaude(env: Variables): boolean {
  return Boolean(env.CLAUDECODE);
}
