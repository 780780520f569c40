// A sign-in in words, and whether Claude itself agrees.
import { asObject, asString, type JsonObject, tryParse } from '../system/json.js';
import { type Identity, sameIdentity, shownIdentity, type StoredLogin } from './login.js';
import { type Claude, run } from './native.js';
import { settingsEnv } from './settings.js';
import {
  baseUrlVariable,
  isSignIn,
  KEY_HELPER,
  type Provider,
  providerOf,
  replacesLogin,
  type SignIn,
} from './sign-in.js';
import type { Cloud } from './variable-classes.js';

export interface Account {
  /** An e-mail address, a provider with its account and region, or the like. */
  label: string;
  organization?: string;
  /** Present where a stored login pays. */
  identity?: Identity;
  /** What `claude auth status` should say. */
  status: { authMethod: string; apiProvider: string };
}

const OAUTH_TOKEN = 'CLAUDE_CODE_OAUTH_TOKEN';

/** For each cloud, the variables that name the account, and those that name the region. */
const WHEREABOUTS: Record<Cloud, [account: string[], region: string[]]> = {
  aws: [
    ['ANTHROPIC_AWS_WORKSPACE_ID', 'AWS_PROFILE'],
    ['AWS_REGION', 'AWS_DEFAULT_REGION'],
  ],
  google: [
    ['ANTHROPIC_GOOGLE_CLOUD_PROJECT', 'GCLOUD_PROJECT', 'GOOGLE_CLOUD_PROJECT', 'ANTHROPIC_VERTEX_PROJECT_ID'],
    ['ANTHROPIC_GOOGLE_CLOUD_LOCATION', 'CLOUD_ML_REGION'],
  ],
  azure: [['ANTHROPIC_FOUNDRY_RESOURCE'], []],
};

export function describeIdentity({ emailAddress, accountUuid, organizationName, organizationUuid }: Identity): string {
  const organization = organizationName ?? organizationUuid;
  return [emailAddress ?? accountUuid, organization && `(${organization})`].filter(Boolean).join(' ');
}

function providerAccount({ name, cloud }: Provider, env: JsonObject): Account {
  const first = (names: string[]): string | undefined => names.map((one) => asString(env[one])).find(Boolean);
  const [account, region] = cloud ? WHEREABOUTS[cloud].map(first) : [];
  return {
    label: [name, account, region && `in ${region}`].filter(Boolean).join(' '),
    status: { authMethod: 'third_party', apiProvider: name },
  };
}

const atAnthropic = (label: string, authMethod: string): Account => ({
  label,
  status: { authMethod, apiProvider: 'firstParty' },
});

function keyAccount(signIn: SignIn): Account | undefined {
  const env = settingsEnv(signIn);
  if (env.ANTHROPIC_AUTH_TOKEN) return atAnthropic('key in settings', 'oauth_token');
  if (env.ANTHROPIC_API_KEY) return atAnthropic('key in settings', 'api_key');
  if (signIn[KEY_HELPER]) return atAnthropic('key command', 'api_key_helper');
  return replacesLogin(signIn) ? atAnthropic(env[OAUTH_TOKEN] ? 'token' : 'key in settings', 'oauth_token') : undefined;
}

function loginAccount({ kind, identity }: StoredLogin): Account {
  const email = identity?.emailAddress;
  const inConsole = email ? `${email} (Console)` : undefined;
  const account = {
    subscription: atAnthropic(email ?? 'subscription', 'claude.ai'),
    console: atAnthropic(inConsole ?? 'Console login', 'oauth_token'),
    federation: atAnthropic('federation', 'oauth_token'),
    'console key': atAnthropic(inConsole ?? 'Console key', 'api_key'),
  }[kind];
  return { ...account, identity, organization: identity?.organizationName ?? identity?.organizationUuid };
}

/** Settings come before the stored login, as they do for Claude. Undefined if there is neither. */
export function describeAccount(signIn: SignIn, login: StoredLogin | undefined): Account | undefined {
  const env = settingsEnv(signIn);
  const provider = providerOf(env);
  const account =
    (provider ? providerAccount(provider, env) : (keyAccount(signIn) ?? (login && loginAccount(login)))) ??
    (isSignIn(signIn) ? atAnthropic('no key of its own', 'none') : undefined);
  const host = URL.parse(asString(env[baseUrlVariable(provider)]) ?? '')?.host;
  return account && host ? { ...account, label: `${account.label} at ${host}` } : account;
}

/** Who Claude says it is, if that is not `expected`. It runs no helper, and sends nothing to a model. */
export async function disagreement(claude: Claude, expected: Account | undefined): Promise<string | undefined> {
  const status = asObject(tryParse((await run(claude, ['auth', 'status', '--json'])).stdout));
  const [method, provider] = [asString(status.authMethod), asString(status.apiProvider)];
  if (!method) return undefined;
  const identity = shownIdentity({
    oauthAccount: { emailAddress: status.email, organizationUuid: status.orgId, organizationName: status.orgName },
  });
  const wanted = expected?.status ?? { authMethod: 'none', apiProvider: provider };
  const isSameWay = provider === wanted.apiProvider && (provider !== 'firstParty' || method === wanted.authMethod);
  if (isSameWay && (!identity || !expected?.identity || sameIdentity(identity, expected.identity))) return undefined;
  if (method === 'none') return 'signed out';
  return provider === 'firstParty' ? `${identity ? describeIdentity(identity) : 'signed in'} by ${method}` : provider;
}
