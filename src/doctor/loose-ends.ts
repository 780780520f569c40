// What works in `default`, and quietly does something else or nothing in another profile.
import fs from 'node:fs';
import path from 'node:path';
import { AUTHORED, homeConfigDir, settingsFile, stateFile } from '../claude/layout.js';
import { availablePlugins, isEnabled } from '../claude/plugin-contents.js';
import { userServers, variablesIn } from '../claude/servers.js';
import { settingsEnv } from '../claude/settings.js';
import { commandsIn } from '../claude/texts.js';
import { CONFIG_DIR, isSetForServers, PLUGIN_ROOT } from '../claude/variables.js';
import type { Plan } from '../contents/change.js';
import { rewriteBytes } from '../contents/copy.js';
import { fileAt, fileValue } from '../contents/kinds/file.js';
import { mentionFinder } from '../contents/references.js';
import type { Profile } from '../profile/profile.js';
import { decode, linkStat, listNames, MIB, peekJson, readText, stat } from '../system/files.js';
import { isWithin, samePlace, withSlashes } from '../system/paths.js';
import { shellWord, unique } from '../system/text.js';
import { UNKNOWN, wordsOf } from './commands.js';
import { changing, type Check, type Finding, FIX, warning } from './finding.js';
import { towardsOwnFiles } from './independence.js';

/** Larger files are programs or data, rather than someone's script. */
const LARGEST_SCRIPT = MIB;

const USE_VARIABLE = `If it is meant for the profile's own, have it use $${CONFIG_DIR}.`;

/** The scripts below `root` that a command names. */
function scriptsOf(command: string, root: string, variables: Record<string, string>): string[] {
  return wordsOf(command, variables).filter((word) => {
    const stats = path.isAbsolute(word) && isWithin(root, word) && !word.includes(UNKNOWN) ? stat(word) : undefined;
    return stats?.isFile() && stats.size <= LARGEST_SCRIPT;
  });
}

const readsDefault = (what: string, fix: string, mend?: Finding['mend']): Finding =>
  warning('reads_default', `${what} uses ~/.claude or ~/.claude.json, which are default's.`, fix, mend);

/** A script can be pointed at the profile's own files, where the profile has them. */
function scriptFinding(home: string, profile: Profile, file: string, reads: (text: string) => boolean): Finding {
  const name = withSlashes(path.relative(profile.dir, file));
  const rebase = towardsOwnFiles(home, homeConfigDir(home).dir, profile.dir);
  const rebased = (): Buffer => rewriteBytes(name, fs.readFileSync(file), rebase);
  if (reads(decode(rebased()))) return readsDefault(file, USE_VARIABLE);
  const plan: Plan = () => [
    { kind: 'file', name, before: fileAt(file), after: fileValue(fileAt(file)!.mode, rebased) },
  ];
  return readsDefault(file, FIX, changing(profile, plan));
}

export const checkReadsHome: Check = ({ home }, profile) => {
  const usual = homeConfigDir(home);
  if (samePlace(profile.dir, usual.dir)) return [];
  const [inDir, inState] = [mentionFinder(home, usual.dir), mentionFinder(home, stateFile(usual))];
  const reads = (text: string): boolean => inDir(text) || inState(text);
  const settings = peekJson(settingsFile(profile.dir));
  const variables = { HOME: home, [CONFIG_DIR]: profile.dir };
  const readingScripts = (command: string, root: string): string[] =>
    scriptsOf(command, root, { ...variables, [PLUGIN_ROOT]: root }).filter((file) => reads(readText(file)!));

  const own = commandsIn(settings).flatMap(({ when, command }) => [
    // A path into ~/.claude in the settings themselves is another check's.
    ...(inState(command) ? [readsDefault(`The ${when} command`, USE_VARIABLE)] : []),
    ...readingScripts(command, profile.dir).map((file) => scriptFinding(home, profile, file, reads)),
  ]);
  const ofPlugins = availablePlugins(profile.dir)
    .filter((plugin) => isEnabled(plugin, settings))
    .filter(({ dir, hookCommands }) =>
      hookCommands.some((command) => reads(command) || readingScripts(command, dir).length > 0),
    )
    .map(({ id }) =>
      readsDefault(
        `A hook of the plugin ${id}`,
        `Ask its author to use ${CONFIG_DIR}, or: ccp uninstall-plugin ${profile.name} ${shellWord(id)}`,
      ),
    );
  return [...own, ...ofPlugins];
};

/** Installers link a skill by a path that is relative to `~/.claude`. */
export const checkDanglingLinks: Check = (_context, { dir, record }) =>
  AUTHORED.filter((part) => !Object.hasOwn(record?.shares ?? {}, part))
    .flatMap((part) => [
      path.join(dir, part),
      ...listNames(path.join(dir, part)).map((name) => path.join(dir, part, name)),
    ])
    .filter((file) => linkStat(file)?.isSymbolicLink() && !stat(file))
    .map((link) =>
      warning(
        'dangling_link',
        `${link} leads to ${fs.readlinkSync(link)}, which is not there.`,
        `Install it again, or: rm ${shellWord(link)}`,
      ),
    );

export const checkServerVariables: Check = ({ env }, profile) => {
  const given = { ...env, ...settingsEnv(peekJson(settingsFile(profile.dir))) };
  return Object.entries(userServers(profile)).flatMap(([name, server]) =>
    unique(variablesIn(server))
      .filter((variable) => given[variable] === undefined && !isSetForServers(variable))
      .map((variable) =>
        warning(
          'unset_variable',
          `The server ${name} needs ${variable}, which is not set here.`,
          `Export it, or: ccp config ${profile.name} env.${variable} VALUE`,
        ),
      ),
  );
};
