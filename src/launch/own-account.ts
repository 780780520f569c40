// Ways to end up on another account that Claude would not ask about, even at a terminal.
import fs from 'node:fs';
import type { ClaudeArguments } from '../claude/arguments.js';
import { settingsFile, stateFile } from '../claude/layout.js';
import { settingsEnv } from '../claude/settings.js';
import {
  accountPart,
  leadsElsewhere,
  leftToCloudDefaults,
  namesAwsAccount,
  providerOf,
  replacesLogin,
  type SignIn,
} from '../claude/sign-in.js';
import { CONFIG_DIR, CONSOLE_DIR, SECRET_STORE } from '../claude/variables.js';
import { ownerName, type Profile } from '../profile/profile.js';
import { type AccountReview, changedAccount } from '../profile/remembered-account.js';
import { quickly, signInAt, type SignInFacts } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { linkStat } from '../system/files.js';
import { asString, sameJson } from '../system/json.js';
import { samePlace } from '../system/paths.js';
import { shellWord } from '../system/text.js';

function checkSettingsLink({ profile, settingsBytes }: SignInFacts): void {
  const file = settingsFile(profile.dir);
  if (settingsBytes || !linkStat(file)) return;
  throw failure(
    'bad_settings',
    `${file} is a link that leads nowhere, so Claude would go without the profile's key, endpoint and rules.`,
    `Put ${fs.readlinkSync(file)} back.\nOr, to go on without those settings: rm ${shellWord(file)}`,
  );
}

/** The variable by which a profile's own files send Claude to another's login. */
export function loginRedirect({ profile, settings, place }: SignInFacts): string | undefined {
  const expected = { [CONFIG_DIR]: profile.dir, [SECRET_STORE]: place.dir, [CONSOLE_DIR]: place.consoleDir };
  return Object.entries(expected).find(([variable, dir]) => {
    const value = settingsEnv(settings)[variable];
    return value !== undefined && !(asString(value) && samePlace(value as string, dir));
  })?.[0];
}

function checkRedirect(facts: SignInFacts): void {
  const variable = loginRedirect(facts);
  if (!variable) return;
  const { profile, state } = facts;
  const isInState = variable in settingsEnv(state);
  throw failure(
    'storage_redirect',
    `${isInState ? stateFile(profile) : settingsFile(profile.dir)} sets ${variable}, so Claude would use another login.`,
    variable === CONSOLE_DIR && !isInState
      ? `Run: ccp doctor ${profile.name} --fix`
      : `Take that out. To share a login: ccp share ${profile.name} login --from PROFILE`,
  );
}

/** A sign-in in settings is shared by copy, and the owner's may have been edited since. */
function checkSharedCopy(context: Context, { profile, signIn, place }: SignInFacts): void {
  const matches = (owners: SignIn): boolean => sameJson(accountPart(signIn), accountPart(owners));
  if (!profile.record?.shares?.login || matches(signInAt(place, quickly)) || matches(signInAt(place))) return;
  const [{ name }, from] = [profile, ownerName(context, place.dir)];
  throw failure(
    'stale_login',
    `${name} shares the login of ${from}, but their key or endpoint settings differ.`,
    `Run: ccp share ${name} login --from ${from}\nOr: ccp unshare ${name} login`,
  );
}

/** What is wrong with the profile, wherever it is launched. */
export function checkOwnAccount(context: Context, facts: SignInFacts, review: AccountReview | undefined): void {
  checkSettingsLink(facts);
  checkRedirect(facts);
  checkSharedCopy(context, facts);
  if (review?.changedTo) throw changedAccount(review, review.changedTo);
}

/** An alias that sets both a profile's directory and a gateway means the gateway. Dropping it would send the work elsewhere. */
export function checkAlias({ env }: Context, { profile: { name }, signIn }: SignInFacts, dropped: string[]): void {
  const endpoint = dropped.find((variable) => leadsElsewhere({ [variable]: env[variable] }));
  if (!endpoint || leadsElsewhere(settingsEnv(signIn))) return;
  const provider = providerOf(env)?.name;
  const keep = provider
    ? `see: ccp login --help, for --${provider}`
    : `ccp login ${name} --base-url URL${replacesLogin(signIn) ? '' : ' --key-command COMMAND'}`;
  throw failure(
    'endpoint_in_doubt',
    `${endpoint} is set along with ${CONFIG_DIR}, but ${name} has another endpoint.`,
    `To keep it: ${keep}\nTo go without it: ccp exec ${name}`,
  );
}

/** Dropping the only AWS account that a launch was given would send the work to the default one. */
export function checkCloudAccount({ profile: { name }, signIn }: SignInFacts, dropped: string[]): void {
  const names = leftToCloudDefaults(signIn, dropped).filter(namesAwsAccount);
  if (names.length === 0) return;
  throw failure(
    'account_in_doubt',
    `${name} uses AWS but names no account there, and does not take ${names.join(', ')} from the environment.`,
    `Name one: ccp login ${name} --bedrock AWS_PROFILE\nOr for one launch: ccp exec ${name} ${names.map((one) => `--keep-env ${one}`).join(' ')}`,
  );
}

export function checkStaysInProfile({ name }: Profile, claude: ClaudeArguments): void {
  const flag = claude.options.find(({ kind }) => kind === 'other app')?.name;
  if (!flag) return;
  throw failure(
    'other_app',
    `${flag} opens an app that has its own sign-in, and not that of ${name}.`,
    `If that is meant: ccp exec default -- claude ${flag}`,
  );
}
