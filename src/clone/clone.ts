// Fills a new directory so that it behaves like its source, offline and after the source is gone. The source is only read.
import path from 'node:path';
import { isHistory, isMemory, isPluginEntry, isSpareSettings } from '../claude/entries.js';
import { type ConfigDir, SETTINGS, settingsFile, STATE, stateFile } from '../claude/layout.js';
import { secretHolders } from '../claude/login.js';
import { availablePlugins } from '../claude/plugin-contents.js';
import { mapRegistryPaths, readRegistry, REGISTRIES, userInstalls } from '../claude/plugins.js';
import { serversOf } from '../claude/servers.js';
import { memoryEntry, memorySetting, type Settings } from '../claude/settings.js';
import { readSettings } from '../claude/settings-file.js';
import { namesIn, type SignIn, signInOf, withStateEnv } from '../claude/sign-in.js';
import { readState } from '../claude/state.js';
import { copyState } from '../claude/state-copy.js';
import { isRestriction, rewriteSettings } from '../claude/texts.js';
import { carrier } from '../contents/between-profiles.js';
import { TAKEN_APART, walkConfiguration } from '../contents/configuration.js';
import { copyItems } from '../contents/copy.js';
import { settingEntries, settingKind } from '../contents/kinds/setting.js';
import { mentionFinder } from '../contents/references.js';
import { isSecretFile, isStoredSession, secretsInFile } from '../contents/secrets/files.js';
import { type ServerSecret, withoutServerSecrets } from '../contents/secrets/servers.js';
import { secretsInValue } from '../contents/secrets/values.js';
import { isThirdParty, type Item, type Oddity } from '../contents/tree.js';
import { decode, KIB } from '../system/files.js';
import { isEmpty, isObject, type JsonObject, leaves, merge, tryParse } from '../system/json.js';
import { unique } from '../system/text.js';
import { writeJson } from '../system/write.js';
import type { Recorder } from './recorder.js';

export interface CloneOptions {
  home: string;
  history?: boolean;
  /** Adds what ccp itself keeps in the new profile's settings. */
  finishSettings: (settings: Settings) => Settings;
  /** Keep the settings that sign in. `identity` also keeps a Console key and trust, for throwaway clones. */
  signIn?: 'settings' | 'identity';
  /** Entries that will be links instead. */
  without?: readonly string[];
  /** The source is a template's build. */
  isBuild?: boolean;
  /** For a clone that is to follow its source. */
  recorder?: Recorder;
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

/** A clone does not wait for the disk, but for its settings: Claude would take empty ones without a word. */
const AS_A_COPY = { durable: false };

class Clone {
  private readonly carry;
  private readonly mentionsSource;
  private readonly secrets: string[] = [];
  private readonly bytesJudged = new Map<string, number>();
  private readonly pointAtSource: string[] = [];

  constructor(
    private readonly source: ConfigDir,
    private readonly dir: string,
    private readonly options: CloneOptions,
  ) {
    this.carry = carrier(options.home, source, dir, options.isBuild);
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
    writeJson(settingsFile(dir), options.finishSettings(this.copySettings(original, signIn)));

    const apart = (entry: string): boolean => REGISTRIES.includes(entry) || Boolean(options.without?.includes(entry));
    const items = walkConfiguration(source, {
      home: options.home,
      history: options.history,
      apart,
      keepLinks: true,
      destination: dir,
    });
    const keepsTime = options.history ? isHistory : undefined;
    const { files, links, omitted } = await copyItems(items, dir, {
      editorFor: (entry, file) => this.editorFor(entry, file),
      keepsTime,
      onFile: options.recorder?.add,
      signal: options.signal,
    });
    this.writeRegistries();
    options.recorder?.finish(links);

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

  private noteSettings(entry: string, settings: Settings): void {
    if (this.options.signIn === 'identity') return;
    for (const setting of settingEntries(settings))
      if (settingKind.secrets!(setting).length > 0) this.secrets.push(`${entry}: ${setting.name}`);
    for (const [key, value] of leaves(settings)) {
      // Rules that deny go on naming the source by design.
      if (!isRestriction(key)) this.noteMentions(`${entry}: ${key}`, JSON.stringify(value).replaceAll('\\"', '"'));
    }
  }

  private copySettings(original: Settings, signIn: SignIn): Settings {
    const { home, history, isBuild } = this.options;
    const hasOwnMemory = history && memoryEntry(original, this.source.dir, home);
    const memory = rewriteSettings(hasOwnMemory ? memorySetting(original) : {}, this.carry.rebase);
    const settings = { ...this.carry.settings(original, signIn), ...memory };
    this.noteSettings(SETTINGS, settings);
    // A shared sign-in stays the source's, key helper and all.
    return merge(settings, this.options.signIn && !isBuild ? signIn : {});
  }

  /** Returns the number of user-scope servers. */
  private writeState(original: JsonObject): number {
    const secrets: ServerSecret[] = [];
    const state = copyState(original, {
      projects: Boolean(this.options.history) || this.options.signIn === 'identity',
      identity: this.options.signIn === 'identity',
      mapServer: (server, name) => {
        const rebased = this.carry.server(server);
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
    if (!isEmpty(state)) writeJson(path.join(this.dir, STATE), state, AS_A_COPY);
    return Object.keys(serversOf(state)).length;
  }

  private writeRegistries(): void {
    const from = this.source.dir;
    const move = (file: string): string => {
      const moved = this.carry.registered(file);
      if (moved === file && path.isAbsolute(file) && /[/\\]plugins[/\\]cache[/\\]/.test(file))
        this.pointAtSource.push(file);
      return moved;
    };
    for (const name of REGISTRIES) {
      const registry = readRegistry(from, name);
      if (registry) writeJson(path.join(this.dir, name), mapRegistryPaths(registry, move), AS_A_COPY);
    }
  }

  private editorFor(entry: string, file: string): ((bytes: Buffer) => Buffer) | undefined {
    if (isPluginEntry(entry) || isThirdParty(entry) || (this.options.history && isHistory(entry) && !isMemory(entry)))
      return undefined;
    if (isSecretFile(entry)) this.secrets.push(entry);
    return (original) => {
      const bytes = this.carry.file(entry, file, original);
      const spare = isSpareSettings(entry) ? tryParse(decode(bytes)) : undefined;
      if (isObject(spare)) this.noteSettings(entry, spare);
      else this.noteSecrets(entry, bytes);
      if (!isObject(spare) && this.carry.mayMention(bytes)) this.noteMentions(entry, bytes.toString());
      return bytes;
    };
  }
}

function leftKinds(omitted: Item[]): string[] {
  return unique(omitted.flatMap((item) => (item.type === 'left' && item.why !== TAKEN_APART ? [item.why] : []))).sort();
}

export function cloneInto(source: ConfigDir, dir: string, options: CloneOptions): Promise<CloneReport> {
  return new Clone(source, dir, options).run();
}
