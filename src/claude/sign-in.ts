// The one definition of a sign-in: the settings and variables that decide who pays and where requests go.
// What Claude's own login stores is in login.ts.
import { asObject, type JsonObject, merge, pick } from '../system/json.js';
import { type Settings, settingsEnv, withEnv } from './settings.js';
import { classOfKey, keysOfClass } from './settings-keys.js';
import { classOfVariable, type Cloud, namesOfClass, type VariableClass } from './variable-classes.js';
import { BASE_URL, type Variables } from './variables.js';

/** Settings that hold a sign-in and nothing else. */
export type SignIn = Settings;

export const KEY_HELPER = 'apiKeyHelper';

export interface Provider {
  /** As `claude auth status` calls it. */
  name: string;
  variable: string;
  cloud?: Cloud;
}

/** In the order in which Claude looks. */
const PROVIDERS: Provider[] = [
  { name: 'gateway', variable: 'CLAUDE_CODE_USE_GATEWAY' },
  { name: 'bedrock', variable: 'CLAUDE_CODE_USE_BEDROCK', cloud: 'aws' },
  { name: 'foundry', variable: 'CLAUDE_CODE_USE_FOUNDRY', cloud: 'azure' },
  { name: 'anthropicAws', variable: 'CLAUDE_CODE_USE_ANTHROPIC_AWS', cloud: 'aws' },
  { name: 'anthropicGoogleCloud', variable: 'CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD', cloud: 'google' },
  { name: 'mantle', variable: 'CLAUDE_CODE_USE_MANTLE', cloud: 'aws' },
  { name: 'vertex', variable: 'CLAUDE_CODE_USE_VERTEX', cloud: 'google' },
];

export function providerOf(env: Variables): Provider | undefined {
  return PROVIDERS.find(({ variable }) =>
    ['1', 'true', 'yes', 'on'].includes(String(env[variable]).trim().toLowerCase()),
  );
}

export function baseUrlVariable(provider: Provider | undefined): string {
  const infix = provider?.cloud && provider.variable.replace(/^CLAUDE_CODE_USE_(ANTHROPIC_)?/, '');
  return infix ? `ANTHROPIC_${infix.replace('MANTLE', 'BEDROCK_MANTLE')}_BASE_URL` : BASE_URL;
}

/** The variables of these classes that have a value. */
export function variablesOf(env: Variables, ...kinds: VariableClass[]): string[] {
  return Object.keys(env).filter((name) => env[name] && kinds.includes(classOfVariable(name) ?? 'unrelated'));
}

/** Whether requests go anywhere but to Anthropic. */
export function leadsElsewhere(env: Variables): boolean {
  return Boolean(providerOf(env)) || variablesOf(env, 'endpoint').some((name) => !name.endsWith('_HEADERS'));
}

/** An alias or one of Anthropic's own ids, which mean the same on every account. */
const PORTABLE_MODEL =
  /^(default|best|opusplan|inherit|(claude-[\d-]*)?(opus|sonnet|haiku|fable)[\d-]*(latest)?)(\[1m\])?$/i;
const PROVIDER_MODEL = /anthropic[./]|^arn:|@\d/;

function namesForeignModel(value: unknown, isElsewhere: boolean): boolean {
  if (typeof value === 'string') return isElsewhere ? !PORTABLE_MODEL.test(value) : PROVIDER_MODEL.test(value);
  if (Array.isArray(value)) return value.some((item) => namesForeignModel(item, isElsewhere));
  // A table holds labels and figures beside its ids.
  const table = Object.entries(asObject(value));
  return table.some((entry) => namesForeignModel(entry, false));
}

const cloudOf = (env: Variables): Cloud | undefined => providerOf(env)?.cloud;

/**
 * The variables in `env` that are part of a sign-in. Those of a cloud count only where its provider is on: in
 * `env` itself, or in the sign-in that it would be used `beside`.
 */
export function signInVariables(env: Variables, beside: SignIn = { env }): string[] {
  const [cloud, isElsewhere] = [cloudOf(settingsEnv(beside)), leadsElsewhere(env)];
  return Object.keys(env).filter((name) => {
    const kind = env[name] === '' || env[name] === undefined ? undefined : classOfVariable(name);
    if (kind === 'model') return isElsewhere || namesForeignModel(env[name], false);
    return kind && ['credential', 'provider', 'endpoint', 'detail', cloud].includes(kind);
  });
}

/** What a launch must not inherit. An ANTHROPIC_* variable that has no class may be a credential that is new. */
export function inheritedSignIn(env: Variables, beside?: SignIn): string[] {
  const unknown = Object.keys(env).filter((name) => /^ANTHROPIC_/i.test(name) && env[name] && !classOfVariable(name));
  return [...signInVariables(env, beside), ...unknown];
}

/** The part of some settings that is a sign-in, alone or `beside` another. */
export function signInOf(settings: Settings, beside?: SignIn): SignIn {
  const env = settingsEnv(settings);
  const variables = signInVariables(env, beside);
  const isElsewhere = leadsElsewhere(env);
  const keys = pick(settings, (key, value) =>
    classOfKey(key) === 'model'
      ? (isElsewhere && key === 'modelOverrides') || namesForeignModel(value, isElsewhere)
      : ['helper', 'login rule'].includes(classOfKey(key) ?? '') && value !== '',
  );
  return withEnv(
    keys,
    pick(env, (name) => variables.includes(name)),
  );
}

