import { Flags } from '@oclif/core';
import { listRules, type ListedRule } from '../api/rules.js';
import { chooseProfile, requireChoice, type Chosen } from '../api/use.js';
import { usageFailure } from '../system/failure.js';
import { withTilde } from '../system/paths.js';
import { CcpCommand, optional } from '../ui/command.js';
import { table } from '../ui/layout.js';
import { say, styled, type Span } from '../ui/output.js';

const KINDS = ['global', 'private', 'remote', 'require', 'list'];
const apartFrom = (flag: string): string[] => KINDS.filter((other) => other !== flag);

function describe(
  { name, global, file, folder, remote, require, existed }: Omit<Chosen, 'notes'>,
  home: string,
): string {
  if (require !== undefined)
    return `Where nothing is chosen, a launch ${require ? 'is now refused' : 'runs as default'}.`;
  if (global) return name ? `${name} applies wherever nothing else is chosen.` : 'There is no global choice now.';
  const place = folder ? withTilde(folder, home) : remote;
  if (place && !name)
    return existed ? `Deleted the rule for ${place}.` : `There is no rule for ${place}. See: ccp use --list`;
  if (place) return `${name} now applies in ${folder ? `${place} and below` : `every checkout of ${place}`}.`;
  if (!file) return 'There is no .ccprofile in this folder.';
  return name ? `${withTilde(file, home)} now names ${name}.` : `Deleted ${withTilde(file, home)}.`;
}

export default class Use extends CcpCommand {
  static override summary = 'Choose the profile for a folder or for repositories';
  static override examples = [
    'ccp use work',
    'ccp use acme --private',
    "ccp use acme --remote 'github.com/acme/*'",
    'ccp use personal --global',
    'ccp use --unset',
  ];
  static override args = { name: optional('The profile') };
  static override flags = {
    private: Flags.boolean({
      summary: 'For this folder and those below, with nothing written there',
      exclusive: apartFrom('private'),
    }),
    remote: Flags.string({
      helpValue: 'PATTERN',
      summary: 'For every checkout with such a git remote',
      exclusive: apartFrom('remote'),
    }),
    global: Flags.boolean({
      char: 'g',
      summary: 'For wherever nothing else is chosen',
      exclusive: apartFrom('global'),
    }),
    require: Flags.boolean({
      summary: 'Where nothing is chosen, refuse instead of running as default',
      exclusive: apartFrom('require'),
    }),
    list: Flags.boolean({ summary: 'Show the rules', exclusive: ['unset'] }),
    unset: Flags.boolean({ summary: 'Take the choice back' }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Use);
    if ((flags.list || flags.require) && args.name !== undefined)
      throw usageFailure(`--${flags.list ? 'list' : 'require'} takes no profile.`, 'See: ccp use --help');
    if (flags.list) return this.list();
    if (!flags.require && Boolean(flags.unset) === (args.name !== undefined))
      throw usageFailure('Give either a profile or --unset.', 'See: ccp use --help');
    const { notes, ...chosen } = await (flags.require
      ? requireChoice(this.context, !flags.unset)
      : chooseProfile(this.context, args.name, flags));
    this.report(chosen, [describe(chosen, this.context.home)]);
    for (const text of notes) say({ text });
  }

  private list(): void {
    const rules = listRules(this.context);
    const row = ({ kind, rule, name, problem }: ListedRule): Span[] => [
      styled('dim', kind),
      kind === 'private' ? withTilde(rule!, this.context.home) : (rule ?? 'anywhere else'),
      problem ? styled('red', `${name} (removed)`) : (name ?? 'refused'),
    ];
    this.report(rules, rules.length > 0 ? table(rules.map(row)) : ['There are no rules. See: ccp use --help']);
  }
}
