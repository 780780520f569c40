import * as native from '../claude/plugin-commands.js';
import { catalogue } from '../claude/plugin-contents.js';
import { enabledIds, matchingIds, readMarketplaces, splitId, userInstalls } from '../claude/plugins.js';
import { readSettings } from '../claude/settings-file.js';
import type { Context } from '../system/context.js';
import { errorCode, failure } from '../system/failure.js';
import { isDirectory, stat } from '../system/files.js';
import { absolutePath } from '../system/paths.js';
import { didYouMean } from '../system/suggest.js';
import type { Job, Workplace } from './job.js';

/** Claude runs in another folder, so a path has to be absolute. `owner/repo` is GitHub's, as it is for Claude. */
export function marketplaceSource(context: Context, typed: string): string {
  const file = absolutePath(typed, context);
  const isPath = /^([.~]|\/|[A-Za-z]:[/\\])/.test(typed) || (!typed.includes('/') && stat(file));
  if (isPath && !stat(file)) throw failure('not_found', `There is no marketplace at ${file}.`);
  return isPath ? file : typed;
}

export async function addMarketplace({ claude }: Workplace, source: string): Promise<string> {
  const known = readMarketplaces(claude.dir).map(({ name }) => name);
  const name = await native.addMarketplace(claude, source);
  return known.includes(name) ? `the marketplace ${name} is already there` : `added the marketplace ${name}`;
}

export async function removeMarketplace(place: Workplace, name: string): Promise<string> {
  const { claude } = place;
  const known = readMarketplaces(claude.dir).map((marketplace) => marketplace.name);
  if (!known.includes(name)) return `has no marketplace ${name}.${didYouMean(name, known)}`;
  // Claude would uninstall these too, and delete their data.
  const plugins = userInstalls(claude.dir).filter(({ id }) => splitId(id).marketplace === name);
  for (const { id } of plugins.sort((a, b) => Number(a.isDependency) - Number(b.isDependency)))
    await native.uninstallPlugin(claude, id);
  await native.removeMarketplace(claude, name);
  return `removed the marketplace ${name}${plugins.length > 0 ? ` and its plugins: ${plugins.map(({ id }) => id).join(', ')}` : ''}`;
}

/** Claude gives one code for an unknown plugin and an unknown marketplace. */
function notFound({ profile }: Workplace, id: string): Error {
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
  const guess = didYouMean(
    name,
    searched.flatMap(catalogue).map((entry) => String(entry.name)),
  );
  const message = `There is no plugin ${name} in ${searched.map((candidate) => candidate.name).join(', ')}.${guess}`;
  return failure('unknown_plugin', message, `If it is new, first run: ccp update-plugins ${profile.name}`);
}

export async function installPlugin(place: Workplace, id: string): Promise<string> {
  const { claude } = place;
  const present = userInstalls(claude.dir).filter((install) => !install.isDependency && isDirectory(install.path));
  const enabled = enabledIds(readSettings(claude.dir));
  const [installed] = matchingIds(
    id,
    present.map((install) => install.id),
  ).filter((full) => enabled.includes(full));
  if (installed) return `${installed} is already installed`;
  try {
    return `installed ${await native.installPlugin(claude, id)}`;
  } catch (error) {
    throw errorCode(error) === 'not_found' ? notFound(place, id) : error;
  }
}

export async function uninstallPlugin({ claude }: Workplace, id: string): Promise<string> {
  const installed = userInstalls(claude.dir).map((install) => install.id);
  const [full, another] = matchingIds(id, installed);
  if (!full) return `${id} is not installed.${didYouMean(id, installed)}`;
  if (another) throw failure('ambiguous_plugin', `${id} could be ${full} or ${another}.`, 'Give the full id.');
  await native.uninstallPlugin(claude, full);
  return `uninstalled ${full}`;
}

export const updatePlugins: Job = async ({ claude }, attempt) => {
  const installs = userInstalls(claude.dir);
  const marketplaces = readMarketplaces(claude.dir);
  if (marketplaces.length === 0) await attempt(() => Promise.resolve('has no marketplaces'));
  for (const { name } of marketplaces) {
    const refreshed = await attempt(() =>
      native.refreshMarketplace(claude, name).then(() => `refreshed the marketplace ${name}`),
    );
    for (const { id } of refreshed ? installs.filter((install) => splitId(install.id).marketplace === name) : []) {
      await attempt(async () => {
        const { from, to } = await native.updatePlugin(claude, id);
        return from === to ? `${id} is up to date` : `updated ${id} from ${from} to ${to}`;
      });
    }
  }
};
