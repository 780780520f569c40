import { Flags } from '@oclif/core';
import { changeConfigValue, editConfig, readConfigValues, type Configured, type ConfigValue } from '../api/config.js';
import { changeReport } from '../api/report.js';
import { isList } from '../profile/profile.js';
import { usageFailure } from '../system/failure.js';
import { formatJson } from '../system/json.js';
import { changeLine } from '../ui/changes.js';
import { CcpCommand, optional, yesFlag } from '../ui/command.js';
import { openInEditor } from '../ui/editor.js';
import { table } from '../ui/layout.js';
import { say, styled } from '../ui/output.js';
import { confirm } from '../ui/question.js';

export default class Config extends CcpCommand {
  static override summary = 'Read or change a setting, in one profile or several';
  static override description =
    'Claude checks a value before it is written, and ccp undo takes it back. Secrets are shown masked. Put -- before a value that starts with a dash.';
  static override usage = [
    'config PROFILES [KEY [VALUE]]',
    'config PROFILES KEY [VALUE] --add|--unset',
    'config NAME --edit',
  ];
  static override examples = [
    'ccp config work model opus',
    'ccp config all env.DEBUG 1',
    "ccp config all permissions.deny 'Read(.env)' --add",
    'ccp config all model',
    'ccp config work --edit',
  ];
  static override args = {
    profiles: optional('A name, names joined by commas, or all; the current one if left out'),
    key: optional('Dotted, as in env.DEBUG'),
    value: optional('JSON where that suits the key, else text'),
  };
  static override flags = {
    add: Flags.boolean({ exclusive: ['unset', 'edit'], summary: 'Add the value to a list' }),
    unset: Flags.boolean({ exclusive: ['edit'], summary: 'Remove the key, or the value from its list' }),
    edit: Flags.boolean({ summary: 'Open the settings in $EDITOR, and check the result' }),
    yes: yesFlag,
  };
  static override passesOn = true;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Config);
    const { context } = this;
    const [profiles, key, value, extra] = [args.profiles, args.key, args.value, ...(this.passedOn ?? [])].filter(
      (word) => word !== undefined,
    );
    const ask = (question: string): Promise<void> => confirm(question, flags.yes);
    if (extra !== undefined) throw usageFailure('Too many arguments.', 'Put the value in quotes.');
    if (flags.edit && key !== undefined) throw usageFailure('--edit takes no key.');
    if ((flags.add && value === undefined) || (flags.unset && key === undefined))
      throw usageFailure(
        flags.add ? '--add needs a key and a value.' : '--unset needs a key.',
        'See: ccp config --help',
      );

    if (flags.edit)
      return this.reportChanges(await editConfig(context, profiles, (file) => openInEditor(context, file), ask));
    if (value === undefined && !flags.unset)
      return this.reportValues(readConfigValues(context, profiles, key), key, isList(profiles ?? ''));
    const action = flags.add ? 'add' : flags.unset ? 'unset' : 'set';
    this.reportChanges(await changeConfigValue(context, profiles!, key!, value, { action, ask }));
  }

  private reportValues(values: ConfigValue[], key: string | undefined, isSeveral: boolean): void {
    const rows = values.map(({ profile, key: name, value }) => [
      ...(isSeveral ? [profile] : []),
      ...(key === undefined ? [name] : []),
      value === null ? styled('dim', '-') : typeof value === 'string' ? value : JSON.stringify(value),
    ]);
    if (isSeveral || key === undefined)
      return this.report(
        values,
        table(rows, [...(isSeveral ? ['PROFILE'] : []), ...(key === undefined ? ['KEY', 'VALUE'] : [key])], 'break'),
      );
    const { profile, value } = values[0]!;
    this.report(
      values,
      value === null ? [] : (typeof value === 'string' ? value : formatJson(value).trimEnd()).split('\n'),
    );
    if (value === null) say({ text: `${profile} does not set ${key}.` });
  }

  private reportChanges({ outcomes, notes }: Configured): void {
    this.reportEach(
      outcomes.map(changeReport).map((report) => ({
        ...report,
        results:
          report.changes.length + report.errors.length > 0 ? report.changes.map(changeLine) : ['nothing to change'],
      })),
    );
    for (const text of notes) say({ text });
  }
}
