// Fills a new directory so that it behaves like its source, offline and after the source is gone. The source is only read.
import path from 'node:path';
import { isMadeAgain, isMemory, isPluginEntry, isSpareSettings, kindOf } from '../claude/entries.js';
import { type ConfigDir, SETTINGS, settingsFile, STATE, stateFile } from '../claude/layout.js';
import { secretHolders } from '../claude/login.js';
import { availablePlugins } from '../claude/plugin-contents.js';
import { mapRegistryPaths, ownEntry, readRegistry, REGISTRIES, userInstalls } from '../claude/plugins.js';
import { serversOf } from '../claude/servers.js';
import { memoryEntry, memorySetting, type Settings, withoutHomeExcludes, withoutStorage } from '../claude/settings.js';
import { readSettings } from '../claude/settings-file.js';
import { namesIn, signInOf, withoutSignIn, withStateEnv } from '../claude/sign-in.js';
import { readState } from '../claude/state.js';
import { copyState } from '../claude/state-copy.js';
import { isRestriction, rewriteServer, rewriteSettings } from '../claude/texts.js';
import { isDeadVersion, TAKEN_APART, walkConfiguration } from '../contents/configuration.js';
import { copyItems, rewriteBytes } from '../contents/copy.js';
import { pinImports } from '../contents/imports.js';
import { settingEntries, settingKind } from '../contents/kinds/setting.js';
import { cluesTo, mentionFinder, rebaser } from '../contents/references.js';
import { isSecretFile, isStoredSession, secretsInFile } from '../contents/secrets/files.js';
import { type ServerSecret, withoutServerSecrets } from '../contents/secrets/servers.js';
import { secretsInValue } from '../contents/secrets/values.js';
import { entryPrefixes, isThirdParty, type Item, type Oddity } from '../contents/tree.js';
import { decode, KIB } from '../system/files.js';
import { formatJson, isEmpty, isObject, type JsonObject, leaves, merge, parseShallow } from '../system/json.js';
import { isWithin } from '../system/paths.js';
import { unique } from '../system/text.js';
import { writeJson } from '../system/write.js';

export interface CloneOptions {
  home: string;
  history?: boolean;
  /** Adds what ccp itself keeps in the new profile's settings. */
  finishSettings: (settings: Settings) => Settings;
  /** Keep the settings that sign in. `identity` also keeps a Console key and trust, for throwaway clones. */
  signIn?: 'settings' | 'identity';
  /** Entries that will be links instead. */
  without?: readonly string[];
  signal?: AbortSignal;
}

export interface CloneReport {
  files: number;
  plugins: number;
  servers: number;
  /** The kinds of thing that were left behind, and the sign-in settings by name. */
  left: string[];
  skipped: { entry: string; why: Oddity }[];
  /** By name only. */
  secrets: string[];
  /** Plugins and servers whose secrets are in the source's secret store. */
  needSignIn: string[];
  pointAtSource: string[];
}

/** Judging text takes ten times as long as copying it, so only this much of each folder is read for secrets. */
const MOST_JUDGED = 512 * KIB;

class Clone {
  private readonly rebase;
  private readonly rebaseAll;
  private readonly clues;
  private readonly mentionsSource;
  private readonly secrets: string[] = [];
  private readonly bytesJudged = new Map<string, number>();
  private readonly pointAtSource: string[] = [];

  constructor(
    private readonly source: ConfigDir,
    private readonly dir: string,
    private readonly options: CloneOptions,
  ) {
    const move = { home: options.home, from: source.dir, to: dir };
    const isDead = isDeadVersion(source.dir);
    const isGone = (entry: string): boolean => !isMadeAgain(entry) || (isDead(entry) && !/[*$]/.test(entry));
    this.rebase = rebaser({ ...move, stays: (entry) => !entry || entryPrefixes(entry).some(isGone) });
    this.rebaseAll = rebaser(move);
    this.clues = cluesTo(source.dir);
    const finders = [source.dir, stateFile(source)].map((place) => mentionFinder(options.home, place));
    this.mentionsSource = (text: string): boolean => finders.some((mentions) => mentions(text));
  }

  async run(): Promise<CloneReport> {
    const { source, dir, options } = this;
    // Whatever is damaged is found before the long part.
    const original = readSettings(source.dir);
    const state = readState(source);
    const signIn = signInOf(withStateEnv(original, state));
    const servers = this.writeState(state);
    writeJson(settingsFile(dir), options.finishSettings(this.copySettings(SETTINGS, original, signIn)));

    const apart = (entry: string): boolean => REGISTRIES.includes(entry) || Boolean(options.without?.includes(entry));
    const items = walkConfiguration(source, {
      home: options.home,
      history: options.history,
      apart,
      keepLinks: true,
      destination: dir,
    });
    const keepsTime = options.history ? isHistory : undefined;
    const { files, omitted } = await copyItems(items, dir, {
      editorFor: (entry, file) => this.editorFor(entry, file),
      keepsTime,
      signal: options.signal,
    });
    this.writeRegistries();

    const withSecretOptions = availablePlugins(dir).flatMap((plugin) => (plugin.hasSecretOptions ? [plugin.id] : []));
    return {
      files,
      plugins: userInstalls(dir).length,
      servers,
      left: [...leftKinds(omitted), ...(options.signIn ? [] : namesIn(signIn))],
      skipped: omitted.flatMap((item) => (item.type === 'odd' ? [{ entry: item.entry, why: item.why }] : [])),
      secrets: unique(this.secrets),
      needSignIn: options.signIn ? [] : unique([...secretHolders(source.dir), ...withSecretOptions]),
      pointAtSource: unique(this.pointAtSource),
    };
  }

