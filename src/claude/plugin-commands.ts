// `claude plugin …`, always in user scope. `-y` is never passed: it would consent to a marketplace's own commands.
import { asObject, asString, type JsonObject, tryParse } from '../system/json.js';
import { type Claude, runOrFail } from './native.js';

async function plugin(claude: Claude, command: string, subject: string): Promise<JsonObject> {
  const stdout = await runOrFail(claude, ['plugin', ...command.split(' '), '--json', '--', subject]);
  return asObject(tryParse(stdout.split('\n').at(-1)));
}

/** Returns its name, which often differs from its repository's. */
export async function addMarketplace(claude: Claude, source: string): Promise<string> {
  return asString((await plugin(claude, 'marketplace add', source)).marketplace) ?? source;
}

export async function removeMarketplace(claude: Claude, name: string): Promise<void> {
  await plugin(claude, 'marketplace remove', name);
}

/** Fails when the remote is down, whereas `plugin update` would report that all is up to date. */
export async function refreshMarketplace(claude: Claude, name: string): Promise<void> {
  await plugin(claude, 'marketplace update', name);
}

/** One at a time, because Claude ignores a second id. Returns the full id. */
export async function installPlugin(claude: Claude, id: string): Promise<string> {
  return asString((await plugin(claude, 'install --scope=user', id)).pluginId) ?? id;
}

export async function uninstallPlugin(claude: Claude, id: string): Promise<void> {
  await plugin(claude, 'uninstall --scope=user --keep-data', id);
}

export async function updatePlugin(claude: Claude, id: string): Promise<{ from?: string; to?: string }> {
  const { oldVersion, newVersion } = await plugin(claude, 'update --scope=user', id);
  return { from: asString(oldVersion), to: asString(newVersion) };
}

export async function setPluginEnabled(claude: Claude, id: string, enabled: boolean): Promise<void> {
  await plugin(claude, `${enabled ? 'enable' : 'disable'} --scope=user`, id);
}
