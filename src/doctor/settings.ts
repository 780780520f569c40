import path from 'node:path';
import { findClaude } from '../claude/binary.js';
import { homeConfigDir, SETTINGS, settingsFile } from '../claude/layout.js';
import { IGNORED_SERVER_FILES } from '../claude/policy.js';
import { serversInFile, userServers } from '../claude/servers.js';
import { readSettings } from '../claude/settings-file.js';
import { partsOf } from '../claude/settings-parts.js';
import { withHomeExcludes, withHomeGuard, withoutHomeExcludes, type Settings } from '../claude/settings.js';
import { flawedPlaces } from '../claude/verdict.js';
import { needsNoVerdict, settingsFaults } from '../launch/accepted-settings.js';
import { projectOverrides } from '../launch/checks.js';
import { claudeInScratch } from '../launch/claude-in.js';
import { settingSources } from '../launch/invocation.js';
import type { Profile } from '../profile/profile.js';
import { withScratch } from '../profile/scratch.js';
import { readSignIn } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';
import { linkStat, readBytes } from '../system/files.js';
import { merge, sameJson } from '../system/json.js';
import { samePlace } from '../system/paths.js';
import { shellWord, unique } from '../system/text.js';
import { changingSettings, fault, FIX, warning, type Check, type Finding } from './finding.js';
import { unlessKnownSound } from './remembered.js';

export const checkAccepted: Check = (context, profile) => {
  const bytes = readBytes(settingsFile(profile.dir));
  return bytes ? unlessKnownSound(context, [bytes.toString('latin1')], () => askAbout(context, profile, bytes)) : [];
};

async function askAbout(context: Context, { dir, name }: Profile, bytes: Buffer): Promise<Finding[]> {
  const file = settingsFile(dir);
  const edit = `Edit ${file}`;
  const flaws =
    findClaude(context) && !needsNoVerdict(bytes)
      ? await withScratch(context.store, (scratch) => flawedPlaces(claudeInScratch(context, scratch), bytes))
      : undefined;
  const faults = flaws?.length === 0 ? [] : await settingsFaults(context, bytes, file);
  if (faults.length > 0)
    return faults.map((cause) => fault('bad_settings', `Claude ignores the whole of ${cause}`, edit));

  const why = `${edit}. For Claude's reason: ccp exec ${name} -- claude doctor`;
  return unique(flaws ?? []).map((place) =>
    fault('skipped_setting', `Claude skips an invalid entry at ${place} in ${file}.`, why),
  );
}

export const checkHomeExcludes: Check = ({ home }, profile) => {
  const { dir, record } = profile;
  const isHomes = samePlace(dir, homeConfigDir(home).dir);
  const fit = (now: Settings): Settings =>
    isHomes ? withoutHomeExcludes(now, home) : withHomeExcludes(now, home, dir);
  const settings = readSettings(dir);
  if ((!record && !isHomes) || sameJson(partsOf(settings), partsOf(fit(settings)))) return [];
  const mend = changingSettings(profile, fit);
  if (isHomes) return [fault('hidden_memory', 'claudeMdExcludes hides its own CLAUDE.md and rules.', FIX, mend)];
  const message = sameJson(merge(fit(settings), settings), fit(settings))
    ? "~/.claude's CLAUDE.md and rules can load as a project's, since claudeMdExcludes does not name them."
    : 'claudeMdExcludes hides the rules that it shares from ~/.claude.';
  return [warning('home_excludes', message, FIX, mend)];
};

export const checkHomeGuard: Check = ({ home }, profile) => {
  const fit = (now: Settings): Settings => withHomeGuard(now, home, profile.dir);
  const settings = readSettings(profile.dir);
  // Linked settings may be another profile's too.
  const isOwn = profile.record && !linkStat(settingsFile(profile.dir))?.isSymbolicLink();
  if (!isOwn || sameJson(settings, fit(settings))) return [];
  const message = "Claude's /update-config can change the settings of default from it, without asking.";
  return [warning('home_guard', message, FIX, changingSettings(profile, fit))];
};

export const checkIgnoredServers: Check = (_context, profile) =>
  [SETTINGS, ...IGNORED_SERVER_FILES].flatMap((name) => {
    const file = path.join(profile.dir, name);
    const ignored = Object.keys(serversInFile(file)).filter((server) => !Object.hasOwn(userServers(profile), server));
    if (ignored.length === 0) return [];
    return [
      fault(
        'ignored_servers',
        `Claude does not read servers from ${file}, so it lacks ${ignored.join(', ')}.`,
        `ccp add-mcp ${profile.name} ${shellWord(file)}`,
      ),
    ];
  });

export const checkProjectSettings: Check = (context, profile) =>
  samePlace(context.cwd, context.home)
    ? []
    : projectOverrides(context, readSignIn(context, profile), settingSources(context, profile)).map(({ file, names }) =>
        warning(
          'project_sign_in',
          `${file} sets ${names.join(', ')}, which replaces the sign-in or endpoint here.`,
          `If that is not meant, edit ${file}`,
        ),
      );
