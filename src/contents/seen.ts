// What a profile's sources held at its last sync: the base of the next merge. It holds no secret.
import { hash } from 'node:crypto';
import { INSTRUCTIONS } from '../claude/layout.js';
import { commitOf, type MarketplaceState, type PluginState } from '../claude/plugin-state.js';
import { seenFile } from '../profile/following.js';
import { FORMAT, readOwnFile } from '../profile/format.js';
import type { Profile } from '../profile/profile.js';
import { decode, MIB } from '../system/files.js';
import { type Entry, isInstall } from './entry.js';
import { digestOf, type FileValue } from './kinds/file.js';
import { KINDS } from './kinds/index.js';
import { secretsInFile } from './secrets/files.js';
import { maskKnown } from './secrets/values.js';
import validate from './seen.schema.json?validator';

export interface SeenEntry<Value = unknown> extends Entry<Value> {
  /** The ids of the sources that held it. The last one's value counted. */
  from: string[];
}

export function readSeen(store: string, profile: Profile): SeenEntry[] {
  const mend = 'Delete it. The next sync then only adds, and takes each difference for a conflict.';
  return readOwnFile<{ entries: SeenEntry[] }>(seenFile(store, profile), validate, mend, Infinity)?.entries ?? [];
}

/** The entry with a digest for each secret in it. Sealing it again changes nothing. */
export function sealed<One extends Entry>(entry: One): One {
  const secrets =
    entry.kind === 'file'
      ? []
      : KINDS[entry.kind].secrets!(entry).filter((secret) => secret && !secret.includes('SEALED_'));
  const seal = (secret: string): string => `\${SEALED_${hash('sha256', secret)}}`;
  return secrets.length > 0 ? { ...entry, value: maskKnown(entry.value, secrets, seal) } : entry;
}

/** A file as it is remembered. Only the instructions keep their text, so that they can be merged by lines. */
export function seenValue(name: string, value: FileValue): FileValue {
  const bytes = name === INSTRUCTIONS ? value.bytes!() : undefined;
  const isKept = bytes && bytes.length < MIB && secretsInFile(name, bytes).length === 0;
  return { mode: value.mode, digest: digestOf(value), stamp: value.stamp, text: isKept ? decode(bytes) : undefined };
}

/** An install without what only its own directory knows. */
export function asChosen(entry: Entry): Entry {
  const { version, enabled, options, source, sparsePaths, autoUpdate } = entry.value as PluginState & MarketplaceState;
  if (!isInstall(entry)) return entry;
  return {
    ...entry,
    value:
      entry.kind === 'plugin'
        ? { version, enabled, options, expects: { commit: commitOf(entry.value as PluginState) } }
        : { source, sparsePaths, autoUpdate },
  };
}

export function formatSeen(entries: SeenEntry[]): string {
  const kept = entries.map((entry) => {
    if (entry.kind !== 'file') return sealed(entry);
    const { kind, name, value, from } = entry as SeenEntry<FileValue>;
    return value.bytes ? { kind, name, value: seenValue(name, value), from } : entry;
  });
  return `${JSON.stringify({ format: FORMAT, entries: kept })}\n`;
}