  private noteMentions(place: string, value: unknown): void {
    if (this.mentionsSource([value].flat().join('\n'))) this.pointAtSource.push(place);
  }

  private noteSecrets(entry: string, bytes: Buffer): void {
    const folder = entry.split('/', 1)[0]!;
    const read = (this.bytesJudged.get(folder) ?? 0) + bytes.length;
    if (this.options.signIn === 'identity' || (read > MOST_JUDGED && !/\.json/.test(entry))) return;
    this.bytesJudged.set(folder, read);
    if (isStoredSession(decode(bytes)) || (read <= MOST_JUDGED && secretsInFile(entry, bytes).length > 0))
      this.secrets.push(entry);
  }

  private copySettings(entry: string, original: Settings, signIn = signInOf(original)): Settings {
    const { home, history } = this.options;
    const hasOwnMemory = history && memoryEntry(original, this.source.dir, home);
    const kept = {
      ...withoutStorage(withoutSignIn(withoutHomeExcludes(original, home), signIn)),
      ...(hasOwnMemory && memorySetting(original)),
    };
    for (const setting of settingEntries(kept))
      if (settingKind.secrets!(setting).length > 0) this.secrets.push(`${entry}: ${setting.name}`);
    for (const [key, value] of leaves(rewriteSettings(kept, this.rebase))) {
      // Rules that deny go on naming the source by design.
      if (!isRestriction(key)) this.noteMentions(`${entry}: ${key}`, JSON.stringify(value).replaceAll('\\"', '"'));
    }
    // A shared sign-in stays the source's, key helper and all.
    return merge(rewriteSettings(kept, this.rebase, this.rebaseAll), this.options.signIn ? signIn : {});
  }

  /** Returns the number of user-scope servers. */
  private writeState(original: JsonObject): number {
    const secrets: ServerSecret[] = [];
    const state = copyState(original, {
      projects: Boolean(this.options.history) || this.options.signIn === 'identity',
      identity: this.options.signIn === 'identity',
      mapServer: (server, name) => {
        const rebased = rewriteServer(server, this.rebase);
        if (secretsInValue(withoutServerSecrets(name, server, secrets), []).length > 0)
          this.secrets.push(`server ${name}`);
        this.noteMentions(
          `server ${name}`,
          leaves(rebased).flatMap(([, value]) => value),
        );
        return rebased;
      },
    });
    this.secrets.push(...secrets.map(({ where }) => where));
    if (!isEmpty(state)) writeJson(path.join(this.dir, STATE), state);
    return Object.keys(serversOf(state)).length;
  }

  private writeRegistries(): void {
    const from = this.source.dir;
    const move = (file: string): string => {
      if (!path.isAbsolute(file)) return file;
      // A source that was made with `cp -r` still names the directory that it was copied from.
      const entry = isWithin(from, file) ? path.relative(from, file) : ownEntry(from, file);
      if (entry === undefined && /[/\\]plugins[/\\]cache[/\\]/.test(file)) this.pointAtSource.push(file);
      return entry === undefined ? this.rebaseAll(file, 'plain') : path.join(this.dir, entry);
    };
    for (const name of REGISTRIES) {
      const registry = readRegistry(from, name);
      if (registry) writeJson(path.join(this.dir, name), mapRegistryPaths(registry, move));
    }
  }

  private editorFor(entry: string, file: string): ((bytes: Buffer) => Buffer) | undefined {
    if (isPluginEntry(entry) || isThirdParty(entry) || (this.options.history && isHistory(entry) && !isMemory(entry)))
      return undefined;
    if (isSecretFile(entry)) this.secrets.push(entry);
    return (original) => {
      const bytes = pinImports(this.source.dir, { entry, file }, original);
      const spare = isSpareSettings(entry) ? parseShallow(decode(bytes), path.join(this.source.dir, entry)) : undefined;
      if (isObject(spare)) return Buffer.from(formatJson(this.copySettings(entry, spare)));
      this.noteSecrets(entry, bytes);
      if (!this.clues.some((clue) => bytes.includes(clue))) return bytes;
      const rebased = rewriteBytes(entry, bytes, this.rebase);
      this.noteMentions(entry, rebased.toString());
      return rebased;
    };
  }
}

function isHistory(entry: string): boolean {
  return entryPrefixes(entry)
    .slice(0, 2)
    .some((prefix) => kindOf(prefix) === 'history');
}

function leftKinds(omitted: Item[]): string[] {
  return unique(omitted.flatMap((item) => (item.type === 'left' && item.why !== TAKEN_APART ? [item.why] : []))).sort();
}

export function cloneInto(source: ConfigDir, dir: string, options: CloneOptions): Promise<CloneReport> {
  return new Clone(source, dir, options).run();
}
