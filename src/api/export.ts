// Turns a profile into a template. Strict where a clone is generous, since the result goes into git.
import { SETTINGS } from '../claude/layout.js';
import { localServerNames, variablesIn } from '../claude/servers.js';
import { changeParts } from '../claude/settings-parts.js';
import { diff } from '../contents/diff.js';
import { ofKind, type Entry } from '../contents/entry.js';
import { settingEntries } from '../contents/kinds/setting.js';
import { knownSecrets, loginFile, readSetUp } from '../contents/read.js';
import { fromProfile } from '../contents/translate.js';
import { requireDirectory, requireProfile } from '../profile/profile.js';
import { signInAt } from '../profile/sign-in.js';
import type { Context } from '../system/context.js';
import { formatJson, isEmpty, mapValues } from '../system/json.js';
import { absolutePath } from '../system/paths.js';
import { unique } from '../system/text.js';
import { templateSetUp } from '../template/contents.js';
import { exportFiles, suspectsInFile } from '../template/export-files.js';
import { exportSetUp, fileOfKind, manifestParts, suspectsIn, type Omissions } from '../template/export-set-up.js';
import { checkDestination, writeTemplate } from '../template/export-write.js';
import { formatLock, LOCK, lockOf, unpinned } from '../template/lock.js';
import { formatManifest } from '../template/manifest.js';
import { settingPlace, Settled, type Found, type Settling } from '../template/suspects.js';
import { isPrivateName } from '../template/travel.js';

export interface ExportReport extends Omissions {
  dir: string;
  files: number;
  plugins: number;
  servers: number;
  /** Secrets in servers, and the variables that stand for them. */
  variables: { variable: string; where: string }[];
  /** What the lock has no commit for. */
  unpinned: string[];
  /** What the template had, and no longer has. */
  removed: string[];
  /** What the template has beside the export. It is applied too. */
  others: string[];
  backup?: string;
}

export async function exportProfile(
  context: Context,
  name: string,
  destination: string,
  settling: Settling = {},
): Promise<ExportReport> {
  const [profile, dir] = [requireDirectory(requireProfile(context, name)), absolutePath(destination, context)];
  const earlier = checkDestination(context, profile, dir);
  const settled = new Settled(context, profile, earlier.export, settling);
  const [present, signIn] = [readSetUp(context, profile), settingEntries(signInAt(profile))];
  const omissions: Omissions = {
    leftOut: signIn.map((setting) => settingPlace(setting.name)),
    cannotTravel: localServerNames(profile).map((server) => `the server ${server}, which belongs to one project`),
  };

  const { contents, serverSecrets, variables } = exportSetUp(profile, present, settled, omissions);
  const { files, secrets } = exportFiles(context, profile, settled, Buffer.from(JSON.stringify(contents)), omissions);
  const known = [...knownSecrets([...present, ...signIn, ...loginFile(profile)]), ...secrets];
  // A setting that was asked for by name is settled by that name.
  const placed = ({ kind, name }: Entry, found: Found): Found =>
    kind === 'setting' && settled.isAskedFor(settingPlace(name)) ? { ...found, path: settingPlace(name) } : found;
  const suspects = new Map(
    contents.map((entry) => [entry, suspectsIn(profile, entry, known).map((found) => placed(entry, found))]),
  );
  await settled.settle([...[...suspects.values()].flat(), ...files.flatMap((file) => suspectsInFile(file, known))]);

  // Of Claude's own files, only the entries that hold a suspect are excluded.
  const isExcluded = (entry: Entry): boolean =>
    suspects.get(entry)!.length > 0 && settled.verdictOn(fileOfKind(entry)) === 'exclude';
  const [going, staying] = [contents.filter((entry) => !isExcluded(entry)), contents.filter(isExcluded)];
  omissions.leftOut.push(...staying.map((entry) => `${fileOfKind(entry)}: ${entry.name}`));
  const outputs = files.filter(({ entry }) => settled.verdictOn(entry) !== 'exclude');
  omissions.leftOut.push(...files.map(({ entry }) => entry).filter((entry) => settled.verdictOn(entry) === 'exclude'));

  const translate = fromProfile(context.home, profile.dir);
  const { servers, ...installs } = manifestParts(going);
  const settings = translate.settings(changeParts({}, [], ofKind('setting', going)));
  const manifest = formatManifest({
    ...installs,
    description: earlier.description,
    servers: mapValues(servers, translate.server),
    variables: unique([...variablesIn(servers), ...variables]).filter((variable) => variable !== 'HOME'),
    export: settled.answers(outputs.flatMap(({ entry, held }) => (held ? [entry] : []))),
  });
  if (!isEmpty(settings)) outputs.unshift({ entry: SETTINGS, bytes: Buffer.from(formatJson(settings)) });
  const isBarred = (entry: string): boolean =>
    settled.verdictOn(entry) === 'exclude' || (isPrivateName(entry) && omissions.leftOut.includes(entry));
  const lock = lockOf(profile.dir, installs);
  const written = writeTemplate(
    context,
    dir,
    manifest,
    [{ entry: LOCK, bytes: Buffer.from(formatLock(lock)) }, ...outputs],
    isBarred,
  );
  const listedBefore = templateSetUp({ manifest: earlier }, {}, '.');
  return {
    dir,
    files: outputs.length,
    plugins: Object.keys(installs.plugins).length,
    servers: Object.keys(servers).length,
    variables: serverSecrets.map(({ variable, where }) => ({ variable, where })),
    leftOut: unique(omissions.leftOut),
    cannotTravel: unique(omissions.cannotTravel),
    unpinned: unpinned(profile.dir, lock),
    ...written,
    removed: [
      ...written.removed,
      ...diff(listedBefore, going).flatMap(({ kind, name, after }) =>
        after === undefined ? [`the ${kind} ${name}`] : [],
      ),
    ],
  };
}
