// The steps that bring a profile's files and settings in line with a template.
import fs from 'node:fs';
import path from 'node:path';
import { AUTHORED, SETTINGS } from '../claude/layout.js';
import { PLUGIN_KEYS } from '../claude/plugins.js';
import { memorySetting, type Settings, settingsEnv, withEnv } from '../claude/settings.js';
import { editSettings, readSettings } from '../claude/settings-file.js';
import { besideSignIn, keeping, namesIn, signInOf, withStateEnv } from '../claude/sign-in.js';
import { readStateKeys } from '../claude/state.js';
import { walkConfiguration } from '../contents/configuration.js';
import { entryPrefixes, isThirdParty } from '../contents/tree.js';
import { withOwnSettings } from '../profile/own-settings.js';
import type { Profile } from '../profile/profile.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { borrowBytes, linkStat, stat } from '../system/files.js';
import { leaves, merge, pick, sameJson } from '../system/json.js';
import { isWithin, realPath } from '../system/paths.js';
import { isSecretFile } from '../system/secrets.js';
import { someOf } from '../system/text.js';
import { writeFile } from '../system/write.js';
import type { Step } from './change.js';
import type { Translator } from '../contents/translate.js';
import type { Template } from './template.js';

export interface Target {
  profile: Profile;
  context: Context;
  translate: Translator;
  prune: boolean;
}

function refuseLeaving({ dir, name, record }: Profile, entry: string): void {
  const leaves = (prefix: string): boolean => {
    const file = path.join(dir, prefix);
    return Boolean(linkStat(file)?.isSymbolicLink()) && (!stat(file) || !isWithin(realPath(dir), realPath(file)));
  };
  const link = entryPrefixes(entry).find(leaves);
  if (!link) return;
  const hint =
    link in (record?.shares ?? {})
      ? `First run: ccp unshare ${name} ${link}`
      : 'Replace the link with a copy, and try again.';
  throw failure(
    'leaves_profile',
    `The template would write through ${path.join(dir, link)}, a link that leaves the profile.`,
    hint,
  );
}

function pruneFiles({ files }: Template, { profile, context: { home } }: Target): Step[] {
  const wanted = new Set(files.map(({ entry }) => entry));
  const folders = new Set([...AUTHORED, ...files.map(({ entry }) => entryPrefixes(entry)[0]!)]);
  const root = realPath(profile.dir);
  // What an export leaves out is not expected in a template.
  const apart = (entry: string): boolean =>
    !folders.has(entry.split('/')[0]!) || isThirdParty(entry) || isSecretFile(path.basename(entry));
  return [...walkConfiguration(profile, { home, apart })]
    .filter((item) => item.type === 'file' && item.file === path.join(root, item.entry) && !wanted.has(item.entry))
    .map(({ entry }) => ({
      action: 'remove',
      kind: 'file',
      name: entry,
      run: (backup) => backup.setAside(profile.dir, entry),
    }));
}

export function planFiles(template: Template, target: Target): Step[] {
  const { profile, translate } = target;
  const writes = template.files.flatMap(({ entry, file, size, isExecutable }): Step[] => {
    const to = profile.dir + path.sep + entry;
    const contents = (): Buffer =>
      isThirdParty(entry) ? borrowBytes(file, size) : translate.file(entry, borrowBytes(file, size));
    const bytes = contents();
    const present = stat(to);
    const mayRun = !isExecutable || process.platform === 'win32' || ((present?.mode ?? 0) & 0o100) !== 0;
    if (present?.isFile() && present.size === bytes.length && mayRun && fs.readFileSync(to).equals(bytes)) return [];
    refuseLeaving(profile, entry);
    const run: Step['run'] = (backup) => {
      backup.setAside(profile.dir, entry);
      writeFile(to, contents(), isExecutable ? 0o755 : 0o644, { durable: false });
    };
    return [{ action: present ? 'replace' : 'add', kind: 'file', name: entry, run }];
  });
  return [...(target.prune ? pruneFiles(template, target) : []), ...writes];
}

export function settingsAfter(
  current: Settings,
  template: Template,
  { profile, context, translate, prune }: Target,
): Settings {
  // Pruning never signs a profile out or takes a variable that the template needs, and leaves plugins to Claude's commands.
  const needed = pick(settingsEnv(current), (name) => template.manifest.variables.includes(name));
  const signIn = signInOf(withStateEnv(current, readStateKeys(profile, ['env'])));
  const essential = merge(
    withEnv(
      pick(current, (key) => PLUGIN_KEYS.includes(key)),
      needed,
    ),
    merge(
      keeping(current, (name) => namesIn(signIn).includes(name)),
      memorySetting(current),
    ),
  );
  const base = prune ? withOwnSettings(context, profile, essential) : current;
  const after = merge(base, besideSignIn(translate.settings(template.settings), signIn));
  // The order of a list is no reason to rewrite the file.
  return sameJson(merge(after, current), after) && sameJson(merge(current, after), current) ? current : after;
}

export function planSettings(template: Template, target: Target): Step[] {
  const { dir } = target.profile;
  const current = readSettings(dir);
  const next = settingsAfter(current, template, target);
  if (sameJson(current, next)) return [];
  refuseLeaving(target.profile, SETTINGS);

  const [before, after] = [new Map(leaves(current)), new Map(leaves(next))];
  const changed = [...new Set([...after.keys(), ...before.keys()])].filter(
    (key) => !sameJson(before.get(key), after.get(key)),
  );
  const loses = !sameJson(merge(next, current), next);
  const run: Step['run'] = (backup) =>
    editSettings(
      dir,
      (now) => settingsAfter(now, template, target),
      () => loses && backup.copy(dir, SETTINGS),
    );
  return [{ action: loses ? 'replace' : 'add', kind: 'settings', name: someOf(changed, 12), run }];
}
