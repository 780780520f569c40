// Has Claude install exact commits. It edits what Claude has fetched, so it is only for a directory that is no profile's.
import fs from 'node:fs';
import { failure } from '../system/failure.js';
import { peekJson } from '../system/files.js';
import { headCommit } from '../system/git.js';
import { asObject, isObject, type JsonObject, withValueAt } from '../system/json.js';
import { isWithin, realPath } from '../system/paths.js';
import { checkOut } from '../system/run-git.js';
import { writeFile, writeJson } from '../system/write.js';
import { settingsFile } from './layout.js';
import type { Claude } from './native.js';
import * as native from './plugin-commands.js';
import { catalogue, catalogueFile } from './plugin-contents.js';
import {
  commitOf,
  forgetInstall,
  marketplaceKeys,
  type MarketplaceState,
  marketplaceStates,
  type PluginState,
  pluginStates,
  putMarketplaceRow,
} from './plugin-state.js';
import { type Marketplace, readMarketplaces, splitId } from './plugins.js';
import { readSettings } from './settings-file.js';

function listingOf(dir: string, id: string): { marketplace?: Marketplace; source?: unknown } {
  const marketplace = readMarketplaces(dir).find(({ name }) => name === splitId(id).marketplace);
  return {
    marketplace,
    source: marketplace && catalogue(marketplace).find(({ name }) => name === splitId(id).name)?.source,
  };
}

export function liesInMarketplace(dir: string, id: string): boolean {
  return typeof listingOf(dir, id).source === 'string';
}

/** Rather than from a folder, npm, an archive or a command. */
export function comesFromGit(dir: string, id: string): boolean {
  const { marketplace, source } = listingOf(dir, id);
  if (typeof source === 'string') return Boolean(headCommit(marketplace!.location));
  return ['github', 'url', 'git-subdir'].includes(String(asObject(source).source));
}

/** Returns its name. Afterwards it follows its source again, so that `update-plugins` can still move it. */
export async function addMarketplaceAt(
  claude: Claude,
  { source, sparsePaths, commit }: MarketplaceState,
): Promise<string> {
  if (!commit) return native.addMarketplace(claude, source, sparsePaths);
  const [, address, ref] = /^([\w.-]+\/[\w.-]+)@(.+)$/.exec(source) ?? /^([^#]*)(?:#(.+))?$/.exec(source)!;
  const name = await native.addMarketplace(claude, `${address}#${commit}`, sparsePaths);
  const { row, declared } = new Map(marketplaceStates(claude.dir)).get(name)!.installed!;
  const released = (value: unknown): JsonObject => withValueAt(asObject(value), ['source', 'ref'], ref);
  await putMarketplaceRow(claude.dir, name, released(row));
  writeJson(settingsFile(claude.dir), withValueAt(readSettings(claude.dir), marketplaceKeys(name), released(declared)));
  return name;
}

/** Claude takes a plugin in a repository of its own at the `sha` that the catalogue gives. */
async function withCatalogueAt(
  marketplace: Marketplace,
  commits: Map<string, string>,
  work: () => Promise<void>,
): Promise<void> {
  const file = catalogueFile(marketplace);
  if (!isWithin(realPath(marketplace.location), realPath(file)))
    throw failure('bad_marketplace', `The catalogue of ${marketplace.name} is a link that leaves it.`);
  const original = fs.readFileSync(file);
  const plugins = catalogue(marketplace).map((listed) => {
    const sha = commits.get(`${String(listed.name)}@${marketplace.name}`);
    return sha && isObject(listed.source) ? { ...listed, source: { ...listed.source, sha } } : listed;
  });
  writeJson(file, { ...peekJson(file), plugins });
  await work();
  writeFile(file, original);
}

/** `commits` has those of all plugins, since Claude installs dependencies along the way. */
export async function installPluginAt(claude: Claude, id: string, commits: Map<string, string>): Promise<void> {
  const [{ dir, env }, commit] = [claude, commits.get(id)];
  const installed = (): PluginState | undefined => new Map(pluginStates(dir)).get(id);
  const [present, { marketplace, source }] = [installed(), listingOf(dir, id)];
  if (present && (!commit || commitOf(present) === commit)) return;
  if (!marketplace) return native.installPlugin(claude, id);
  if (present) await forgetInstall(dir, id, present);

  // A plugin may be older than the marketplace that it lies in.
  const head = headCommit(marketplace.location);
  const moves = commit && head && commit !== head && !isObject(source);
  if (moves && !(await checkOut(env, marketplace.location, 'origin', commit)))
    throw failure('commit_gone', `Its repository no longer has the commit ${commit}.`);
  await withCatalogueAt(marketplace, commits, () => native.installPlugin(claude, id));
  if (moves) await checkOut(env, marketplace.location, 'origin', head);

  const now = installed();
  if (commit && commitOf(now) !== commit)
    throw failure('wrong_commit', `Claude installed ${commitOf(now) ?? 'something else'} instead of ${commit}.`);
}
