// From what `ccp login` was asked for to native settings.
import { usageFailure } from '../system/failure.js';
import { type JsonObject, merge, pick, sameJson } from '../system/json.js';
import type { StoredLogin } from './login.js';
import { settingsEnv, withEnv } from './settings.js';
import { classOfKey } from './settings-keys.js';
import {
  baseUrlVariable,
  keeping,
  KEY_HELPER,
  providerOf,
  replacesLogin,
  type SignIn,
  variablesOf,
  withoutModels,
} from './sign-in.js';
import { BASE_URL } from './variables.js';

export interface SignInRequest {
  keyCommand?: string;
  /** One from `claude setup-token`. */
  token?: string;
  /** An AWS profile. */
  bedrock?: string;
  /** A Google Cloud project. */
  vertex?: string;
  /** An Azure resource. */
  foundry?: string;
  region?: string;
  baseUrl?: string;
  /** Each as `Name: value`. */
  headers?: string[];
}

const HEADERS = 'ANTHROPIC_CUSTOM_HEADERS';
const REGION_VARIABLES: Record<string, string> = {
  bedrock: 'AWS_REGION',
  mantle: 'AWS_REGION',
  vertex: 'CLOUD_ML_REGION',
};

function checkRequest({ keyCommand, token, bedrock, vertex, foundry, region, baseUrl, headers }: SignInRequest): void {
  if (keyCommand?.trim() === '' || /^sk-[\w-]+$/.test(keyCommand ?? '')) {
    throw usageFailure(
      '--key-command takes a command that prints the key, not the key.',
      "As in: --key-command 'pass show anthropic'",
    );
  }
  if (token !== undefined && !/^[!-~]+$/.test(token))
    throw usageFailure('A token is one word, with no space or line break.', 'Get one with: claude setup-token');
  if (token?.startsWith('sk-ant-api'))
    throw usageFailure('That is an API key, not a token.', "Put it in a file, and use: --key-command 'cat FILE'");
  if (bedrock?.trim() === '') throw usageFailure('--bedrock takes the name of an AWS profile.');
  for (const [flag, value] of Object.entries({ vertex, foundry, region })) {
    if (value !== undefined && !/^\w[\w.:-]*$/.test(value))
      throw usageFailure(`--${flag} takes a plain name, such as ${flag === 'region' ? 'us-east-1' : 'acme-prod'}.`);
  }
  const url = baseUrl === undefined ? undefined : URL.parse(baseUrl);
  if (url !== undefined && !/^https?:$/.test(url?.protocol ?? ''))
    throw usageFailure('--base-url must start with https:// or http://.');
  if (url && foundry) throw usageFailure('Claude takes either a Foundry resource or a --base-url, and not both.');
  if (headers?.some((header) => !/^[\w-]+:[^\r\n]*\S[^\r\n]*$/.test(header)))
    throw usageFailure("--header takes 'Name: value', on one line.");
}

/** The whole of a new kind of sign-in, if one was asked for. */
function newKind({ token, bedrock, vertex, foundry }: SignInRequest): JsonObject | undefined {
  if (token !== undefined) return { CLAUDE_CODE_OAUTH_TOKEN: token };
  if (bedrock !== undefined) return { CLAUDE_CODE_USE_BEDROCK: '1', AWS_PROFILE: bedrock };
  if (vertex !== undefined) return { CLAUDE_CODE_USE_VERTEX: '1', ANTHROPIC_VERTEX_PROJECT_ID: vertex };
  if (foundry !== undefined) return { CLAUDE_CODE_USE_FOUNDRY: '1', ANTHROPIC_FOUNDRY_RESOURCE: foundry };
  return undefined;
}

/** A new key command goes on using the gateway, and a new gateway the key. A region or a header only amends. */
function whatStays(current: SignIn, { keyCommand, baseUrl }: SignInRequest): SignIn {
  if (keyCommand === undefined && baseUrl === undefined) return current;
  const env = settingsEnv(current);
  if (providerOf(env)) return {};
  const credentials = [KEY_HELPER, ...variablesOf(env, 'credential')];
  const isSameGateway = env[BASE_URL] !== undefined && (baseUrl ?? env[BASE_URL]) === env[BASE_URL];
  return keeping(current, (name) => (credentials.includes(name) ? keyCommand === undefined : isSameGateway));
}

/** Model ids and a region for one model belong to the region that they were chosen in. */
function inRegion(signIn: SignIn, region: string): SignIn {
  const variable = REGION_VARIABLES[providerOf(settingsEnv(signIn))?.name ?? ''];
  if (!variable) throw usageFailure('--region goes with --bedrock or --vertex.');
  if (settingsEnv(signIn)[variable] === region) return signIn;
  const rest = keeping(withoutModels(signIn), (name) => !name.includes('REGION'));
  return merge(rest, { env: { [variable]: region } });
}

export function requestedSignIn(current: SignIn, request: SignInRequest): SignIn {
  checkRequest(request);
  const { keyCommand, region, baseUrl, headers } = request;
  const fresh = newKind(request);
  const isRepeated = fresh && request.token === undefined && sameJson(merge(current, { env: fresh }), current);
  const kept = isRepeated ? current : fresh ? { env: fresh } : whatStays(current, request);
  const signIn = region === undefined ? kept : inRegion(kept, region);
  const env = settingsEnv(signIn);
  const provider = providerOf(env);
  if (!provider && /\/v1\/?$/.test(baseUrl ?? ''))
    throw usageFailure('Claude adds /v1 itself, so leave that out of --base-url.');
  return withEnv(
    { ...signIn, ...(keyCommand !== undefined && { [KEY_HELPER]: keyCommand }) },
    {
      ...env,
      ...(baseUrl !== undefined && { [baseUrlVariable(provider)]: baseUrl }),
      ...(headers?.length && { [HEADERS]: headers.join('\n') }),
    },
  );
}

/** What outlasts Claude's own sign-in: the rules for it. */
export function loginRules(current: SignIn): SignIn {
  return pick(current, (key) => classOfKey(key) === 'login rule');
}

/** Whether a sign-in has a secret written out in it. */
export function spellsOutSecret(signIn: SignIn): boolean {
  const env = settingsEnv(signIn);
  return HEADERS in env || variablesOf(env, 'credential').length > 0;
}

/** Whether a subscription pays, by its token or by its stored login. */
export function usesSubscription(signIn: SignIn, login: StoredLogin | undefined): boolean {
  return Boolean(settingsEnv(signIn).CLAUDE_CODE_OAUTH_TOKEN ?? (login && !replacesLogin(signIn)));
}
