import { Command, Flags } from '@oclif/core';
import { optional, required } from './command.js';
import { type DirectCommand, runDirect } from './direct-command.js';

/** A direct command as oclif sees it, for the help, the manifest and the reference. */
export function asOclifCommand(direct: DirectCommand): Command.Class {
  const { argument } = direct;
  return class extends Command {
    static override summary = direct.summary;
    static override description = direct.description;
    static override usage = direct.usage;
    static override examples = direct.examples;
    static override args = argument
      ? { [argument.name]: (argument.required ? required : optional)(argument.description) }
      : {};
    static override flags = Object.fromEntries(
      Object.entries(direct.flags).map(([name, { summary, value, multiple, short }]) => [
        name,
        value
          ? Flags.string({ summary, helpValue: value, multiple: multiple as true })
          : Flags.boolean({ summary, char: short as 'y' }),
      ]),
    );

    run(): Promise<void> {
      return runDirect(this.id!, direct, this.argv);
    }
  };
}
