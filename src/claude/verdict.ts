// Claude drops a whole settings file for one wrong value, and only Claude knows which values are wrong.
import { toProblem } from '../system/failure.js';
import { decode } from '../system/files.js';
import { asArray, asObject, asString } from '../system/json.js';
import { writeFile } from '../system/write.js';
import { inquire } from './control.js';
import { settingsFile } from './layout.js';
import { awayFromProjects, type Claude, run } from './native.js';
import { type Settings, settingsEnv } from './settings.js';
import { parseSettings } from './settings-file.js';
import { signInVariables } from './sign-in.js';
import { isStorageVariable } from './variables.js';

export interface Verdict {
  /** Why Claude would ignore the file. */
  faults: string[];
  /** Claude did not answer, so only the syntax was checked. */
  unanswered?: boolean;
}

/** Puts the settings in a scratch directory, where Claude installs and starts nothing that they name. */
function offer(scratch: Claude, bytes: Buffer): Claude {
  writeFile(settingsFile(scratch.dir), bytes);
  return {
    ...scratch,
    env: { ...scratch.env, CLAUDE_CODE_SIMPLE: '1', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
  };
}

async function askForFaults(scratch: Claude, bytes: Buffer, settings: Settings): Promise<string[]> {
  const env = settingsEnv(settings);
  const blank = [...signInVariables(env), ...Object.keys(env).filter(isStorageVariable)];
  const inquiry = { cwd: awayFromProjects(scratch), sources: ['user'], blank, timeLimit: 8000 };
  const { errors } = await inquire(offer(scratch, bytes), inquiry, (ask) => ask('get_settings'));
  return asArray(errors)
    .map(asObject)
    .filter(({ file }) => file === settingsFile(scratch.dir))
    .map(({ path, message }) => [asString(path), asString(message)].filter(Boolean).join(': '));
}

/** `scratch` is a Claude in an empty directory, if there is a Claude at all. `what` names the settings in faults. */
export async function judgeSettings(scratch: Claude | undefined, bytes: Buffer, what: string): Promise<Verdict> {
  let settings: Settings;
  try {
    settings = parseSettings(decode(bytes), what);
  } catch (error) {
    return { faults: [toProblem(error).message] };
  }
  const faults = await (scratch &&
    askForFaults(scratch, bytes, settings).catch((error: unknown) => void toProblem(error)));
  return faults ? { faults: faults.map((fault) => `${what}: ${fault}`) } : { faults: [], unanswered: true };
}

/**
 * Where `claude doctor` finds fault, if it answers. It is quicker than a verdict, and alone reports the single rules and
 * hooks that Claude skips, but it does not say whether the rest of the file is kept.
 */
export async function flawedPlaces(scratch: Claude, bytes: Buffer): Promise<string[] | undefined> {
  const { stdout } = await run(offer(scratch, bytes), ['doctor']);
  if (!stdout.includes('Claude Code doctor')) return undefined;
  const prefix = `- ${settingsFile(scratch.dir)}`;
  const lines = stdout.split('\n').filter((line) => line.startsWith(prefix));
  // A rule may quote a secret, so only its place is kept.
  return lines.map((line) => /^ › ([^:]*)/.exec(line.slice(prefix.length))?.[1] ?? 'the top');
}
