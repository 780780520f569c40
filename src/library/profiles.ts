// Making, naming, signing in and deleting profiles, and choosing among them.
import { adopt } from '../api/adopt.js';
import { createProfile as create, type Created } from '../api/create.js';
import { reclaim, type Reclaimed } from '../api/gc.js';
import { listTrash as trashOf } from '../api/list.js';
import { login as signIn, type SignedIn } from '../api/login.js';
import { purgeProfiles as purge, type Purged } from '../api/purge.js';
import * as removal from '../api/remove.js';
import { rename } from '../api/rename.js';
import { listRules as rulesOf, type ListedRule } from '../api/rules.js';
import * as sharing from '../api/share.js';
import * as choice from '../api/use.js';
import type { SignInRequest } from '../claude/sign-in-request.js';
import { usageFailure } from '../system/failure.js';
import { isEmpty, pick } from '../system/json.js';
import { count } from '../system/text.js';
import {
  ABORTABLE,
  agree,
  ASKING,
  call,
  CHANGING,
  joined,
  LIST,
  list,
  SWITCH,
  TEXT,
  text,
  yesOrNo,
  type Abortable,
  type Asking,
  type Changing,
  type Profiles,
} from './call.js';
import type { Profile } from './launching.js';
import { progressOf } from './progress.js';

export interface CreateOptions extends Changing {
  /** A profile's name or a config directory to clone. */
  from?: string;
  history?: boolean;
  share?: string[];
  follow?: boolean;
  /** A built-in template, a folder or a git URL. It is applied without a question. */
  template?: string;
}

export function createProfile(name: string, options: CreateOptions = {}): Promise<Created> {
  const shape = { ...CHANGING, from: TEXT, history: SWITCH, share: LIST, follow: SWITCH, template: TEXT };
  return call(options, shape, (context) => create(context, text(name), { ...options, ...progressOf(options) }));
}

const nameAndDir = ({ name, dir }: Profile): Profile => ({ name, dir });

export function adoptProfile(name: string, dir: string, options: Abortable = {}): Promise<Profile> {
  return call(options, ABORTABLE, (context) => adopt(context, text(name), text(dir)).then(nameAndDir));
}

export function renameProfile(name: string, newName: string, options: Abortable = {}): Promise<Profile> {
  return call(options, ABORTABLE, (context) => rename(context, text(name), text(newName)).then(nameAndDir));
}

/** To the trash. */
export function removeProfiles(names: string | string[], options: Abortable = {}): Promise<removal.Removed[]> {
  return call(options, ABORTABLE, (context) => removal.removeProfiles(context, list(names)));
}

export function purgeProfiles(names: string | string[], options: Abortable & Asking<string[]> = {}): Promise<Purged> {
  return call(options, { ...ABORTABLE, ...ASKING }, (context) =>
    purge(context, list(names), (found) => agree(options, `Delete ${found.join(', ')} for good?`, found)),
  );
}

export function restoreProfile(name: string, options: Abortable = {}): Promise<Profile> {
  return call(options, ABORTABLE, (context) => removal.restoreProfile(context, text(name)));
}

export function listTrash(options: Abortable = {}): Promise<(Profile & { state: string; since: string })[]> {
  return call(options, ABORTABLE, (context) => trashOf(context).trash);
}

export interface GcOptions extends Abortable, Asking {
  /** Ages, as in `30d`. */
  olderThan?: string;
  unused?: string;
  dryRun?: boolean;
}

export function gc(options: GcOptions = {}): Promise<Reclaimed> {
  return call(options, { ...ABORTABLE, ...ASKING, olderThan: TEXT, unused: TEXT, dryRun: SWITCH }, (context) =>
    reclaim(context, {
      ...options,
      ask: (amount) => agree(options, `Delete ${count(amount, 'removed profile')} for good?`, undefined),
    }),
  );
}

export interface LoginOptions extends SignInRequest, Abortable, Asking {
  fromEnv?: boolean;
  /** Keep whoever is signed in now. */
  accept?: boolean;
}

/** Claude's own sign-in needs a terminal, so for that run `ccp login`. */
export function login(name: string, options: LoginOptions): Promise<SignedIn> {
  const kinds = {
    token: TEXT,
    keyCommand: TEXT,
    bedrock: TEXT,
    vertex: TEXT,
    foundry: TEXT,
    fromEnv: SWITCH,
    accept: SWITCH,
  };
  const own = { ...kinds, region: TEXT, baseUrl: TEXT, headers: LIST };
  return call(options, { ...ABORTABLE, ...ASKING, ...own }, (context) => {
    const set = pick({ ...options }, (key, value) => key in own && value !== undefined && value !== false);
    const empty = Object.keys(set).find((key) => set[key] === '');
    if (empty) throw usageFailure(`The option ${empty} is empty.`);
    const { token, ...request }: LoginOptions = set;
    const given = Object.keys(set).filter((key) => key in kinds);
    if (given.length > 1 || ((options.fromEnv || options.accept) && Object.keys(request).length > 1))
      throw usageFailure('Give one kind of sign-in.', `They are: ${Object.keys(kinds).join(', ')}`);
    if (!token && isEmpty(request))
      throw usageFailure("Claude's own sign-in needs a terminal.", `Run: ccp login ${name}`);
    const ask = (question: string): Promise<void> => agree(options, question, undefined);
    return signIn(context, text(name), { ...request, token: token ? () => Promise.resolve(token) : undefined, ask });
  });
}

export function share(
  profiles: Profiles,
  parts: string | string[],
  options: Abortable & { from: string },
): Promise<sharing.Shared[]> {
  return call(options, { ...ABORTABLE, from: TEXT }, (context) =>
    sharing.share(context, joined(profiles), list(parts), text(options.from)),
  );
}

export function unshare(
  profiles: Profiles,
  parts: string | string[],
  options: Abortable = {},
): Promise<sharing.Unshared[]> {
  return call(options, ABORTABLE, (context) => sharing.unshare(context, joined(profiles), list(parts)));
}

/** For `cwd`, as `ccp use` does. With null for a name, the choice is taken back. */
export function useProfile(name: string | null, options: Abortable & choice.UseOptions = {}): Promise<choice.Chosen> {
  return call(options, { ...ABORTABLE, global: SWITCH, private: SWITCH, remote: TEXT }, (context) => {
    if ([options.global, options.private, options.remote].filter(Boolean).length > 1)
      throw usageFailure('Give only one of global, private and remote.');
    return choice.chooseProfile(context, name === null ? undefined : text(name), options);
  });
}

/** Whether a launch is refused where nothing is chosen. */
export function requireChoice(isRequired: boolean, options: Abortable = {}): Promise<choice.Chosen> {
  return call(options, ABORTABLE, (context) => choice.requireChoice(context, yesOrNo(isRequired)));
}

export function listRules(options: Abortable = {}): Promise<ListedRule[]> {
  return call(options, ABORTABLE, rulesOf);
}
