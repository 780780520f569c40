import { isExpected, type Problem, toProblem, unlessFailing } from '../system/failure.js';
import { dieBy } from '../system/interrupts.js';
import { isTerminal } from '../system/terminal.js';
import { inform, type Line, printJson, styled } from './output.js';

/** On a terminal, breaks at spaces. */
function fitted(line: string): string[] {
  const width = isTerminal(2) ? (process.stderr.columns || 80) - 5 : Infinity;
  return line.length <= width
    ? [line]
    : line.match(new RegExp(`\\S.{0,${Math.max(20, width - 1)}}(?= |$)|\\S+`, 'gs'))!;
}

export function problemLines({ message, hint }: Problem): Line[] {
  const [first = '', ...more] = [message, ...(hint ? [hint] : [])].flatMap((text) => text.split('\n')).flatMap(fitted);
  return [[styled('red', 'ccp:'), ` ${first}`], ...more.map((line) => `  ${line}`)];
}

/** A command that hands over to a program keeps clear of that program's statuses, as `env` does. */
function exitStatus(code: string, launches: boolean): number {
  if (code === 'usage') return 2;
  if (!launches) return 1;
  return code === 'command_not_found' ? 127 : code === 'not_executable' ? 126 : 125;
}

export async function reportFailure(
  error: unknown,
  { json, launches }: { json: boolean; launches: boolean },
): Promise<void> {
  process.exitCode = launches ? 125 : 1;
  const problem = isExpected(error)
    ? toProblem(error)
    : { code: 'bug', message: 'This is a fault in ccp.', hint: (await import('./trace.js')).sourceTrace(error) };
  // Standard output may be the very thing that failed, and standard error may be as full.
  const isPrinted = json && unlessFailing(() => (printJson({ error: problem }), true));
  if (!isPrinted) unlessFailing(() => inform(problemLines(problem)));
  process.exitCode = exitStatus(problem.code, launches);
  const { signal } = error as { signal?: NodeJS.Signals };
  if (signal) dieBy(signal);
}
