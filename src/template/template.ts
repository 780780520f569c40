// Reads a template, and refuses one that would reach outside itself or over Claude's own files.
import path from 'node:path';
import { classOfEntry, isPluginEntry } from '../claude/entries.js';
import { SETTINGS } from '../claude/layout.js';
import { readSettings } from '../claude/settings-file.js';
import { classOfKey } from '../claude/settings-keys.js';
import { canTravel, partsOf, variableAt } from '../claude/settings-parts.js';
import type { Settings } from '../claude/settings.js';
import type { Entry } from '../contents/entry.js';
import { RECORD_FILE } from '../contents/journal.js';
import { fileAt, fileValue, hasRunBit, type FileValue } from '../contents/kinds/file.js';
import { KEPT_STATE } from '../contents/kinds/sync.js';
import { walkTree } from '../contents/tree.js';
import { builtInTemplates } from '../profile/built-in-templates.js';
import { sourceName, type Source } from '../profile/following.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { MIB, readText, tooLarge } from '../system/files.js';
import { dotted, undotted } from '../system/json.js';
import { absolutePath, isWithin, packageFile, realPath } from '../system/paths.js';
import { didYouMean } from '../system/suggest.js';
import { shellWord, someOf } from '../system/text.js';
import { checkFit, LOCK, parseLock, type Lock } from './lock.js';
import { MANIFEST, parseManifest, SCHEMA, type Manifest } from './manifest.js';
import { fetchTemplate, isGitAddress } from './remote.js';

export const TEMPLATE_LIMIT = 512 * MIB;

export interface Template {
  source: Source;
  /** As messages call it. */
  name: string;
  dir: string;
  isBuiltIn: boolean;
  manifest: Manifest;
  lock?: Lock;
  settings: Settings;
  files: Entry<FileValue>[];
}

/** What belongs to the repository that a template lives in, and is neither applied nor exported. */
export function isRepositoryEntry(entry: string): boolean {
  return /^(\.git[^/]*|(README|LICEN[CS]E|CHANGELOG)(\.\w+)?|\.editorconfig|\.vscode)$|(^|\/)\.DS_Store$/i.test(entry);
}

function listFiles(dir: string): Template['files'] {
  const files: Template['files'] = [];
  let size = 0;
  for (const item of walkTree(dir, { leave: (entry) => (isRepositoryEntry(entry) ? 'repository' : undefined) })) {
    const refuse = (fault: string, hint?: string): Error =>
      failure('bad_template', `${path.join(dir, item.entry)} ${fault}.`, hint);
    if (item.type === 'odd') throw refuse(`is a ${item.why}`);
    if (item.type !== 'file' && item.type !== 'directory') continue;
    if (!item.file.startsWith(dir + path.sep))
      throw refuse('is a link that leaves the template', 'Put a copy there instead.');
    // Lower case, since the profile may be on a file system that takes `Plugins` for `plugins`.
    const folded = item.entry.toLowerCase();
    if (
      classOfEntry(folded) ||
      isPluginEntry(folded) ||
      [RECORD_FILE, KEPT_STATE].includes(folded) ||
      (folded === SETTINGS && item.entry !== SETTINGS)
    ) {
      throw refuse(
        "is one of Claude's own, and can't be in a template",
        `Plugins and servers go in ${MANIFEST}. Rename or delete it.`,
      );
    }
    if (item.type === 'directory' || [MANIFEST, LOCK, SCHEMA, SETTINGS].includes(item.entry)) continue;
    const value = fileAt(item.file);
    if (!value) continue;
    if ((size += value.size) > TEMPLATE_LIMIT) throw tooLarge(dir, TEMPLATE_LIMIT);
    const plain = Object.assign(fileValue(hasRunBit(value) ? 0o755 : 0o644, value.bytes!), { stamp: value.stamp });
    files.push({ kind: 'file', name: item.entry, value: plain });
  }
  return files.sort((a, b) => (a.name < b.name ? -1 : 1));
}

function refuseMisplaced(settings: Settings, file: string): void {
  const misplaced = partsOf(settings)
    .map(({ name }) => undotted(name))
    .filter((keys) => !canTravel(keys));
  const redirect = misplaced.map(variableAt).find(Boolean);
  if (redirect) throw failure('bad_template', `${file} sets ${redirect}, which would lead Claude out of the profile.`);
  const installs = misplaced.filter(([key]) => classOfKey(key!) !== 'storage').map(dotted);
  if (installs.length > 0)
    throw failure(
      'bad_template',
      `${file} has ${someOf(installs)}.`,
      `Move that to ${MANIFEST}, so that it is installed.`,
    );
}

export function folderSource(context: Context, typed: string): Source {
  const given = absolutePath(typed, context);
  return { type: 'template', id: realPath(path.basename(given) === MANIFEST ? path.dirname(given) : given) };
}

/** A built-in template's name, a git URL or a folder. */
function templateSource(context: Context, typed: string): Source {
  if (isGitAddress(typed)) return { type: 'git', id: typed };
  return builtInTemplates().includes(typed) ? { type: 'template', id: typed } : folderSource(context, typed);
}

export function relockHint({ source, dir }: Pick<Template, 'source' | 'dir'>): string {
  return source.type === 'git'
    ? 'In a clone of that repository, run ccp lock, and push the result.'
    : `Run: ccp lock ${shellWord(dir)}`;
}

/** For one from git, `dir` is where it has been fetched to. */
export function readTemplate(
  context: Context,
  source: Source,
  options: { dir?: string; withoutLock?: boolean } = {},
): Template {
  const isBuiltIn = source.type === 'template' && !path.isAbsolute(source.id);
  const dir = realPath(options.dir ?? (isBuiltIn ? packageFile('templates', source.id) : source.id));
  const name = sourceName(context, source);
  const shown = (file: string): string => (source.type === 'git' ? `${file} in ${name}` : path.join(dir, file));
  const readManifest = (): string => {
    const text = readText(path.join(dir, MANIFEST));
    if (text !== undefined) return text;
    const hint = `A template is a folder with a ${MANIFEST}, a git URL, or one of: ${builtInTemplates().join(', ')}`;
    throw failure(
      'unknown_template',
      `There is no template at ${dir}.${didYouMean(path.basename(dir), builtInTemplates())}`,
      hint,
    );
  };
  const manifest = parseManifest(readManifest(), shown(MANIFEST));
  if (isWithin(dir, context.store)) throw failure('bad_template', `${dir} holds ccp's store, and can't be a template.`);
  const files = listFiles(dir);
  const settings = readSettings(dir);
  refuseMisplaced(settings, shown(SETTINGS));

  const [locked, mend] = [
    options.withoutLock ? undefined : readText(path.join(dir, LOCK)),
    relockHint({ source, dir }),
  ];
  const lock = locked === undefined ? undefined : parseLock(locked, shown(LOCK), mend);
  if (lock) checkFit(manifest, lock, shown(LOCK), mend);
  // Had its folder been taken away meanwhile, it would seem to have dropped its files.
  readManifest();
  return { source, name, dir, isBuiltIn, manifest, lock, settings, files };
}

export async function openTemplate(context: Context, source: Source): Promise<Template> {
  return readTemplate(context, source, {
    dir: source.type === 'git' ? await fetchTemplate(context, source.id) : undefined,
  });
}

export function loadTemplate(context: Context, typed: string): Promise<Template> {
  return openTemplate(context, templateSource(context, typed));
}
