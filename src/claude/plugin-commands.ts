// `claude plugin …`, always in user scope. `-y` is never passed: it would consent to a marketplace's own commands.
import { asObject, asString, type JsonObject, tryParse } from '../system/json.js';
import { type Claude, runOrFail } from './native.js';

async function plugin(claude: Claude, command: string, subject: string, flags: string[] = []): Promise<JsonObject> {
  const isShielded = !/^(install|update|marketplace (add|update))/.test(command);
  const args = ['plugin', ...command.split(' '), '--json', ...flags, '--', subject];
  return asObject(tryParse((await runOrFail(claude, args, { isShielded })).split('\n').at(-1)));
}

/** Returns its name, which often differs from its repository's. */
export async function addMarketplace(claude: Claude, source: string, sparsePaths: string[] = []): Promise<string> {
  const flags = sparsePaths.map((folder) => `--sparse=${folder}`);
  return asString((await plugin(claude, 'marketplace add', source, flags)).marketplace) ?? source;
}

export async function removeMarketplace(claude: Claude, name: string): Promise<void> {
  await plugin(claude, 'marketplace remove', name);
}

/** Fails when the remote is down, whereas `plugin update` would report that all is up to date. */
export async function refreshMarketplace(claude: Claude, name: string): Promise<void> {
  await plugin(claude, 'marketplace update', name);
}

/** One at a time, because Claude ignores a second id. */
export async function installPlugin(claude: Claude, id: string): Promise<void> {
  await plugin(claude, 'install --scope=user', id);
}

export async function uninstallPlugin(claude: Claude, id: string): Promise<void> {
  await plugin(claude, 'uninstall --scope=user --keep-data', id);
}

export async function updatePlugin(claude: Claude, id: string): Promise<void> {
  await plugin(claude, 'update --scope=user', id);
}

export async function setPluginEnabled(claude: Claude, id: string, enabled: boolean): Promise<void> {
  await plugin(claude, `${enabled ? 'enable' : 'disable'} --scope=user`, id);
}
