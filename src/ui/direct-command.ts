// The commands that run without oclif, which would cost two more Node starts. One table gives both the parser and the help.
import { parseArgs } from 'node:util';
import { errorCode, usageFailure } from '../system/failure.js';
import { didYouMean } from '../system/suggest.js';
import { splitAtDashes } from './arguments.js';

export interface DirectFlag {
  summary: string;
  /** What its value is called. Without one it is a switch. */
  value?: string;
  multiple?: boolean;
  short?: string;
}

export type FlagValues<F> = {
  [Name in keyof F]?: F[Name] extends { multiple: true }
    ? string[]
    : F[Name] extends { value: string }
      ? string
      : boolean;
};

export interface Parsed<F> {
  argument?: string;
  flags: FlagValues<F>;
  passedOn?: string[];
}

export interface DirectCommand<F extends Record<string, DirectFlag> = Record<string, DirectFlag>> {
  summary: string;
  description?: string;
  usage?: string;
  examples: string[];
  argument?: { name: string; description: string; required?: boolean };
  flags: F;
  /** It takes a command after `--`, and exits as that does. */
  launches?: boolean;
  run(parsed: Parsed<F>): void | Promise<void>;
}

export const JSON_FLAG = { json: { summary: 'Print one JSON document' } };
export const LAUNCH_FLAGS = {
  'keep-env': { value: 'NAME', multiple: true, summary: 'Keep an inherited credential or endpoint variable' },
  'trust-project': { summary: "Let the project's settings replace the sign-in or endpoint" },
} as const;
export const NAME_ARGUMENT = { name: 'name', description: 'The profile; the current one if left out' };

export function directCommand<const F extends Record<string, DirectFlag>>(command: DirectCommand<F>): DirectCommand<F> {
  return command;
}

function parseFlags(args: string[], { flags }: DirectCommand, hint: string): { values: object; positionals: string[] } {
  // Most launches have no flag, and loading the parser takes a measurable time.
  if (!args.some((arg) => arg.startsWith('-'))) return { values: {}, positionals: args };
  const options = Object.fromEntries(
    Object.entries(flags).map(([name, { value, multiple = false, short }]) => [
      name,
      { type: value ? 'string' : 'boolean', multiple, ...(short && { short }) } as const,
    ]),
  );
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    const { message } = error as Error;
    const flag = /'(-[^' ]*)/.exec(message)?.[1] ?? '';
    if (errorCode(error) !== 'ERR_PARSE_ARGS_UNKNOWN_OPTION') throw usageFailure(message.split('\n')[0]!, hint);
    throw usageFailure(
      `There is no option ${flag}.${didYouMean(
        flag,
        Object.keys(flags).map((name) => `--${name}`),
      )}`,
      hint,
    );
  }
}

/** Puts in the `--` that was left out of `exec work claude -p hi`: the command begins at the word after the name. */
export function withDashes(argv: string[], { flags }: DirectCommand): string[] {
  const isValue = (at: number): boolean =>
    Boolean(argv[at - 1]?.startsWith('--') && flags[argv[at - 1]!.slice(2)]?.value);
  const [, command] = splitAtDashes(argv)[0].flatMap((word, at) => (word.startsWith('-') || isValue(at) ? [] : [at]));
  return command === undefined ? argv : argv.toSpliced(command, 0, '--');
}

export async function runDirect(id: string, command: DirectCommand, argv: string[]): Promise<void> {
  const [own, passedOn] = command.launches ? splitAtDashes(argv) : [argv];
  const hint = `${command.launches ? `Claude's options go after its name, as in: ccp ${id} work claude -p hello\n` : ''}See: ccp ${id} --help`;
  const { values, positionals } = parseFlags(own, command, hint);
  const extra = positionals[command.argument ? 1 : 0];
  if (extra !== undefined) throw usageFailure(`Unexpected argument: ${extra}`, hint);
  if (command.argument?.required && positionals.length === 0)
    throw usageFailure(`Missing ${command.argument.name}: ${command.argument.description}`, hint);
  await command.run({ argument: positionals[0], flags: values, passedOn });
}