/** Claude also applies an `env` in `.claude.json`, under that of the settings. */
export function withStateEnv(settings: Settings, state: JsonObject): Settings {
  return state.env ? merge({ env: asObject(state.env) }, settings) : settings;
}

/** A sign-in's keys and variables. */
export function namesIn(signIn: SignIn): string[] {
  return [...Object.keys(withEnv(signIn, {})), ...Object.keys(settingsEnv(signIn))];
}

/** Settings with only some of their keys and variables. */
export function keeping(settings: Settings, keep: (name: string) => boolean): Settings {
  const rest = pick(settings, (key) => key === 'env' || keep(key));
  const env = settingsEnv(settings);
  return Object.keys(env).every(keep) ? rest : withEnv(rest, pick(env, keep));
}

export function withoutSignIn(settings: Settings, signIn = signInOf(settings)): Settings {
  const names = namesIn(signIn);
  return keeping(settings, (name) => !names.includes(name));
}

/** Settings with exactly this sign-in. What was the user's own goes too if the new provider would sign in with it. */
export function withSignIn(settings: Settings, signIn: SignIn, old = signInOf(settings)): Settings {
  const rest = withoutSignIn(settings, old);
  return merge(withoutSignIn(rest, signInOf(rest, signIn)), signIn);
}

export function isModelName(name: string): boolean {
  return classOfKey(name) === 'model' || classOfVariable(name) === 'model';
}

/** Another model is not another account, and `/model` writes one at any time. */
export function withoutModels(signIn: SignIn): SignIn {
  return keeping(signIn, (name) => !isModelName(name));
}

/** What of a sign-in decides the account: not its models, nor the rules for signing in. */
export function accountPart(signIn: SignIn): SignIn {
  return keeping(withoutModels(signIn), (name) => classOfKey(name) !== 'login rule');
}

/** What of a project's settings would change a sign-in. A provider's helpers and a switch that is off need a provider. */
export function overridingPart(project: Settings, signIn: SignIn): SignIn {
  const part = accountPart(signInOf(project, signIn));
  if (providerOf(settingsEnv(signIn)) ?? providerOf(settingsEnv(part))) return part;
  return keeping(part, (name) => classOfVariable(name) !== 'provider' && !/^(aws|gcp)/.test(name));
}

export function namesAwsAccount(name: string): boolean {
  return classOfVariable(name) === 'aws' && !/REGION|ENDPOINT/.test(name);
}

/** Whether Claude has no use for a stored login. */
export function replacesLogin(signIn: SignIn): boolean {
  const env = settingsEnv(signIn);
  return Boolean(signIn[KEY_HELPER] ?? providerOf(env)) || variablesOf(env, 'credential').length > 0;
}

/** Whether it gives a credential, a provider or an endpoint, rather than only what goes with one. */
export function isSignIn(signIn: SignIn): boolean {
  return replacesLogin(signIn) || variablesOf(settingsEnv(signIn), 'endpoint').length > 0;
}

/** Every helper and variable that could change this sign-in, set to nothing. */
export function blanksFor(signIn: SignIn): Settings {
  const cloud = cloudOf(settingsEnv(signIn));
  const variables = (['credential', 'provider', 'endpoint', 'model', ...(cloud ? [cloud] : [])] as const)
    .flatMap(namesOfClass)
    // The AWS command line, which Claude may run, fails on an empty one of these.
    .filter((name) => !/^AWS_(\w*PROFILE|CONFIG_FILE|SHARED_CREDENTIALS_FILE)$/.test(name));
  const blank = (names: string[]): JsonObject => Object.fromEntries(names.map((name) => [name, '']));
  return { ...blank(keysOfClass('helper')), env: blank(variables) };
}

/** Of the cloud variables that a launch dropped, those for which the sign-in has nothing in their place. */
export function leftToCloudDefaults(signIn: SignIn, dropped: string[]): string[] {
  const env = settingsEnv(signIn);
  const cloud = cloudOf(env);
  if (!cloud) return [];
  const isRegion = (name: string): boolean => name.includes('REGION');
  const own = variablesOf(env, cloud, 'credential');
  const hasAccount =
    own.some((name) => !isRegion(name)) || namesIn(signIn).some((name) => /_SKIP_|CredentialExport/.test(name));
  return dropped.filter(
    (name) => classOfVariable(name) === cloud && !(isRegion(name) ? own.some(isRegion) : hasAccount),
  );
}

/** Settings from elsewhere, less what would change this sign-in. Those that give a key or an endpoint are meant to. */
export function besideSignIn(settings: Settings, signIn: SignIn): Settings {
  if (isSignIn(signInOf(settings)) || !isSignIn(signIn)) return settings;
  const taken = [
    ...namesIn(signIn),
    ...variablesOf(settingsEnv(settings), cloudOf(settingsEnv(signIn)) ?? 'credential'),
  ];
  return keeping(settings, (name) => !taken.includes(name));
}
