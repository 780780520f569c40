// Whether a profile is in step with its sources. Only the user syncs, so nothing here is mended.
import { someNames, type Synced } from '../sync/report.js';
import { groupBy } from '../system/text.js';
import { type Finding, warning } from './finding.js';

export function syncFindings({ profile, changes, conflicts, problems, refusal }: Synced): Finding[] {
  const sync = `ccp sync ${profile}`;
  const behind = [...groupBy(changes, ({ source }) => source)].map(([source, own]) =>
    warning('behind', `It is behind ${source ?? 'its sources'}: ${someNames(own)}`, sync),
  );
  return [
    ...behind,
    ...(conflicts.length > 0
      ? [
          warning(
            'conflict',
            `It has changed what a source has changed too: ${someNames(conflicts)}`,
            `${sync} --dry-run`,
          ),
        ]
      : []),
    ...[...problems, ...(refusal ? [refusal] : [])].map(({ code, message, hint }) =>
      warning(code, message, hint ?? sync),
    ),
  ].map((finding) => ({ ...finding, profile }));
}
