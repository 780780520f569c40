// A marketplace is its source and its options. Claude fetches it, and one that was here before comes back from its files.
import * as native from '../../claude/plugin-commands.js';
import {
  commitOf,
  folderOf,
  headersOf,
  MARKETPLACE_FILES,
  marketplaceKeys,
  type MarketplaceState,
  marketplaceStates,
  placedIn,
  putMarketplaceRow,
  sameCommit,
  sourceKey,
} from '../../claude/plugin-state.js';
import { projectInstalls, splitId, uninstallLine, userInstalls } from '../../claude/plugins.js';
import { claudeIn } from '../../launch/claude-in.js';
import { failure } from '../../system/failure.js';
import { asObject, type JsonObject, mergeEdits, sameJson, withValueAt } from '../../system/json.js';
import { someOf } from '../../system/text.js';
import { withoutUrlSecrets } from '../../system/urls.js';
import { type Change, entriesOf } from '../entry.js';
import { cannotUndo, type Kind, type Writing } from '../kind.js';
import { maskSecrets } from '../secrets/text.js';
import { secretsInValue } from '../secrets/values.js';
import { copyFolder, keepFolder, returnFolder } from './plugin-folder.js';
import { editSettings, keepSettings } from './setting.js';

/** Stands for the name of a marketplace that is known only by its source, until Claude has fetched it. */
export const UNNAMED = '';

async function declare(writing: Writing, name: string, installed: MarketplaceState['installed']): Promise<void> {
  await editSettings(writing, (settings) => withValueAt(settings, marketplaceKeys(name), installed?.declared));
  await putMarketplaceRow(writing.profile.dir, name, installed?.row);
}

export const sameOrigin = (a: MarketplaceState, b: MarketplaceState): boolean =>
  sourceKey(a.source) === sourceKey(b.source) && sameJson(a.sparsePaths ?? [], b.sparsePaths ?? []);

export function checkName(listed: string, actual: string): void {
  if (listed === UNNAMED || actual === listed) return;
  throw failure(
    'bad_template',
    `The marketplace listed as ${listed} calls itself ${actual}.`,
    'Use that name in ccp.json.',
  );
}

async function fetchAnew(writing: Writing, { name, before, after }: Change<MarketplaceState>): Promise<void> {
  // Claude refuses another source for a known name, and its own removal would take the plugins and their data along.
  if (before) await declare(writing, name, undefined);
  checkName(
    name,
    await native.addMarketplace(claudeIn(writing.context, writing.profile), after!.source, after!.sparsePaths),
  );
}

async function remove({ context, profile }: Writing, name: string): Promise<void> {
  const staying = userInstalls(profile.dir).filter(({ id }) => splitId(id).marketplace === name);
  if (staying.length > 0) throw cannotUndo(`${someOf(staying.map(({ id }) => id))} is still installed from it.`);
  await native.removeMarketplace(claudeIn(context, profile), name);
}

export const marketplaceKind: Kind<MarketplaceState> = {
  read: (_context, { dir }) => entriesOf('marketplace', marketplaceStates(dir)),
  same: (a, b) => sameOrigin(a, b) && a.autoUpdate === b.autoUpdate && sameCommit(a, b),
  merge(base, ours, theirs) {
    if (!ours || !theirs) return undefined;
    const origin = sameOrigin(base, ours)
      ? theirs
      : sameOrigin(base, theirs) || sameOrigin(ours, theirs)
        ? ours
        : undefined;
    const option = mergeEdits(base.autoUpdate, ours.autoUpdate, theirs.autoUpdate) as { value?: boolean } | undefined;
    return (
      origin &&
      option && { value: { source: origin.source, sparsePaths: origin.sparsePaths, autoUpdate: option.value } }
    );
  },
  // How fresh a copy is makes no difference between two profiles.
  rewrite: ({ value }, rewrite) => ({
    ...value,
    source: rewrite(value.source, 'plain'),
    commit: commitOf(value),
    installed: undefined,
  }),
  show: ({ value: { source, sparsePaths, autoUpdate } }) =>
    [
      maskSecrets(withoutUrlSecrets(source), 'live'),
      sparsePaths && `(only ${sparsePaths.join(', ')})`,
      autoUpdate !== undefined && `(autoUpdate ${autoUpdate})`,
    ]
      .filter(Boolean)
      .join(' '),
  secrets: ({ value }) => [...secretsInValue(value.source, []), ...headersOf(value)],
  touches: () => MARKETPLACE_FILES.map((file) => [file, false]),
  check(_context, { dir, name: profile }, { name, after }) {
    const [inProject] = after ? [] : projectInstalls(dir, name);
    if (!inProject) return;
    throw failure(
      'used_by_project',
      `${inProject.id} is installed from ${name} for ${inProject.projectPath}, and would go with its data.`,
      `First run, in that folder: ccp exec ${profile} -- ${uninstallLine(inProject)}`,
    );
  },
  keep(writing, { before }) {
    keepSettings(writing);
    keepFolder(writing, before);
  },
  async write(writing, [change]) {
    const { context, profile, backup } = writing;
    const { name, before, after, task } = change;
    if (!after) return remove(writing, name);
    if (writing.from) {
      returnFolder(writing, after);
      return declare(writing, name, placedIn(profile.dir, after).installed);
    }
    if (after.copyOf) {
      await copyFolder(writing, after);
      await declare(writing, name, after.installed);
    } else if (task === 'update') {
      await native.refreshMarketplace(claudeIn(context, profile), name);
      const [now, folder] = [new Map(marketplaceStates(profile.dir)).get(name), folderOf(before)];
      if (folder && now?.installed?.revision === before?.installed?.revision) backup.drop(folder);
      if (after.autoUpdate === before?.autoUpdate) return;
    } else if (!before || !sameOrigin(before, after)) await fetchAnew(writing, change);
    const { row, declared } = new Map(marketplaceStates(profile.dir)).get(name)?.installed ?? {};
    const withOption = (value: unknown): JsonObject => withValueAt(asObject(value), ['autoUpdate'], after.autoUpdate);
    if (row) await declare(writing, name, { row: withOption(row), declared: declared && withOption(declared) });
  },
};
