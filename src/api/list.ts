import { userInstalls } from '../claude/plugins.js';
import { SERVERS_KEY, serversOf } from '../claude/servers.js';
import { lastUse, runningPids } from '../claude/sessions.js';
import { readStateKeys } from '../claude/state.js';
import { accountSummary, shareOwners, usageKey } from '../inspect/accounts.js';
import type { ProfileSummary } from '../inspect/summary.js';
import { sourceNames } from '../profile/following.js';
import { allProfiles, requireDirectory, type Profile } from '../profile/profile.js';
import { NOTHING_CHOSEN, selectProfile } from '../profile/selection.js';
import { readSignIn, SIGN_IN_STATE_KEYS } from '../profile/sign-in.js';
import { trashedRecords } from '../profile/store.js';
import { usageByAccount, type Usage } from '../profile/usage.js';
import type { Context } from '../system/context.js';
import { errorCode, toProblem, type Problem } from '../system/failure.js';

function summarize(
  context: Context,
  profile: Profile,
  current: boolean,
  usage: Map<string, Usage | undefined>,
): ProfileSummary {
  const { name, dir } = profile;
  const summary: ProfileSummary = {
    name,
    dir,
    current,
    account: null,
    organization: null,
    usage: null,
    shares: {},
    sources: [],
    plugins: 0,
    servers: 0,
    lastUse: null,
    running: 0,
  };
  try {
    const used = lastUse(dir);
    Object.assign(summary, {
      shares: shareOwners(context, profile),
      sources: sourceNames(context, profile),
      lastUse: used ? new Date(used).toISOString() : null,
      running: runningPids(dir).length,
    });
    const state = readStateKeys(requireDirectory(profile), [...SIGN_IN_STATE_KEYS, SERVERS_KEY]);
    const facts = readSignIn(context, profile, (config, keys) =>
      config === profile ? state : readStateKeys(config, keys),
    );
    return {
      ...summary,
      ...accountSummary(context, facts),
      usage: (usage.size > 0 && usage.get(usageKey(context, facts))) || null,
      plugins: userInstalls(dir).length,
      servers: Object.keys(serversOf(state)).length,
    };
  } catch (error) {
    return { ...summary, problem: toProblem(error).message };
  }
}

/** One damaged profile or a bad `.ccprofile` does not hide the rest. */
export function listProfiles(context: Context): { profiles: ProfileSummary[]; problems: Problem[] } {
  const { profiles, damaged } = allProfiles(context);
  const usage = usageByAccount(context.store);
  let current: string | undefined;
  try {
    current = selectProfile(context).profile.dir;
  } catch (error) {
    if (errorCode(error) !== NOTHING_CHOSEN) damaged.push(toProblem(error));
  }
  return {
    profiles: profiles.map((profile) => summarize(context, profile, profile.dir === current, usage)),
    problems: damaged,
  };
}

export function listTrash({ store }: Context): {
  trash: { name: string; dir: string; state: string; since: string }[];
  problems: Problem[];
} {
  const { records, damaged } = trashedRecords(store);
  return {
    trash: records.map(({ name, dir, trashed }) => ({ name, dir, state: trashed.reason, since: trashed.at })),
    problems: damaged,
  };
}
