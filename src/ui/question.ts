import { failure } from '../system/failure.js';
import { KIB, readAll } from '../system/files.js';
import { isTerminal } from '../system/terminal.js';
import { printable } from '../system/text.js';

export const canAsk = (): boolean => isTerminal(0) && isTerminal(2);

/** Returns if the answer is yes. With no terminal to ask on, it fails at once. */
export async function confirm(question: string, yes: boolean | undefined): Promise<void> {
  if (yes) return;
  if (!canAsk()) {
    throw failure(
      'needs_yes',
      `${question} There is no terminal to ask on, so nothing was changed.`,
      'Add --yes to go ahead.',
    );
  }
  const prompts = await import('@clack/prompts');
  const answer = await prompts.confirm({ message: printable(question), initialValue: false, output: process.stderr });
  if (answer !== true) throw failure('declined', 'Nothing was changed.');
}

/** For a terminal only. The first choice is the safe one. */
export async function choose<Choice extends string>(question: string, labels: Record<Choice, string>): Promise<Choice> {
  const options = Object.entries<string>(labels).map(([value, label]) => ({ value, label }));
  const answer = await (
    await import('@clack/prompts')
  ).select({ message: printable(question), options, output: process.stderr });
  if (typeof answer !== 'string') throw failure('declined', 'Nothing was changed.');
  return answer as Choice;
}

/** From a prompt that shows nothing, or without a terminal from standard input. */
export async function askSecret(message: string): Promise<string> {
  if (!isTerminal(0)) return (await readAll(process.stdin, 'The input', 64 * KIB)).trim();
  const answer = await (await import('@clack/prompts')).password({ message, output: process.stderr });
  if (typeof answer !== 'string') throw failure('declined', 'Nothing was changed.');
  return answer.trim();
}
