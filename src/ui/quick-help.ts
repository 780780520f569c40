import { Command, Flags } from '@oclif/core';
import { optional, required } from './command.js';
import { type QuickCommand, runQuick } from './quick.js';

/** A quick command as oclif sees it, for the help, the manifest and the reference. */
export function asOclifCommand(quick: QuickCommand): Command.Class {
  const { argument } = quick;
  return class extends Command {
    static override summary = quick.summary;
    static override description = quick.description;
    static override usage = quick.usage;
    static override examples = quick.examples;
    static override args = argument
      ? { [argument.name]: (argument.required ? required : optional)(argument.description) }
      : {};
    static override flags = Object.fromEntries(
      Object.entries(quick.flags).map(([name, { summary, value, multiple, short }]) => [
        name,
        value
          ? Flags.string({ summary, helpValue: value, multiple: multiple as true })
          : Flags.boolean({ summary, char: short as 'y' }),
      ]),
    );

    run(): Promise<void> {
      return runQuick(this.id!, quick, this.argv);
    }
  };
}
