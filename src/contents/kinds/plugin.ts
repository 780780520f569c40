// A plugin is its version, its switch and its options. Claude installs it, and one that was here before comes back from its files.
import { SETTINGS } from '../../claude/layout.js';
import * as native from '../../claude/plugin-commands.js';
import { catalogue } from '../../claude/plugin-contents.js';
import {
  commitOf,
  folderOf,
  hasFiles,
  optionKeys,
  placedIn,
  PLUGIN_FILES,
  type PluginState,
  pluginStates,
  putInstall,
  putPluginSecrets,
  sameCommit,
  switchKeys,
} from '../../claude/plugin-state.js';
import { readMarketplaces, splitId } from '../../claude/plugins.js';
import { rewriteSetting } from '../../claude/texts.js';
import { claudeIn } from '../../launch/claude-in.js';
import type { Profile } from '../../profile/profile.js';
import { errorCode, failure } from '../../system/failure.js';
import { asObject, isEmpty, type JsonObject, leaves, mergeEdits, sameJson, withValueAt } from '../../system/json.js';
import { didYouMean } from '../../system/suggest.js';
import { type Change, entriesOf, type Entry, sideOf } from '../entry.js';
import { cannotUndo, type Kind, type Writing } from '../kind.js';
import { maskValue, secretsInValue } from '../secrets/values.js';
import { copyFolder, isKept, keepFolder, returnFolder } from './plugin-folder.js';
import { editSettings, keepSettings } from './setting.js';

/** Claude gives one code for an unknown plugin and an unknown marketplace. */
function notFound(profile: Profile, id: string): Error {
  const { name, marketplace } = splitId(id);
  const known = readMarketplaces(profile.dir);
  const searched = known.filter((candidate) => !marketplace || candidate.name === marketplace);
  if (searched.length === 0) {
    const names = known.map((candidate) => candidate.name);
    const message = marketplace
      ? `There is no marketplace named ${marketplace}.${didYouMean(marketplace, names)}`
      : `There is no marketplace to find ${id} in.`;
    return failure('unknown_marketplace', message, `Add one with: ccp add-marketplace ${profile.name} SOURCE`);
  }
  const names = searched.flatMap(catalogue).map((entry) => String(entry.name));
  const message = `There is no plugin ${name} in ${searched.map((candidate) => candidate.name).join(', ')}.${didYouMean(name, names)}`;
  return failure('unknown_plugin', message, `If it is new, first run: ccp update-plugins ${profile.name}`);
}

const stateOf = ({ dir }: Profile, id: string): PluginState | undefined => new Map(pluginStates(dir)).get(id);

async function putBack(writing: Writing, id: string, state: PluginState): Promise<void> {
  const [{ dir }, installed] = [writing.profile, state.installed!];
  const marketplace = splitId(id).marketplace!;
  if (!readMarketplaces(dir).some(({ name }) => name === marketplace))
    throw cannotUndo(`the marketplace ${marketplace} is gone.`);
  // Two commits of one version have the same folder.
  const now = stateOf(writing.profile, id);
  const isReplaced = folderOf(now) === folderOf(state) && commitOf(now) !== commitOf(state);
  if (state.copyOf) await copyFolder(writing, state);
  else if (!state.isMissing && (!hasFiles(state) || (isReplaced && isKept(writing, state))))
    returnFolder(writing, state);
  await putPluginSecrets(dir, id, installed.secrets);
  await editSettings(writing, (settings) =>
    withValueAt(withValueAt(settings, switchKeys(id), installed.switch), optionKeys(id), state.options),
  );
  await putInstall(dir, id, installed);
}

async function askClaude(writing: Writing, { name, before, after, task }: Change<PluginState>): Promise<void> {
  const { context, profile } = writing;
  const claude = claudeIn(context, profile);
  if (!after) return native.uninstallPlugin(claude, name);
  if (task === 'update') await native.updatePlugin(claude, name);
  else if (!before || before.isMissing || task)
    await native.installPlugin(claude, name).catch((error: unknown) => {
      throw errorCode(error) === 'not_found' ? notFound(profile, name) : error;
    });
  const now = stateOf(profile, name);
  if (now && now.enabled !== after.enabled) await native.setPluginEnabled(claude, name, after.enabled);
  if (before ?? after.options)
    await editSettings(writing, (settings) => withValueAt(settings, optionKeys(name), after.options));
}

const choicesOf = ({ enabled, options = {} }: PluginState): JsonObject => ({ enabled, options });

const secrets = ({ name, value }: Entry<PluginState>): string[] => secretsInValue(value.options, optionKeys(name));

export const pluginKind: Kind<PluginState> = {
  read: (_context, { dir }) => entriesOf('plugin', pluginStates(dir)),
  // A template need not name a version.
  same: (a, b) =>
    (a.version ?? b.version) === (b.version ?? a.version) &&
    sameJson([a.enabled, a.isMissing, a.options ?? {}], [b.enabled, b.isMissing, b.options ?? {}]) &&
    sameCommit(a, b),
  merge(base, ours, theirs) {
    // A new version is no reason to bring back or to keep a plugin that the other side has removed.
    if (!ours || !theirs) return sameJson(choicesOf(base), choicesOf((ours ?? theirs)!)) ? {} : undefined;
    const partsOf = (state: PluginState): JsonObject => ({
      ...choicesOf(state),
      version: theirs.version && state.version,
    });
    return mergeEdits(partsOf(base), partsOf(ours), partsOf(theirs)) as { value: PluginState } | undefined;
  },
  rewrite: ({ name, value }, rewrite) => ({
    ...value,
    commit: commitOf(value),
    installed: undefined,
    options: rewriteSetting(value.options, optionKeys(name), rewrite) as JsonObject,
  }),
  show: ({ name, value: { version = 'any version', enabled, isMissing, options = {} } }) =>
    [
      version,
      !enabled && '(off)',
      isMissing && '(files missing)',
      !isEmpty(options) && JSON.stringify(maskValue(options, optionKeys(name))),
    ]
      .filter(Boolean)
      .join(' '),
  secrets: (entry) => [
    ...secrets(entry),
    ...leaves(asObject(entry.value.installed?.secrets)).map(([, value]) => String(value)),
  ],
  touches: (change) =>
    PLUGIN_FILES.map((file) => [file, file === SETTINGS && sideOf([change], 'after').flatMap(secrets).length > 0]),
  keep(writing, { before, after }) {
    keepSettings(writing);
    if (!after || after.copyOf) keepFolder(writing, before);
  },
  async write(writing, [change]) {
    const { name, before, after, task } = change;
    // Claude would call it up to date although its marketplace could not be reached.
    const isUnreachable = writing.failed.some(
      (entry) => entry.kind === 'marketplace' && entry.name === splitId(name).marketplace,
    );
    if (after && isUnreachable && !writing.from && (task ?? !before))
      throw failure('marketplace_failed', `${name} is as it was, since its marketplace could not be fetched.`);
    await (after && (writing.from ?? after.copyOf)
      ? putBack(writing, name, placedIn(writing.profile.dir, after))
      : askClaude(writing, change));
    // Claude leaves a replaced version in place for some days, so it is copied only once it has been replaced.
    if (stateOf(writing.profile, name)?.version !== before?.version) keepFolder(writing, before);
  },
};
