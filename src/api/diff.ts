// How two profiles or templates differ.
import path from 'node:path';
import { isSpareSettings } from '../claude/entries.js';
import { homeConfigDir } from '../claude/layout.js';
import { signInOf, withoutSignIn, type SignIn } from '../claude/sign-in.js';
import { changedLines, type ChangedLines } from '../contents/changed-lines.js';
import { diff, type View } from '../contents/diff.js';
import { entriesOf, sideOf, type Change, type Contents, type Entry, type KindName } from '../contents/entry.js';
import { fileValue, type FileValue } from '../contents/kinds/file.js';
import { settingEntries } from '../contents/kinds/setting.js';
import { portableView, readFiles, readSetUp, secretsOfProfile } from '../contents/read.js';
import { maskKnown } from '../contents/secrets/values.js';
import { showChange } from '../contents/shown.js';
import { accountSummary } from '../inspect/accounts.js';
import { builtInTemplates } from '../profile/built-in-templates.js';
import { isName } from '../profile/name.js';
import { withoutOwnSettings } from '../profile/own-settings.js';
import { findProfile, requireProfile, type Profile } from '../profile/profile.js';
import { accountOf, readSignIn, signInAt } from '../profile/sign-in.js';
import { splitPrefix } from '../sync/typed-source.js';
import type { Context } from '../system/context.js';
import { decode, isDirectory } from '../system/files.js';
import { canonical, isObject, merge, parseShallow } from '../system/json.js';
import { absolutePath } from '../system/paths.js';
import { unique } from '../system/text.js';
import { withoutUrlSecrets } from '../system/urls.js';
import { compareWithTemplate, templateFiles, templateSetUp } from '../template/contents.js';
import { loadTemplate, type Template } from '../template/template.js';
import { isLoose } from '../template/travel.js';

export interface Difference extends ChangedLines {
  kind: KindName;
  name: string;
  /** What each side has, with secrets masked, or null if it has none. */
  a: unknown;
  b: unknown;
}

type Side = Profile | Template;

/** Without a prefix, a name is a profile's before it is a template's. */
async function findSide(context: Context, typed: string): Promise<Side> {
  const [prefix, word] = splitPrefix(typed);
  if (prefix) return prefix === 'profile' ? requireProfile(context, word) : loadTemplate(context, word);
  const mayBeTemplate =
    builtInTemplates().includes(typed) || !isName(typed) || isDirectory(absolutePath(typed, context));
  return findProfile(context, typed) ?? (mayBeTemplate ? loadTemplate(context, typed) : requireProfile(context, typed));
}

const isTemplate = (side: Side): side is Template => 'manifest' in side;

function contentsOf(context: Context, side: Side): Contents {
  if (isTemplate(side)) return [...templateFiles(side), ...templateSetUp(side, withoutSignIn(side.settings), '.')];
  return [...readFiles(context, side), ...readSetUp(context, side)];
}

function accountEntries(context: Context, profile: Profile): Contents {
  const facts = readSignIn(context, profile);
  const { label = accountSummary(context, facts).account ?? 'signed out', identity = {} } = accountOf(facts) ?? {};
  const { organizationName: title, organizationUuid: id } = identity;
  const organization = title && id ? `${title} (${id})` : (title ?? id);
  return entriesOf('setting', Object.entries({ account: label, organization })).filter(({ value }) => value);
}

/** Any part of a sign-in could be a key, so its values are not shown. */
function signInDifferences(a: SignIn, b: SignIn, view: View): Difference[] {
  return diff(settingEntries(a), settingEntries(b), view).map(({ name, before, after }) => {
    const shown = before === undefined || after === undefined ? 'present' : 'differs';
    return { kind: 'sign-in', name, a: before === undefined ? null : shown, b: after === undefined ? null : shown };
  });
}

/** Settings that lie beside settings.json are copied as settings are, and so compared as such. */
function withSpareSettings(home: string, view: View): View {
  return (entry) => {
    const { mode, bytes } = entry.value as FileValue;
    const spare = entry.kind === 'file' && isSpareSettings(entry.name) && parseShallow(decode(bytes!()), entry.name);
    if (!isObject(spare)) return view(entry);
    const parts = settingEntries(withoutSignIn(withoutOwnSettings(spare, home))).map((part) => canonical(view(part)));
    return { ...entry, value: fileValue(mode, () => Buffer.from(unique(parts).sort().join())) };
  };
}

interface Compared {
  changes: Change[];
  signIn: Difference[];
}

function compareAlike(context: Context, a: Side, b: Side, view: View): Compared {
  const account = (side: Side): Contents => (isTemplate(side) ? [] : accountEntries(context, side));
  const signIn = (side: Side): SignIn => (isTemplate(side) ? signInOf(side.settings) : signInAt(side));
  const accounts = diff(account(a), account(b)).map(({ name, before = null, after = null }): Difference => ({
    kind: 'sign-in',
    name,
    a: before,
    b: after,
  }));
  return {
    changes: diff(contentsOf(context, a), contentsOf(context, b), withSpareSettings(context.home, view)),
    signIn: [...accounts, ...signInDifferences(signIn(a), signIn(b), view)],
  };
}

function compare(context: Context, a: Side, b: Side, view: View): Compared {
  if (isTemplate(a) === isTemplate(b)) return compareAlike(context, a, b, view);
  const [profile, template] = (isTemplate(a) ? [b, a] : [a, b]) as [Profile, Template];
  const counts = (entry: string): boolean => !isLoose(entry) || isDirectory(path.join(profile.dir, entry));
  const { changes, signIn } = compareWithTemplate(context, profile, template, counts);
  const [own, applied] = [signInAt(profile), merge(signInAt(profile), signIn)];
  if (a === profile) return { changes, signIn: signInDifferences(own, applied, view) };
  const reversed = changes.map((change) => ({ ...change, before: change.after, after: change.before }));
  return { changes: reversed, signIn: signInDifferences(applied, own, view) };
}

const ORDER: KindName[] = ['setting', 'marketplace', 'plugin', 'server', 'file'];

export async function diffProfiles(
  context: Context,
  first: string,
  second: string,
): Promise<{ a: string; b: string; differences: Difference[] }> {
  const [a, b] = [await findSide(context, first), await findSide(context, second)];
  const profiles = [a, b].filter((side) => !isTemplate(side)) as Profile[];
  const dirs = profiles.map(({ dir }) => dir);
  const view = portableView(context.home, dirs.length > 0 ? dirs : [homeConfigDir(context.home).dir]);
  const { changes, signIn } = compare(context, a, b, view);
  const known = changes.length > 0 ? profiles.flatMap((profile) => secretsOfProfile(context, profile)) : [];

  changes.sort(
    (x, y) => ORDER.indexOf(x.kind) - ORDER.indexOf(y.kind) || Number(x.name > y.name) - Number(x.name < y.name),
  );
  const differences = changes.map((change): Difference => {
    const { kind, name, before = null, after = null } = showChange(change);
    const sides = [...sideOf([change], 'before'), ...sideOf([change], 'after')] as Entry<FileValue>[];
    return {
      kind,
      name,
      a: maskKnown(before, known),
      b: maskKnown(after, known),
      ...(kind === 'file' && sides.length === 2 && changedLines(sides, view, known)),
    };
  });
  return {
    a: isTemplate(a) ? withoutUrlSecrets(first) : a.name,
    b: isTemplate(b) ? withoutUrlSecrets(second) : b.name,
    differences: [...signIn, ...differences],
  };
}
