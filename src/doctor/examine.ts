import os from 'node:os';
import path from 'node:path';
import pMap from 'p-map';
import { CREDENTIALS, stateFile } from '../claude/layout.js';
import { readState } from '../claude/state.js';
import { allProfiles, type Profile } from '../profile/profile.js';
import type { ProfileRecord } from '../profile/record.js';
import { everyRecord } from '../profile/remembered-account.js';
import { selectProfile } from '../profile/selection.js';
import { trashedRecords } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { toProblem, unlessFailing, type Problem } from '../system/failure.js';
import { isDirectory, MIB, stampOf, stat } from '../system/files.js';
import { checkAccount, checkAgainstClaude } from './account.js';
import { checkCommands } from './commands.js';
import { fault, type Check, type Finding } from './finding.js';
import { checkShares, foreignLinkCheck, independenceCheck } from './independence.js';
import { checkDanglingLinks, checkReadsHome, checkServerVariables } from './loose-ends.js';
import {
  checkClaude,
  checkLoginCopies,
  checkPrivate,
  checkSelection,
  checkSharedFiles,
  checkShim,
  checkVariables,
} from './machine.js';
import { checkInstalled, checkPluginPaths } from './plugins.js';
import { unlessKnownSound } from './remembered.js';
import {
  checkAccepted,
  checkHomeExcludes,
  checkHomeGuard,
  checkIgnoredServers,
  checkProjectSettings,
} from './settings.js';

const asFinding = ({ code, message, hint }: Problem): Finding => fault(code, message, hint ?? 'Mend that file.');

/** A check that can't even read what it needs has found a fault. */
async function attempt(check: () => Finding[] | Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await check();
  } catch (error) {
    return [asFinding(toProblem(error))];
  }
}

/** Parsing megabytes takes as long as asking Claude. */
const checkState: Check = (context, profile) => {
  const stats = stat(stateFile(profile));
  const parse = (): Promise<Finding[]> => (readState(profile), Promise.resolve([]));
  return stats && stats.size > MIB && stampOf(stats) ? unlessKnownSound(context, [stampOf(stats)], parse) : parse();
};

/** Claude makes its own directories readable by all, so only ccp's are held to more. */
const checkModes: Check = (context, profile) =>
  checkPrivate(context, [
    ...(profile.record && !profile.record.adopted ? [profile.dir] : []),
    path.join(profile.dir, CREDENTIALS),
    stateFile(profile),
  ]);

const checkLostDirectory: Check = (_context, { dir, name }) => [
  fault('missing_directory', `Its directory is gone: ${dir}`, `Put it back, or: ccp remove ${name}`),
];

export async function examine(context: Context, names?: string[]): Promise<Finding[]> {
  const { profiles: all, damaged } = allProfiles(context);
  const profiles = all.filter((profile) => names?.includes(profile.name) ?? true);
  // The project's settings matter only to the profile that is used in it.
  const here = names?.length === 1 ? names[0] : unlessFailing(() => selectProfile(context).profile.name);
  // Read inside a check, so that a failure is a finding.
  let records: ProfileRecord[] | undefined;
  const checks: Check[] = [
    checkState,
    checkAccepted,
    (_, profile) => checkAccount(context, profile, (records ??= everyRecord(context.store))),
    checkAgainstClaude,
    checkHomeExcludes,
    checkHomeGuard,
    checkIgnoredServers,
    checkPluginPaths,
    checkInstalled,
    checkCommands,
    checkReadsHome,
    checkDanglingLinks,
    checkServerVariables,
    checkShares,
    independenceCheck(context, all),
    foreignLinkCheck(all),
    checkModes,
  ];

  const examineProfile = async (profile: Profile): Promise<Finding[]> => {
    const chosen =
      profile.record && !isDirectory(profile.dir)
        ? [checkLostDirectory]
        : [...checks, ...(profile.name === here ? [checkProjectSettings] : [])];
    const found = (await pMap(chosen, (check) => attempt(() => check(context, profile)), { concurrency: 1 })).flat();
    // Several checks may trip over the same damaged file.
    const distinct = found.filter(
      (finding, at) => !found.slice(0, at).some(({ message }) => message.includes(finding.message)),
    );
    return distinct.map((finding) => ({ ...finding, profile: profile.name }));
  };

  const general = [
    () => checkClaude(context),
    () => (all.length > 1 ? checkShim(context) : []),
    () => checkSelection(context),
    () => [...damaged, ...trashedRecords(context.store).damaged].map(asFinding),
    () => checkPrivate(context, [context.store]),
    () => checkVariables(context, profiles),
    () => checkSharedFiles(context),
    () => checkLoginCopies(all, names),
  ];
  const [ofMachine, ofProfiles] = await Promise.all([
    pMap(general, attempt),
    pMap(profiles, examineProfile, { concurrency: os.availableParallelism() }),
  ]);
  return [...ofMachine.flat(), ...ofProfiles.flat()];
}
