// A source as it would be in one profile. Sources are laid over each other, and the later ones win.
import path from 'node:path';
import { configDirAt } from '../claude/layout.js';
import {
  locationOf,
  optionKeys,
  placedIn,
  sourceKey,
  type MarketplaceState,
  type PluginState,
} from '../claude/plugin-state.js';
import { mapRegistryPaths, ownEntry, splitId } from '../claude/plugins.js';
import { variableAt } from '../claude/settings-parts.js';
import { namesIn } from '../claude/sign-in.js';
import { rewriteSetting } from '../claude/texts.js';
import { carrier, type Carrier } from '../contents/between-profiles.js';
import { diff, keyUnder, type View } from '../contents/diff.js';
import { isInstall, keyOf, type Contents, type Entry, type EntryName } from '../contents/entry.js';
import { settingEntries } from '../contents/kinds/setting.js';
import { readInstalled } from '../contents/read.js';
import { asChosen, type SeenEntry } from '../contents/seen.js';
import type { Source } from '../profile/following.js';
import { unmanaged, type Profile } from '../profile/profile.js';
import { signInAt } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';
import { merge, undotted, type JsonObject } from '../system/json.js';
import { unique } from '../system/text.js';
import { withoutUrlSecrets } from '../system/urls.js';
import { sharedPartOf } from '../template/apply.js';
import { templateIn } from '../template/contents.js';
import { sourceOf } from '../template/lock.js';
import { parseAddress } from '../template/remote.js';
import type { Template } from '../template/template.js';
import type { HeldBack } from './in-step.js';

export interface Layer {
  source: Source;
  name: string;
  /** Its plugins and marketplaces are here without what belongs to one install of them. */
  contents: Contents;
  /** Those in full, as they are to be installed. */
  installs: Contents;
  /** What can't be read is taken to be as it was. */
  isUnknown: (entry: EntryName) => boolean;
  heldBack: HeldBack[];
  template?: Template;
  /** For a profile, whose secrets stay with it. */
  holdsSecret?: (entry: Entry) => boolean;
  secrets?: () => string[];
}

/** What a source asks of a plugin beyond what is compared. When that changes, the plugin is fetched or copied anew. */
export interface Expecting {
  expects?: { version?: string; origin?: string; commit?: string };
}

/** What entries name their source by. A template in git stays the same source at another ref. */
export function sourceIdentity({ type, id }: Source): string {
  if (type !== 'git') return id;
  const { url, folder } = parseAddress(id);
  return `${withoutUrlSecrets(url).replace(/(\.git)?\/?$/, '')}#${path.posix.join('/', folder, '.').replace(/\/$/, '')}`;
}

export const follows = ({ only }: Source, { kind }: EntryName): boolean => only?.includes(kind) ?? true;

export function unreadLayer(source: Source, name: string): Layer {
  return { source, name, contents: [], installs: [], isUnknown: () => true, heldBack: [] };
}

/** Without the kinds that are not followed, and the parts that the profile shares. */
export function narrowed(layer: Layer, profile: Profile): Layer {
  const followed = layer.contents.filter((entry) => follows(layer.source, entry) && !layer.isUnknown(entry));
  const shared = unique(followed.flatMap((entry) => sharedPartOf(profile, entry) ?? []));
  return {
    ...layer,
    contents: shared.length > 0 ? followed.filter((entry) => !sharedPartOf(profile, entry)) : followed,
    isUnknown: (entry) => layer.isUnknown(entry) || Boolean(sharedPartOf(profile, entry)),
    heldBack: [
      ...layer.heldBack,
      ...shared.map((name): HeldBack => ({ kind: 'file', name, source: layer.name, why: 'shared' })),
    ],
  };
}

/** Whether an entry is one of these settings or variables. */
export function amongSettings(names: string[]): (entry: EntryName) => boolean {
  return ({ kind, name }) => kind === 'setting' && names.includes(variableAt(undotted(name)) ?? undotted(name)[0]!);
}

/** A plugin or marketplace of another directory, ready to be copied by `carry`. None of its secrets come along. */
export function copyable(entry: Entry, from: string, dir: string, carry: Carrier): Entry {
  const state = entry.value as PluginState & MarketplaceState;
  const { row, declared, revision, switch: isOn } = state.installed!;
  const own = ownEntry(from, locationOf(state) ?? '');
  const value = {
    ...state,
    source: state.source && carry.registered(state.source),
    options: state.options && rewriteSetting(state.options, optionKeys(entry.name), carry.rebase),
    copyOf: own ? path.join(from, own) : (state.copyOf ?? locationOf(state)),
    installed: {
      ...(mapRegistryPaths({ row, declared }, carry.registered) as { row: JsonObject }),
      revision,
      switch: isOn,
    },
  } as PluginState;
  return { ...entry, value: entry.kind === 'plugin' ? placedIn(dir, value) : value };
}

function copiesFrom(context: Context, built: string, { dir }: Profile): Contents {
  const carry = carrier(context.home, configDirAt(built), dir, true);
  return readInstalled(context, unmanaged('', built, built)).map((entry) => copyable(entry, built, dir, carry));
}

/** `built` is where the installs of its lock are, once they have been fetched. */
export function templateLayer(
  context: Context,
  profile: Profile,
  source: Source,
  template: Template,
  built?: string,
): Layer {
  const { contents, signIn } = templateIn(context, profile, template);
  const chosen = (entry: Entry): Entry => {
    if (entry.kind !== 'plugin') return asChosen(entry);
    const { version, enabled, options } = entry.value as PluginState;
    const listed = template.manifest.marketplaces[splitId(entry.name).marketplace!];
    return {
      ...entry,
      value: { enabled, options, expects: { version, origin: listed && sourceKey(sourceOf(listed)) } },
    };
  };
  const copies = built === undefined ? [] : copiesFrom(context, built, profile);
  const supplied = (entry: Entry): Entry => {
    const copy = (entry.value as PluginState).isPinned && copies.find((other) => keyOf(other) === keyOf(entry));
    return copy ? { ...entry, value: { ...(copy.value as PluginState), isPinned: true } } : entry;
  };
  const own = signInAt(profile);
  const differing = diff(settingEntries(own), settingEntries(merge(own, signIn)));
  return {
    source,
    name: template.name,
    contents: contents.map(chosen),
    installs: contents.filter(isInstall).map(supplied),
    isUnknown: amongSettings(namesIn(signIn)),
    heldBack: differing.map(({ kind, name }) => ({ kind, name, source: template.name, why: 'sign-in' })),
    template,
  };
}

/** What the sources come to together. Each entry names those that hold it. */
export function overlay(layers: Layer[], seen: SeenEntry[], view: View): Map<string, SeenEntry> {
  const entries = new Map<string, SeenEntry>();
  for (const layer of layers) {
    const holder = sourceIdentity(layer.source);
    const unknown = seen.filter((entry) => entry.from.includes(holder) && layer.isUnknown(entry));
    for (const entry of [...unknown, ...layer.contents]) {
      const key = keyUnder(view, entry);
      entries.set(key, { ...entry, from: unique([...(entries.get(key)?.from ?? []), holder]) });
    }
  }
  return entries;
}
