// Claude tries new settings and servers in a scratch directory, before any profile gets them.
import pMap from 'p-map';
import { findClaude } from '../claude/binary.js';
import { rehearseServer } from '../claude/server-commands.js';
import type { Server } from '../claude/servers.js';
import { holdsOnlyOurKeys, type Settings } from '../claude/settings.js';
import { readSettings } from '../claude/settings-file.js';
import { changeParts, variableAt } from '../claude/settings-parts.js';
import { judgeSettings } from '../claude/verdict.js';
import { checkSettings } from '../launch/checks.js';
import { claudeInScratch } from '../launch/claude-in.js';
import type { Profile } from '../profile/profile.js';
import { withScratch } from '../profile/scratch.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { canonical, formatJson, merge, sameJson, undotted } from '../system/json.js';
import { unique } from '../system/text.js';
import type { ChangeOptions } from './change.js';
import { type Change, type Entry, keyOf, ofKind, sideOf } from './entry.js';
import { settingEntries, withChanges } from './kinds/setting.js';
import type { SignInValue } from './kinds/sign-in.js';

/** Only what changes is judged, so that one wrong value can be mended while there is another. */
function settingsToJudge({ dir }: Profile, changes: Change[]): Settings {
  const edits = changes.filter(({ kind }) => kind === 'setting');
  const [keys, added] = [
    new Set(edits.map(({ name }) => undotted(name)[0])),
    new Set(sideOf(edits, 'after').map(keyOf)),
  ];
  // A rule, a hook or a variable stands alone. Any other value may need the keys beside it.
  const isNeeded = (entry: Entry): boolean =>
    added.has(keyOf(entry)) ||
    (keys.has(undotted(entry.name)[0]) && !entry.isMember && !variableAt(undotted(entry.name)));
  const parts = edits.length > 0 ? settingEntries(withChanges(readSettings(dir), edits)).filter(isNeeded) : [];
  const { before, after, task } = (changes.find(({ kind }) => kind === 'sign-in') ?? {}) as Change<SignInValue>;
  return merge(
    changeParts({}, [], parts),
    after && !task && !sameJson(before?.settings, after.settings) ? after.settings : {},
  );
}

async function checkStrictly(context: Context, settings: Settings, changed: string[], what: string): Promise<void> {
  if (holdsOnlyOurKeys(settings)) return;
  const { faults, dropped = [] } = await withScratch(context.store, (dir) =>
    judgeSettings(
      findClaude(context) ? claudeInScratch(context, dir) : undefined,
      Buffer.from(formatJson(settings)),
      what,
    ),
  );
  const isNew = (place: string): boolean =>
    changed.some((name) => `${name}.`.startsWith(`${place}.`) || place.startsWith(`${name}.`));
  const all =
    faults.length > 0
      ? faults
      : dropped.filter(isNew).map((place) => `${what}: ${place}: Claude would ignore this value.`);
  if (all.length > 0) throw failure('bad_settings', all.join('\n'), 'Nothing was changed.');
}

const distinct = <T>(values: T[]): T[] => [...new Map(values.map((value) => [canonical(value), value])).values()];

export async function judgeChanges(
  context: Context,
  plans: { profile: Profile; changes: Change[] }[],
  { source = 'The new settings', isStrict }: ChangeOptions,
): Promise<void> {
  const changed = unique(plans.flatMap(({ changes }) => sideOf(changes, 'after').map(({ name }) => name)));
  const settings = distinct(plans.map(({ profile, changes }) => settingsToJudge(profile, changes)));
  const servers = distinct(plans.flatMap(({ changes }) => ofKind<Server>('server', sideOf(changes, 'after'))));
  const trials = [
    ...settings.map(
      (part) => () =>
        isStrict
          ? checkStrictly(context, part, changed, source)
          : checkSettings(context, Buffer.from(formatJson(part)), source),
    ),
    ...servers.map(
      ({ name, value }) =>
        () =>
          withScratch(context.store, (dir) => rehearseServer(claudeInScratch(context, dir), name, value)),
    ),
  ];
  await pMap(trials, (trial) => trial(), { concurrency: 4, stopOnError: false }).catch((error: AggregateError) => {
    throw error.errors[0];
  });
}
