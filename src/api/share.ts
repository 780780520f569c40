import path from 'node:path';
import { readSettings } from '../claude/settings-file.js';
import { withFittingExcludes } from '../claude/settings.js';
import type { SignIn } from '../claude/sign-in.js';
import { changeOrFail, type Plan } from '../contents/change.js';
import { beginCommand, type Command } from '../contents/command.js';
import type { Change } from '../contents/entry.js';
import { linkChange, sharedFrom } from '../contents/kinds/link.js';
import { replaceSignIn, signInValue } from '../contents/kinds/sign-in.js';
import { settingsChanges } from '../contents/read.js';
import { rememberIfNew } from '../launch/note-sign-in.js';
import { parseParts } from '../lifecycle/parts.js';
import { planShares, type Shares } from '../lifecycle/share.js';
import { isList, requireManaged, requireProfile, requireProfiles, type Profile } from '../profile/profile.js';
import type { Part } from '../profile/record.js';
import { loginHolder, signInAt } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';
import { stat } from '../system/files.js';

export interface Shared {
  name: string;
  from: string;
  parts: Part[];
  /** Where what the profile had is now. */
  setAside?: string;
}

/** Shared rules of `~/.claude` must not be excluded, and those that no longer are must be again. */
async function fitExcludes(command: Command, profiles: Profile[], parts: Part[]): Promise<void> {
  const plan: Plan = (profile) =>
    settingsChanges(profile, (settings) => withFittingExcludes(settings, command.context.home, profile.dir));
  if (parts.includes('rules')) await changeOrFail(command, profiles, plan);
}

/** The profile with this sign-in and no login of its own. It shows no account until Claude has asked whose the login is. */
function borrowingChanges(profile: Profile, signIn: SignIn, { shares, secretStore }: Shares): Change[] {
  const before = signInValue(profile);
  const identity = before.owner === shares?.login && before.stored.length === 0 ? before.identity : undefined;
  return replaceSignIn(profile, before, {
    settings: signIn,
    way: 'own',
    owner: shares?.login,
    secretStore,
    account: undefined,
    stored: [],
    identity,
  });
}

const borrowers = (context: Context, names: string): Profile[] =>
  requireProfiles(context, names).map(({ name }) => requireManaged(context, name, 'a borrower'));

export async function share(context: Context, names: string, words: string[], from: string): Promise<Shared[]> {
  const parts = parseParts(words);
  const owner = requireProfile(context, from);
  const profiles = borrowers(context, names).filter(({ dir }) => !isList(names) || dir !== owner.dir);
  const command = beginCommand(context, `share ${parts.join(' ')} --from ${owner.name}`);
  if (parts.includes('rules')) for (const { dir } of profiles) readSettings(dir);
  const outcomes = await changeOrFail(command, profiles, (present) => {
    const planned = planShares(context, present.record!, owner, parts);
    return parts.flatMap((part) =>
      part === 'login'
        ? borrowingChanges(present, signInAt(loginHolder(owner)), planned)
        : [linkChange(present, part, sharedFrom(planned.shares![part]!, part))],
    );
  });
  if (parts.includes('login')) await rememberIfNew(context, owner);
  await fitExcludes(command, profiles, parts);
  return outcomes.map(({ profile, backup }) => ({ name: profile, from: owner.name, parts, setAside: backup }));
}

export interface Unshared {
  name: string;
  parts: Part[];
  /** Those that were shared until now. */
  unshared: Part[];
  /** Those that the profile is now without, since their owner's were gone. */
  missing: Part[];
}

export async function unshare(context: Context, names: string, words: string[]): Promise<Unshared[]> {
  const parts = parseParts(words);
  const profiles = borrowers(context, names);
  const command = beginCommand(context, `unshare ${parts.join(' ')}`);
  const sharedIn = ({ record }: Profile): Part[] => parts.filter((part) => record?.shares?.[part]);
  await changeOrFail(command, profiles, (present) =>
    sharedIn(present).flatMap((part) =>
      part === 'login' ? borrowingChanges(present, {}, {}) : [linkChange(present, part, {})],
    ),
  );
  await fitExcludes(command, profiles, parts);
  return profiles.map((profile) => ({
    name: profile.name,
    parts,
    unshared: sharedIn(profile),
    missing: sharedIn(profile).filter((part) => part !== 'login' && !stat(path.join(profile.dir, part))),
  }));
}
