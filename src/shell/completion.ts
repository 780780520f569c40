// Completions for every shell, driven by oclif's manifest. No answer means that the shell offers files.
import { catalogue } from '../claude/plugin-contents.js';
import { readMarketplaces, userInstalls } from '../claude/plugins.js';
import { userServers } from '../claude/servers.js';
import { allKeys } from '../claude/settings-keys.js';
import { CONTENT_KINDS } from '../contents/entry.js';
import { builtInTemplates } from '../profile/built-in-templates.js';
import { conversationsOf } from '../profile/conversations.js';
import { sourceNames } from '../profile/following.js';
import { ALL, DEFAULT } from '../profile/name.js';
import { allProfiles, findProfile, type Profile } from '../profile/profile.js';
import { PARTS } from '../profile/record.js';
import { selectProfile } from '../profile/selection.js';
import { liveNames, removedRecords } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { readText } from '../system/files.js';
import { packageFile } from '../system/paths.js';
import { unique } from '../system/text.js';
import { SHELLS } from './shells.js';

interface CommandManifest {
  hiddenAliases: string[];
  args: Record<string, { multiple?: boolean }>;
  flags: Record<string, { type: string }>;
}

type Values = (context: Context, profile: () => Profile) => string[];

const profiles: Values = ({ store }) => [...liveNames(store), DEFAULT];
const installed: Values = (_context, profile) => userInstalls(profile().dir).map(({ id }) => id);
const servers: Values = (_context, profile) => Object.keys(userServers(profile()));
const parts: Values = () => [...PARTS];
const nothing: Values = () => [];

/** By `command argument`, or else by the name of an argument or a flag. */
const VALUES: Record<string, Values> = {
  ...Object.fromEntries(['name', 'old', 'a', 'b', 'from', 'to'].map((name) => [name, profiles])),
  ...Object.fromEntries(['create name', 'adopt name'].map((name) => [name, nothing])),
  ...Object.fromEntries(['id', 'only-plugin', 'without-plugin'].map((name) => [name, installed])),
  ...Object.fromEntries(['remove-mcp name', 'only-mcp', 'without-mcp'].map((name) => [name, servers])),
  profiles: (context, profile) => [...profiles(context, profile), ALL],
  part: parts,
  key: () => allKeys(),
  share: parts,
  shell: () => Object.keys(SHELLS),
  template: builtInTemplates,
  only: () => CONTENT_KINDS.map((kind) => `${kind}s`),
  forget: (context, profile) => sourceNames(context, profile()),
  'apply source': (context, profile) => [...profiles(context, profile), ...builtInTemplates()],
  'resume id': (context) => conversationsOf(allProfiles(context).profiles).map(({ id }) => id),
  'restore name': ({ store }) => removedRecords(store).map(({ name }) => name),
  'remove-marketplace name': (_context, profile) => readMarketplaces(profile().dir).map(({ name }) => name),
  'install-plugin id': (_context, profile) =>
    readMarketplaces(profile().dir).flatMap((market) =>
      catalogue(market).map(({ name }) => `${String(name)}@${market.name}`),
    ),
};

function candidates(context: Context, [id, ...words]: string[], current: string): string[] {
  const { commands } = JSON.parse(readText(packageFile('.oclif.manifest.json'))!) as {
    commands: Record<string, CommandManifest>;
  };
  if (id === undefined || id === 'help') return Object.keys(commands);
  const command = commands[id] ?? Object.values(commands).find(({ hiddenAliases }) => hiddenAliases.includes(id));
  if (!command || words.includes('--')) return [];
  if (current.startsWith('-')) return [...Object.keys(command.flags), 'help'].map((flag) => `--${flag}`);

  const flagOf = (word = ''): string | undefined =>
    command.flags[word.replace(/^--/, '')]?.type === 'option' && word.startsWith('--') ? word.slice(2) : undefined;
  const positionals = words.filter((word, at) => !word.startsWith('-') && !flagOf(words[at - 1]));
  const args = Object.entries(command.args);
  const wanted =
    flagOf(words.at(-1)) ?? (args[positionals.length] ?? args.findLast(([, { multiple }]) => multiple))?.[0] ?? '';

  const [first = ''] = positionals[0]?.split(',') ?? [];
  const profile = (): Profile =>
    findProfile(context, first === ALL ? (liveNames(context.store)[0] ?? DEFAULT) : first) ??
    selectProfile(context).profile;
  const earlier = current.slice(0, current.lastIndexOf(',') + 1);
  return (VALUES[`${id} ${wanted}`] ?? VALUES[wanted] ?? nothing)(context, profile).map((value) => earlier + value);
}

/** `line` is the command line up to the cursor. */
export function complete(context: Context, line: string): string[] {
  const [, ...words] = line.trimStart().split(/\s+/);
  const current = words.pop() ?? '';
  // A marketplace names its own plugins, and the shell puts the answer on the command line.
  const isInert = (word: string): boolean => /^[\w@.,:\u00c0-\u1fff\u3040-\ud7ff-]+$/.test(word);
  return unique(candidates(context, words, current)).filter(
    (word) => word.toLowerCase().startsWith(current.toLowerCase()) && isInert(word),
  );
}
