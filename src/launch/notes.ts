// What a launch tells the user without stopping.
import { consoleLogin } from '../claude/login.js';
import { leftToCloudDefaults } from '../claude/sign-in.js';
import { callersConsoleDir, hasOwnSignIn, type SignInFacts, usesEnvironment } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';

export interface Note {
  text: string;
  /** Not worth a line in a log. */
  onlyOnTerminal?: boolean;
}

function signedOutNote(context: Context, facts: SignInFacts, dropped: string[]): Note[] {
  const { name, record } = facts.profile;
  const callers = callersConsoleDir(context);
  const isPassedOver = callers !== facts.place.consoleDir && consoleLogin(callers);
  const unused = dropped.length > 0 ? `${dropped.join(', ')} from the environment` : `the Console login in ${callers}`;
  if ((dropped.length === 0 && !isPassedOver) || hasOwnSignIn(facts) || usesEnvironment(facts)) return [];
  const cure = record?.shares?.login
    ? `Sign in the owner of its login, shown by: ccp list`
    : `Run: ccp login ${name} (or ccp login ${name} --from-env)`;
  return [{ text: `${name} does not use ${unused}, and is signed out. ${cure}` }];
}

export function signInNotes(context: Context, facts: SignInFacts, dropped: string[]): Note[] {
  const { name, record } = facts.profile;
  const signedOut = record ? signedOutNote(context, facts, dropped) : [];
  if (dropped.length === 0 || signedOut.length > 0) return signedOut;
  const missed = leftToCloudDefaults(facts.signIn, dropped);
  const ignoring = (names: string[]): string => `${name} does not use ${names.join(', ')} from the environment`;
  if (missed.length === 0) return [{ text: `${ignoring(dropped)}.`, onlyOnTerminal: true }];
  return [{ text: `${ignoring(missed)}, but its cloud's defaults. To choose others, see: ccp login --help` }];
}
