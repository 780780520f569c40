// What concerns every profile: Claude itself, the shim, the environment and the home directory.
import fs from 'node:fs';
import path from 'node:path';
import { isShim, OLDEST_TESTED } from '../claude/binary.js';
import { loginFingerprint } from '../claude/login.js';
import { claudeVersion } from '../claude/native.js';
import { homeWideFiles, policyFiles } from '../claude/policy.js';
import { signInVariables } from '../claude/sign-in.js';
import { claudeInScratch } from '../launch/claude-in.js';
import { callerEnvironment } from '../launch/environment.js';
import type { Profile } from '../profile/profile.js';
import { withScratch } from '../profile/scratch.js';
import { NOTHING_CHOSEN, selectProfile } from '../profile/selection.js';
import { hasOwnSignIn, quickly, readSignIn } from '../profile/sign-in.js';
import { setUpLine } from '../shell/shells.js';
import { installShims, shimComesFirst, shimFiles, staleShims, statusShim } from '../shell/shims.js';
import type { Context } from '../system/context.js';
import { errorCode } from '../system/failure.js';
import { stat } from '../system/files.js';
import { findProgram, programCandidates } from '../system/programs.js';
import { shellWord } from '../system/text.js';
import { fault, FIX, warning, type Finding } from './finding.js';

export async function checkClaude(context: Context): Promise<Finding[]> {
  const version = await withScratch(context.store, (dir) => claudeVersion(claudeInScratch(context, dir)));
  if (!version)
    return [fault('claude_broken', 'claude --version gives no version.', 'npm install -g @anthropic-ai/claude-code')];
  const isOld = version.localeCompare(OLDEST_TESTED, 'en', { numeric: true }) < 0;
  return isOld
    ? [fault('claude_old', `Claude Code is ${version}, and ccp needs ${OLDEST_TESTED} or later.`, 'claude update')]
    : [];
}

export function checkShim(context: Context): Finding[] {
  const addLine = `Add as the last line of your shell's rc file: ${setUpLine(context.env, context.platform)}`;
  if (!shimFiles(context).some(({ file }) => file !== statusShim(context.store) && stat(file)))
    return [warning('shim_missing', 'There is no claude shim, so plain claude ignores .ccprofile.', addLine)];

  const findings: Finding[] = [];
  if (staleShims(context).length > 0) {
    findings.push(
      warning('shim_stale', 'The claude shim was written for another Node or ccp.', FIX, () => installShims(context)),
    );
  }
  if (!shimComesFirst(context)) {
    const first = findProgram('claude', context);
    const isOnPath = programCandidates('claude', context).some(isShim);
    const cause = first && isOnPath ? `${first} comes before the shim on PATH` : 'the shim is not on PATH';
    // The rc file already has its line then, and something that runs later has put another folder first.
    const goAfter = context.env.DIRENV_DIR
      ? 'Add as the last line of .envrc: eval "$(ccp env)"'
      : `After whatever puts ${path.dirname(first ?? '')} on PATH, run: ${setUpLine(context.env, context.platform)}`;
    findings.push(fault('shim_shadowed', `Plain claude ignores .ccprofile: ${cause}.`, isOnPath ? goAfter : addLine));
  }
  return findings;
}

export function checkSelection(context: Context): Finding[] {
  try {
    const { note } = selectProfile(context);
    return note ? [warning('overridden_choice', note, 'unset CLAUDE_CONFIG_DIR')] : [];
  } catch (error) {
    if (errorCode(error) !== NOTHING_CHOSEN) throw error;
    return [];
  }
}

/** ccp drops these for its own profiles, but leaves `default` as it is. */
export function checkVariables(context: Context, profiles: Profile[]): Finding[] {
  const names = signInVariables(callerEnvironment(context, ''), {});
  const affected =
    names.length > 0 ? profiles.filter((profile) => hasOwnSignIn(readSignIn(context, profile, quickly))) : [];
  if (affected.length === 0) return [];
  const where = affected.some(({ record }) => !record) ? 'of default, and of any Claude' : 'of any Claude';
  return [
    warning(
      'sign_in_variables',
      `${names.join(', ')} in the environment overrides the sign-in ${where} that starts without ccp.`,
      `unset ${names.join(' ')}`,
    ),
  ];
}

export function checkSharedFiles({ home, platform }: Context, policy = policyFiles(platform)): Finding[] {
  return [
    ...homeWideFiles(home)
      .filter(stat)
      .map((file) =>
        warning(
          'home_wide',
          `${file} loads in every profile, for any project below it.`,
          'Move it into the profile or the project that it is for.',
        ),
      ),
    ...policy
      .filter(stat)
      .map((file) =>
        warning(
          'managed_policy',
          `The managed policy in ${file} applies to every profile.`,
          'Only an administrator can change it. See what it adds: ccp show',
        ),
      ),
  ];
}

export function checkLoginCopies(profiles: Profile[], only?: string[]): Finding[] {
  const holders = new Map<string, Profile>();
  return profiles.flatMap((profile) => {
    const login = loginFingerprint(profile.dir);
    if (!login) return [];
    const first = holders.get(login);
    if (!first) holders.set(login, profile);
    if (!first || (only && !only.includes(first.name) && !only.includes(profile.name))) return [];
    const message = `${first.name} and ${profile.name} hold copies of one login, so they are one account. When one refreshes it, the other is signed out.`;
    return [
      {
        ...fault(
          'copied_login',
          message,
          `ccp login ${profile.name}, or: ccp share ${profile.name} login --from ${first.name}`,
        ),
        profile: profile.name,
      },
    ];
  });
}

export function checkPrivate({ platform }: Context, files: string[]): Finding[] {
  return files.flatMap((file) => {
    const mode = stat(file)?.mode ?? 0;
    if (platform === 'win32' || (mode & 0o077) === 0) return [];
    return [
      fault('loose_permissions', `Other users have access to ${file}.`, `chmod go-rwx ${shellWord(file)}`, () =>
        fs.chmodSync(file, mode & 0o700),
      ),
    ];
  });
}
