// Claude drops a whole settings file for one wrong value, and only Claude knows which values are wrong.
import { toProblem } from '../system/failure.js';
import { decode } from '../system/files.js';
import { asArray, asObject, asString, dotted, isEmpty, isObject, pick, valueAt } from '../system/json.js';
import { unique } from '../system/text.js';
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
  /** The places of values that it would leave out, while it keeps the rest. */
  dropped?: string[];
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

function droppedPlaces(given: unknown, kept: unknown, keys: string[] = []): string[] {
  if (kept === undefined) return isEmpty(typeof given === 'object' && given ? given : [given]) ? [] : [dotted(keys)];
  if (isObject(given))
    return Object.keys(given).flatMap((key) => droppedPlaces(given[key], valueAt(kept, [key]), [...keys, key]));
  return Array.isArray(given) && Array.isArray(kept)
    ? unique(given.flatMap((item, at) => droppedPlaces(item, kept[at], keys)))
    : [];
}

async function ask(scratch: Claude, bytes: Buffer, settings: Settings, what: string): Promise<Verdict> {
  const env = settingsEnv(settings);
  const blank = [...signInVariables(env), ...Object.keys(env).filter(isStorageVariable)];
  const inquiry = { cwd: awayFromProjects(scratch), sources: ['user'], blank, timeLimit: 8000 };
  const { errors, sources } = await inquire(offer(scratch, bytes), inquiry, (request) => request('get_settings'));
  const kept = asArray(sources)
    .map(asObject)
    .find(({ source }) => source === 'userSettings')?.settings;
  const faults = asArray(errors)
    .map(asObject)
    .filter(({ file }) => file === settingsFile(scratch.dir))
    .map(({ path, message }) => [what, asString(path), asString(message)].filter(Boolean).join(': '));
  // Claude files these two under their other names.
  const given = pick(settings, (key) => !/^(additional|allowed)Marketplaces$/.test(key));
  return { faults, dropped: droppedPlaces(given, kept ?? {}) };
}

/** `scratch` is a Claude in an empty directory, if there is a Claude at all. `what` names the settings in faults. */
export async function judgeSettings(scratch: Claude | undefined, bytes: Buffer, what: string): Promise<Verdict> {
  let settings: Settings;
  try {
    settings = parseSettings(decode(bytes), what);
  } catch (error) {
    return { faults: [toProblem(error).message] };
  }
  const verdict = await (scratch &&
    ask(scratch, bytes, settings, what).catch((error: unknown) => void toProblem(error)));
  return verdict ?? { faults: [], unanswered: true };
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
