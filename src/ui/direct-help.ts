import { Command, Flags, type Interfaces } from '@oclif/core';
import { mapValues } from '../system/json.js';
import { optional, required } from './command.js';
import { runDirect, type DirectCommand } from './direct-command.js';

export function asOclifFlags(flags: DirectCommand['flags']): Interfaces.FlagInput {
  return mapValues(flags, ({ summary, value, multiple, short }) =>
    value
      ? Flags.string({ summary, helpValue: value, multiple: multiple as true, multipleNonGreedy: true })
      : Flags.boolean({ summary, char: short as 'y' }),
  );
}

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
    static override flags = asOclifFlags(direct.flags);

    run(): Promise<void> {
      return runDirect(this.id!, direct, this.argv);
    }
  };
}
