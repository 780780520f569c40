// A template's marketplaces and plugins, installed by Claude in a directory that is no profile's.
import path from 'node:path';
import { addMarketplaceAt, installPluginAt } from '../claude/plugin-pins.js';
import type { MarketplaceState, PluginState } from '../claude/plugin-state.js';
import { splitId } from '../claude/plugins.js';
import { type Entry, ofKind } from '../contents/entry.js';
import { checkName } from '../contents/kinds/marketplace.js';
import { liesIn } from '../contents/tree.js';
import { claudeInScratch } from '../launch/claude-in.js';
import { keptPath, makeOnce } from '../profile/kept.js';
import type { Context } from '../system/context.js';
import { failure, toProblem } from '../system/failure.js';
import { writeFile } from '../system/write.js';
import { templateSetUp } from './contents.js';
import { sourceOf } from './lock.js';
import { relockHint, type Template } from './template.js';

/** Of those that are folders in the template. */
function filesOfMarketplaces({ manifest, files }: Template): Template['files'] {
  const sources = Object.values(manifest.marketplaces)
    .map(sourceOf)
    .filter((source) => source.startsWith('./'));
  const folders = new Set(sources.map((source) => path.posix.join(source, '.').replace(/\/$/, '')));
  return files.filter(({ name }) => liesIn(folders, name));
}

/** At the commits of its lock, or without one at the newest. */
export async function installAll(context: Context, template: Template, dir: string): Promise<void> {
  for (const { name, value } of filesOfMarketplaces(template))
    writeFile(path.join(dir, name), value.bytes!(true), value.mode, { durable: false });
  const claude = claudeInScratch(context, dir);
  const wanted = templateSetUp(template, {}, dir);
  const plugins = ofKind<PluginState>('plugin', wanted);
  const commits = new Map(plugins.flatMap(({ name, value }) => (value.commit ? [[name, value.commit]] : [])));

  const attempt = ({ kind, name, value }: Entry<{ commit?: string }>, install: () => Promise<void>): Promise<void> =>
    install().catch((error: unknown) => {
      const { code, message, hint } = toProblem(error);
      const what = `the ${kind} ${name}${value.commit ? ` at ${value.commit.slice(0, 12)}` : ''}`;
      const advice = value.commit
        ? `If that commit is gone for good, the lock has to move. ${relockHint(template)}`
        : hint;
      throw failure(code, `Could not fetch ${what}, so nothing was changed: ${message}`, advice);
    });
  for (const entry of ofKind<MarketplaceState>('marketplace', wanted))
    await attempt(entry, async () => checkName(entry.name, await addMarketplaceAt(claude, entry.value)));
  // One from a marketplace that the template does not list is the profile's to find.
  for (const entry of plugins.filter(({ name }) => splitId(name).marketplace! in template.manifest.marketplaces))
    await attempt(entry, () => installPluginAt(claude, entry.name, commits));
}

/** Where those of a locked template are kept. Profiles get copies, so a failure here changes none of them. */
export async function lockedInstalls(context: Context, template: Template): Promise<string> {
  const { manifest, lock } = template;
  const files = filesOfMarketplaces(template).map(({ name, value }) => [name, value]);
  const dir = keptPath(context.store, 'builds', [context.store, manifest.marketplaces, lock, files]);
  await makeOnce(context.store, dir, () => installAll(context, template, dir));
  return dir;
}
