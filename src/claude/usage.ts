// Token counts in the output of `claude -p`.
import path from 'node:path';
import { unlessFailing } from '../system/failure.js';
import { withOpenFile } from '../system/files.js';
import { asObject, tryParse, type JsonObject } from '../system/json.js';
import { blocksOf, linesWith } from '../system/lines.js';
import { hasOption, optionValue, optionValues, type ClaudeArguments } from './arguments.js';
import { readHeading } from './transcript-lines.js';
import { listTranscripts, projectFolder, TRANSCRIPT_ENDING, type Transcript } from './transcripts.js';

export interface InputTokens {
  total: number;
  uncached: number;
  cacheWrite: number;
  cacheRead: number;
}

export const streamsUsage = (args: ClaudeArguments): boolean => optionValue(args, '--output-format') === 'stream-json';
export const reportsUsage = (args: ClaudeArguments): boolean =>
  streamsUsage(args) || optionValue(args, '--output-format') === 'json';

function tokensOf(...figures: unknown[]): InputTokens {
  const [uncached = 0, cacheWrite = 0, cacheRead = 0] = figures.map((figure) => Number(figure) || 0);
  return { total: uncached + cacheWrite + cacheRead, uncached, cacheWrite, cacheRead };
}

const NONE = tokensOf();

const plus = (a: InputTokens, b: InputTokens, sign = 1): InputTokens =>
  tokensOf(a.uncached + sign * b.uncached, a.cacheWrite + sign * b.cacheWrite, a.cacheRead + sign * b.cacheRead);

/** Of one request, or in a result of one turn without its subagents. */
const inUsage = (usage: JsonObject): InputTokens =>
  tokensOf(usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens);

/** Of a whole conversation with its subagents, from before this call too. */
function inModelUsage(record: JsonObject): InputTokens {
  return Object.values(asObject(record.modelUsage))
    .map(asObject)
    .map((model) => tokensOf(model.inputTokens, model.cacheCreationInputTokens, model.cacheReadInputTokens))
    .reduce((sum, tokens) => plus(sum, tokens), NONE);
}

/** What the conversation that a call carries on has used already. One that can't be found counts as new. */
export function tokensBefore(dir: string, cwd: string, args: ClaudeArguments): InputTokens {
  const resumed = optionValues(args, '-r', '--resume').at(-1);
  const here = (): Transcript[] => listTranscripts(dir, (folder) => folder === projectFolder(cwd));
  const isNamed = (one: Transcript): boolean => unlessFailing(() => readHeading(one))?.title === resumed;
  const file = resumed?.endsWith(TRANSCRIPT_ENDING)
    ? path.resolve(cwd, resumed)
    : resumed
      ? (listTranscripts(dir).find(({ id }) => id === resumed) ?? here().find(isNamed))?.file
      : hasOption(args, '-c', '--continue') && here()[0]?.file;
  let last: string | undefined;
  const read = (fd: number): void => {
    for (const block of blocksOf(fd)) for (const line of linesWith(block, /"type":"cost-state"/g)) last = line;
  };
  if (file) unlessFailing(() => withOpenFile(file, read));
  return inModelUsage(asObject(tryParse(last)));
}

/** Counts a call's input tokens from its output, a line at a time. */
export class TokenMeter {
  /** A message comes once for each of its blocks, and a subagent's last does not come at all. */
  private readonly counted = new Set<unknown>();
  tokens = NONE;

  constructor(private readonly before = NONE) {}

  /** With `--verbose`, `json` prints all messages as one list. */
  read(line: string): void {
    const messages = line.includes('"usage"') ? [tryParse(line)].flat().map(asObject) : [];
    for (const record of messages) {
      const { id, usage } = asObject(record.message);
      if (record.type === 'assistant' && !this.counted.has(id))
        this.tokens = plus(this.tokens, inUsage(asObject(usage)));
      if (record.type === 'assistant') this.counted.add(id);
      if (record.type !== 'result') continue;
      const stated = [plus(inModelUsage(record), this.before, -1), inUsage(asObject(record.usage))];
      this.tokens = [this.tokens, ...stated].reduce((most, tokens) => (tokens.total > most.total ? tokens : most));
    }
  }
}
