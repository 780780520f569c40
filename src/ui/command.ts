// What the oclif commands have in common.
import { Args, Command, Flags, type Interfaces } from '@oclif/core';
import { stripVTControlCharacters } from 'node:util';
import { createContext, type Context } from '../system/context.js';
import { usageFailure, type Problem } from '../system/failure.js';
import { didYouMean } from '../system/suggest.js';
import { splitAtDashes } from './arguments.js';
import { problemLines } from './errors.js';
import { namesOf, problemsOnce, saidOnce } from './once.js';
import { inform, print, printJson, styled, type Line } from './output.js';

/** oclif would otherwise fill a missing argument from piped input. */
export const required = (description: string): Interfaces.Arg<string> =>
  Args.string({ description, required: true, ignoreStdin: true });
export const optional = (description: string): Interfaces.Arg<string | undefined> =>
  Args.string({ description, ignoreStdin: true });
export const several = (description: string): Interfaces.Arg<string[]> =>
  Args.string({ description, required: true, multiple: true, ignoreStdin: true });

export const profilesArg = required('A name, names joined by commas, or all (every profile but default)');
export const profilesOrCurrent = optional('A name, names joined by commas, or all; the current profile if left out');
export const yesFlag = Flags.boolean({ char: 'y', summary: 'Answer yes to the question' });

export const withSecretsFlag = Flags.boolean({ summary: 'From a profile, also take the entries that hold a secret' });

export abstract class CcpCommand extends Command {
  static override baseFlags = { json: Flags.boolean({ summary: 'Print one JSON document' }) };

  /** Whether what follows `--` is for another program. */
  static passesOn = false;

  protected readonly context: Context = createContext();
  /** What follows `--`. It is split off first, as oclif garbles a second `--`. */
  protected passedOn: string[] | undefined;

  protected override init(): Promise<void> {
    if ((this.ctor as typeof CcpCommand).passesOn) [this.argv, this.passedOn] = splitAtDashes(this.argv);
    return Promise.resolve();
  }

  protected get wantsJson(): boolean {
    return this.argv.includes('--json');
  }

  /** Prints the result for a program or for a person. Any problem makes the exit status 1. */
  protected report(data: unknown, lines: Line[], problems: Problem[] = []): void {
    if (problems.length > 0) process.exitCode = 1;
    if (this.wantsJson) return printJson(data);
    print(lines);
    inform(problems.flatMap((problem) => problemLines(problem)));
  }

  /** The same for a command that works in several profiles. */
  protected reportEach(outcomes: { profile: string; results: string[]; errors: Problem[] }[]): void {
    const results = saidOnce(outcomes.flatMap(({ profile, results }) => results.map((text) => ({ profile, text }))));
    const lines = results.map(({ profiles, text }) => [styled('bold', namesOf(profiles)), `: ${text}`]);
    this.report(outcomes, lines, problemsOnce(outcomes));
  }

  protected override catch(error: Error): Promise<never> {
    if (!('oclif' in error)) throw error;
    const { flags = [] } = error as { flags?: string[] };
    const known = Object.keys({ ...this.ctor.baseFlags, ...this.ctor.flags }).map((name) => `--${name}`);
    const [said = ''] = stripVTControlCharacters(error.message)
      .replace(/^The following errors? occurred:\s*/, '')
      .split(/\n\n|\nSee more help/);
    const message = flags[0]
      ? `There is no option ${flags[0]}.${didYouMean(flags[0], known)}`
      : said
          .replace('required flag ', 'required flag --')
          .replace(/=\S* cannot also be provided when using/, " can't be used with");
    const mayLackDashes = (this.ctor as typeof CcpCommand).passesOn && !this.passedOn && this.context.env.PSMODULEPATH;
    throw usageFailure(
      message,
      `${mayLackDashes ? "PowerShell takes -- for itself, so write it in quotes: '--'\n" : ''}See: ccp ${this.id} --help`,
    );
  }
}
