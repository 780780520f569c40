// ccp.lock.json
import { withDependencies } from '../claude/plugin-contents.js';
import { comesFromGit, liesInMarketplace } from '../claude/plugin-pins.js';
import { commitOf, marketplaceStates, pluginStates, sourceKey } from '../claude/plugin-state.js';
import { splitId } from '../claude/plugins.js';
import { MANIFEST } from '../profile/built-in-templates.js';
import { FORMAT, refuseNewerFormat } from '../profile/format.js';
import { failure, toProblem } from '../system/failure.js';
import { formatJson, mapValues, pick, sorted } from '../system/json.js';
import { parseWritten } from '../system/json-syntax.js';
import { isCommit } from '../system/run-git.js';
import { someOf } from '../system/text.js';
import validate from './lock.schema.json?validator';
import type { Manifest } from './manifest.js';

export const LOCK = 'ccp.lock.json';

export interface LockedPlugin {
  version?: string;
  /** Absent for what does not come from git. */
  commit?: string;
  /** The version in ccp.json, where that was another. */
  asked?: string;
  /** It is here only because another plugin needs it. */
  dependency?: boolean;
}

export interface Lock {
  marketplaces: Record<string, { source: string; commit?: string }>;
  plugins: Record<string, LockedPlugin>;
}

type Listed = Pick<Manifest, 'marketplaces' | 'plugins'>;

export const sourceOf = (listed: Manifest['marketplaces'][string]): string =>
  typeof listed === 'string' ? listed : listed.source;

function misfits({ marketplaces, plugins }: Listed, lock: Lock): string[] {
  const ofMarketplace = (name: string): string | undefined => {
    const [listed, locked] = [marketplaces[name], lock.marketplaces[name]];
    if (!listed || !locked) return listed ? 'is new' : 'is no longer listed';
    return sourceKey(sourceOf(listed)) === sourceKey(locked.source) ? undefined : 'has another source';
  };
  const ofPlugin = (id: string): string | undefined => {
    const [listed, locked] = [plugins[id], lock.plugins[id]];
    if (!listed || !locked) return listed ? 'is new' : locked!.dependency ? undefined : 'is no longer listed';
    const fits = [undefined, locked.version, locked.asked].includes(listed.version);
    return fits ? undefined : `is locked at ${locked.version}, not ${listed.version}`;
  };
  const named = (names: object, fault: (name: string) => string | undefined): string[] =>
    Object.keys(names).flatMap((name) => (fault(name) ? [`${name} ${fault(name)}`] : []));
  return [
    ...named({ ...marketplaces, ...lock.marketplaces }, ofMarketplace),
    ...named({ ...plugins, ...lock.plugins }, ofPlugin),
  ];
}

/** `shown` is what messages call the file, and `mend` how to write it anew. */
export function parseLock(text: string, shown: string, mend: string): Lock {
  const refuse = (message: string): Error => failure('bad_lock', message, mend);
  if (/^(<{7}|={7}|>{7})/m.test(text)) throw refuse(`${shown} has conflict markers from a merge.`);
  if (text.trim() === '') throw refuse(`${shown} is empty.`);
  let value: unknown;
  try {
    value = parseWritten(text, shown);
  } catch (error) {
    throw refuse(toProblem(error).message);
  }
  refuseNewerFormat(value, shown);
  if (validate(value)) return value as Lock;
  const [error] = validate.errors!;
  throw refuse(`${shown} is damaged: ${error!.instancePath || 'it'} ${error!.message}.`);
}

export function checkFit(manifest: Listed, lock: Lock, shown: string, mend: string): void {
  const faults = misfits(manifest, lock);
  if (faults.length > 0) throw failure('stale_lock', `${shown} no longer fits ${MANIFEST}: ${someOf(faults)}.`, mend);
}

/** What a config directory has installed of a manifest's marketplaces and plugins. */
export function lockOf(dir: string, { marketplaces, plugins }: Listed): Lock {
  const [known, installed] = [new Map(marketplaceStates(dir)), new Map(pluginStates(dir))];
  const pin = (commit: string | undefined): string | undefined => (isCommit(commit ?? '') ? commit : undefined);
  const ids = withDependencies(dir, Object.keys(plugins)).filter(
    (id) => id in plugins || (installed.has(id) && splitId(id).marketplace! in marketplaces),
  );
  const locked = (id: string): LockedPlugin => {
    const { version } = installed.get(id) ?? {};
    const asked = plugins[id]?.version === version ? undefined : plugins[id]?.version;
    const commit = comesFromGit(dir, id) ? pin(commitOf(installed.get(id))) : undefined;
    return { version, commit, asked, dependency: !(id in plugins) || undefined };
  };
  return {
    marketplaces: mapValues(marketplaces, (listed, name) => ({
      source: sourceOf(listed),
      commit: pin(commitOf(known.get(name))),
    })),
    plugins: Object.fromEntries(ids.map((id) => [id, locked(id)])),
  };
}

/** What may differ from one machine to the next in spite of the lock. A folder travels in the template itself. */
export function unpinned(dir: string, { marketplaces, plugins }: Lock): string[] {
  const isFolder = (name = ''): boolean => Boolean(marketplaces[name]?.source.startsWith('./'));
  return [
    ...Object.keys(pick(marketplaces, (name, { commit }) => !commit && !isFolder(name))).map(
      (name) => `the marketplace ${name}`,
    ),
    ...Object.keys(
      pick(plugins, (id, { commit }) => !commit && !(isFolder(splitId(id).marketplace) && liesInMarketplace(dir, id))),
    ).map((id) => `the plugin ${id}`),
  ];
}

/** The same bytes for the same commits. */
export function formatLock(lock: Lock): string {
  return formatJson({ format: FORMAT, ...sorted({ marketplaces: lock.marketplaces, plugins: lock.plugins }) });
}
