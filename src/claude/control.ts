// Asks Claude what it loaded, over the Agent SDK's control protocol. No model request is made.
import readline from 'node:readline';
import { failure } from '../system/failure.js';
import { callersSignal } from '../system/interrupts.js';
import { asObject, asString, pick, tryParse, type JsonObject } from '../system/json.js';
import { parseArguments, withFlags, type Flags } from './arguments.js';
import type { Claude } from './native.js';
import { keysOfClass } from './settings-keys.js';
import type { Settings } from './settings.js';

export type Ask = (subtype: string, fields?: JsonObject) => Promise<JsonObject>;

export interface Inquiry {
  cwd: string;
  sources: readonly string[];
  /** Variables that must have no effect, whoever sets them. */
  blank: string[];
  settings?: Settings;
  flags?: Flags;
  startServers?: boolean;
  timeLimit: number;
}

/** Left alone, Claude would run hooks and helpers, the project's too, and sweep old transcripts. */
function inertSettings(blank: string[]): Settings {
  const emptied = (keys: string[]): JsonObject => Object.fromEntries(keys.map((key) => [key, '']));
  const helpers = emptied([...keysOfClass('helper'), 'otelHeadersHelper', 'proxyAuthHelper']);
  return { ...helpers, disableAllHooks: true, cleanupPeriodDays: 36500, env: emptied(blank) };
}

export async function inquire<T>(claude: Claude, inquiry: Inquiry, interview: (ask: Ask) => Promise<T>): Promise<T> {
  const { execa } = await import('execa');
  const args = [
    ...['-p', '--input-format=stream-json', '--output-format=stream-json', '--verbose', '--no-session-persistence'],
    `--setting-sources=${inquiry.sources.join(',')}`,
    `--settings=${JSON.stringify({ ...inquiry.settings, ...inertSettings(inquiry.blank) })}`,
    ...(inquiry.startServers ? [] : ['--strict-mcp-config']),
  ];
  const child = execa(claude.program, withFlags(parseArguments(args), inquiry.flags ?? {}), {
    cancelSignal: callersSignal(),
    env: {
      ...pick(claude.env, (name) => !inquiry.blank.includes(name)),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    },
    extendEnv: false,
    cwd: inquiry.cwd,
    stderr: 'ignore',
    buffer: false,
    reject: false,
    timeout: inquiry.timeLimit,
    forceKillAfterDelay: 1000,
  });
  // A wrapper's children can hold the pipe open after the wrapper itself was ended.
  const giveUp = AbortSignal.timeout(inquiry.timeLimit);
  giveUp.addEventListener('abort', () => child.stdout.destroy());
  const lines = readline.createInterface({ input: child.stdout, signal: giveUp })[Symbol.asyncIterator]();
  let asked = 0;

  const ask: Ask = async (subtype, fields) => {
    const id = String(++asked);
    child.stdin.write(
      `${JSON.stringify({ type: 'control_request', request_id: id, request: { subtype, ...fields } })}\n`,
    );
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const answer = asObject(asObject(tryParse(line.value)).response);
      if (answer.request_id !== id) continue;
      if (answer.subtype === 'success') return asObject(answer.response);
      throw failure('no_answer', `Claude did not answer ${subtype}: ${asString(answer.error)}`, 'Run: claude update');
    }
    const { timedOut } = await child;
    throw failure(
      timedOut ? 'timeout' : 'no_answer',
      `${claude.program} did not say what it loaded.`,
      'Run: ccp doctor',
    );
  };

  try {
    return await interview(ask);
  } finally {
    child.stdin.end();
    await child;
  }
}
