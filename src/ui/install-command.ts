import type { InstallOutcome } from '../api/install.js';
import { changeReport } from '../api/report.js';
import type { ShownChange } from '../contents/shown.js';
import { didYouMean } from '../system/suggest.js';
import { CcpCommand } from './command.js';

const nounOf = ({ kind, name }: ShownChange): string => (kind === 'plugin' ? name : `the ${kind} ${name}`.trimEnd());

function doneText(change: ShownChange): string {
  const { action, kind, before, after } = change;
  if (action === 'update')
    return kind === 'plugin'
      ? `updated ${nounOf(change)} from ${String(before)} to ${String(after)}`
      : `refreshed ${nounOf(change)}`;
  const verbs = kind === 'plugin' ? ['uninstalled', 'installed', 'installed'] : ['removed', 'added', 'replaced'];
  return `${verbs[action === 'remove' ? 0 : action === 'add' ? 1 : 2]} ${nounOf(change)}`;
}

function unchangedText(change: ShownChange, present: string[]): string {
  const { action, kind, name } = change;
  if (action === 'remove')
    return `${kind === 'plugin' ? `${name} is not installed` : `has no ${kind} ${name}`}.${didYouMean(name, present)}`;
  return `${nounOf(change)} is ${kind === 'plugin' ? 'already installed' : 'already there'}`;
}

/** A command that runs Claude's own in each of several profiles. */
export abstract class InstallCommand extends CcpCommand {
  protected reportOutcomes(outcomes: InstallOutcome[]): void {
    this.reportEach(
      outcomes.map((outcome) => {
        const [report, { changes, unchanged, present }] = [changeReport(outcome), outcome];
        // A marketplace that was asked for by its source is among the changes by its name.
        const idle = unchanged.filter(({ name, action }) => action !== 'update' && (name || changes.length === 0));
        const rest = unchanged.some(({ action }) => action === 'update')
          ? [`${changes.length + report.errors.length > 0 ? 'all else' : 'everything'} is up to date`]
          : [];
        const results = [...changes.map(doneText), ...idle.map((change) => unchangedText(change, present)), ...rest];
        return { ...report, results: results.length + report.errors.length > 0 ? results : ['has no marketplaces'] };
      }),
    );
  }
}
