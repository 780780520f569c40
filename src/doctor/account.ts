// Whether a launch would be who `list` says it is.
import path from 'node:path';
import { disagreement } from '../claude/account.js';
import { findClaude } from '../claude/binary.js';
import { CREDENTIALS } from '../claude/layout.js';
import { consoleLogin, usualConsoleDir } from '../claude/login.js';
import { policyFiles } from '../claude/policy.js';
import { readSettings } from '../claude/settings-file.js';
import { settingsEnv } from '../claude/settings.js';
import { inheritedSignIn } from '../claude/sign-in.js';
import { classOfVariable } from '../claude/variable-classes.js';
import { CONSOLE_DIR } from '../claude/variables.js';
import { accountSummary, accountText } from '../inspect/accounts.js';
import { claudeAsLaunched } from '../launch/claude-in.js';
import { checkOwnAccount, loginRedirect } from '../launch/own-account.js';
import { withConsoleDir } from '../profile/own-settings.js';
import type { Profile } from '../profile/profile.js';
import type { ProfileRecord } from '../profile/record.js';
import { reviewAccount } from '../profile/remembered-account.js';
import { accountOf, readSignIn, usesEnvironment } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';
import { isDirectory, stat } from '../system/files.js';
import { pick } from '../system/json.js';
import { changingSettings, fault, FIX, warning, type Check, type Finding } from './finding.js';
import { unlessKnownSound } from './remembered.js';

/** `records` are read once for all profiles. */
export function checkAccount(context: Context, profile: Profile, records: ProfileRecord[]): Finding[] {
  if (!profile.record) return [];
  const facts = readSignIn(context, profile);
  const mend = changingSettings(profile, (now) => withConsoleDir(context, profile, now));
  const named = settingsEnv(readSettings(profile.dir))[CONSOLE_DIR];
  if (named !== undefined && loginRedirect(facts) === CONSOLE_DIR)
    return [fault('storage_redirect', `Its settings set ${CONSOLE_DIR} to a folder that is not its own.`, FIX, mend)];
  checkOwnAccount(context, facts, reviewAccount(context, facts, records));

  const wouldName = settingsEnv(withConsoleDir(context, profile, {}))[CONSOLE_DIR];
  const isAtStake = [facts.place.consoleDir, usualConsoleDir(context)].some(consoleLogin);
  if (named !== undefined || !wouldName || !isAtStake) return [];
  return [
    warning(
      'console_folder',
      `Started without ccp, it would use the Console login in ${usualConsoleDir(context)}.`,
      FIX,
      mend,
    ),
  ];
}

/** Where the environment decides, `list` claims nothing that could be wrong. */
export const checkAgainstClaude: Check = async (context, profile) => {
  if (!findClaude(context) || !isDirectory(profile.dir)) return [];
  const facts = readSignIn(context, profile);
  const claude = claudeAsLaunched(context, profile);
  if (profile.record ? usesEnvironment(facts) || loginRedirect(facts) : inheritedSignIn(claude.env).length > 0)
    return [];
  const [expected, { dir, consoleDir }] = [accountOf(facts), facts.place];
  const stamps = [path.join(dir, CREDENTIALS), consoleDir, ...policyFiles(context.platform)].map(
    (file) => stat(file)?.ctimeMs,
  );
  const basis = [expected, facts.settings, stamps, pick(claude.env, (name) => Boolean(classOfVariable(name)))];
  return unlessKnownSound(context, [profile.dir, ...basis], async () => {
    const said = await disagreement(claude, expected);
    if (!said) return [];
    const listed = accountText(accountSummary(context, facts)) ?? 'signed out';
    const hint = `See where that comes from: ccp exec ${profile.name} -- claude auth status --text`;
    return [fault('account_differs', `ccp list says "${listed}", but Claude says: ${said}.`, hint)];
  });
};
