// Token counts in the output of `claude -p`.
import { asObject, tryParse } from '../system/json.js';
import { type ClaudeArguments, optionValue } from './arguments.js';

export interface InputTokens {
  total: number;
  uncached: number;
  cacheWrite: number;
  cacheRead: number;
}

export function reportsUsage(args: ClaudeArguments): boolean {
  return ['json', 'stream-json'].includes(optionValue(args, '--output-format') ?? '');
}

/** One for each result in a line of output. With `--verbose`, `json` prints all messages as one list. */
export function inputTokensIn(line: string): InputTokens[] {
  const messages = line.includes('"result"') ? [tryParse(line)].flat().map(asObject) : [];
  return messages
    .filter(({ type }) => type === 'result')
    .map((result) => {
      const tokens = (key: string): number => Number(asObject(result.usage)[key] ?? 0);
      const [uncached, cacheWrite, cacheRead] = [
        tokens('input_tokens'),
        tokens('cache_creation_input_tokens'),
        tokens('cache_read_input_tokens'),
      ];
      return { total: uncached + cacheWrite + cacheRead, uncached, cacheWrite, cacheRead };
    });
}
