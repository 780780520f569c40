// A plugin is its version, its switch and its options. Claude installs it, and one that was here before comes back from its files.
import { SETTINGS } from '../../claude/layout.js';
import * as native from '../../claude/plugin-commands.js';
import { catalogue } from '../../claude/plugin-contents.js';
import {
  hasFiles,
  optionKeys,
  placedIn,
  PLUGIN_FILES,
  type PluginState,
  pluginStates,
  putInstall,
  putPluginSecrets,
  switchKeys,
} from '../../claude/plugin-state.js';
import { readMarketplaces, splitId } from '../../claude/plugins.js';
import { rewriteSetting } from '../../claude/texts.js';
import { claudeIn } from '../../launch/claude-in.js';
import type { Profile } from '../../profile/profile.js';
import { errorCode, failure } from '../../system/failure.js';
import { asObject, isEmpty, type JsonObject, leaves, sameJson, withValueAt } from '../../system/json.js';
import { didYouMean } from '../../system/suggest.js';
import { type Change, entriesOf, type Entry, sideOf } from '../entry.js';
import { cannotUndo, type Kind, type Writing } from '../kind.js';
import { maskValue, secretsInValue } from '../secrets/values.js';
import { keepFolder, returnFolder } from './plugin-folder.js';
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
  if (!state.isMissing && !hasFiles(state)) returnFolder(writing, state);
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
  // Claude would call it up to date although its marketplace could not be reached.
  if (
    writing.failed.some((entry) => entry.kind === 'marketplace' && entry.name === splitId(name).marketplace) &&
    (task ?? !before)
  )
    throw failure('marketplace_failed', `${name} is as it was, since its marketplace could not be fetched.`);
  if (task === 'update') return native.updatePlugin(claude, name);
  if (!before || before.isMissing || task)
    await native.installPlugin(claude, name).catch((error: unknown) => {
      throw errorCode(error) === 'not_found' ? notFound(profile, name) : error;
    });
  const now = stateOf(profile, name);
  if (now && now.enabled !== after.enabled) await native.setPluginEnabled(claude, name, after.enabled);
  if (before ?? after.options)
    await editSettings(writing, (settings) => withValueAt(settings, optionKeys(name), after.options));
}

const secrets = ({ name, value }: Entry<PluginState>): string[] => secretsInValue(value.options, optionKeys(name));

export const pluginKind: Kind<PluginState> = {
  read: (_context, { dir }) => entriesOf('plugin', pluginStates(dir)),
  // A template need not name a version.
  same: (a, b) =>
    (a.version ?? b.version) === (b.version ?? a.version) &&
    sameJson([a.enabled, a.isMissing, a.options ?? {}], [b.enabled, b.isMissing, b.options ?? {}]),
  rewrite: ({ name, value }, rewrite) => ({
    ...value,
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
    if (!after) keepFolder(writing, before);
  },
  async write(writing, [change]) {
    const { name, before, after } = change;
    await (writing.from && after
      ? putBack(writing, name, placedIn(writing.profile.dir, after))
      : askClaude(writing, change));
    // Claude leaves a replaced version in place for some days, so it is copied only once it has been replaced.
    if (stateOf(writing.profile, name)?.version !== before?.version) keepFolder(writing, before);
  },
};
