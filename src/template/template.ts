// Reads a template, and refuses one that would reach outside itself or over Claude's own files.
import path from 'node:path';
import { isPluginEntry, kindOf } from '../claude/entries.js';
import { SETTINGS } from '../claude/layout.js';
import type { Settings } from '../claude/settings.js';
import { readSettings } from '../claude/settings-file.js';
import { classOfKey } from '../claude/settings-keys.js';
import { canTravel, partsOf, variableAt } from '../claude/settings-parts.js';
import type { Entry } from '../contents/entry.js';
import { RECORD_FILE } from '../contents/journal.js';
import { fileAt, type FileValue, fileValue, hasRunBit } from '../contents/kinds/file.js';
import { walkTree } from '../contents/tree.js';
import { builtInTemplates } from '../profile/built-in-templates.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { MIB, readText, stat, tooLarge } from '../system/files.js';
import { dotted, undotted } from '../system/json.js';
import { absolutePath, isWithin, packageFile, realPath } from '../system/paths.js';
import { didYouMean } from '../system/suggest.js';
import { someOf } from '../system/text.js';
import { MANIFEST, type Manifest, parseManifest, SCHEMA } from './manifest.js';

export const TEMPLATE_LIMIT = 512 * MIB;

export interface Template {
  dir: string;
  isBuiltIn: boolean;
  manifest: Manifest;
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
      kindOf(folded) ||
      isPluginEntry(folded) ||
      folded === RECORD_FILE ||
      (folded === SETTINGS && item.entry !== SETTINGS)
    ) {
      throw refuse(
        "is one of Claude's own, and can't be in a template",
        `Plugins and servers go in ${MANIFEST}. Rename or delete it.`,
      );
    }
    if (item.type === 'directory' || [MANIFEST, SCHEMA, SETTINGS].includes(item.entry)) continue;
    const value = fileAt(item.file);
    if (!value) continue;
    if ((size += value.size) > TEMPLATE_LIMIT) throw tooLarge(dir, TEMPLATE_LIMIT);
    files.push({ kind: 'file', name: item.entry, value: fileValue(hasRunBit(value) ? 0o755 : 0o644, value.bytes!) });
  }
  return files.sort((a, b) => (a.name < b.name ? -1 : 1));
}

function checkSettings(settings: Settings, file: string): void {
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

/** A built-in template's name, or a folder. */
export function loadTemplate(context: Context, typed: string): Template {
  const builtIn = builtInTemplates();
  const isBuiltIn = builtIn.includes(typed);
  const given = isBuiltIn ? packageFile('templates', typed) : absolutePath(typed, context);
  const dir = realPath(path.basename(given) === MANIFEST ? path.dirname(given) : given);
  const file = path.join(dir, MANIFEST);
  if (!stat(file)) {
    const hint = `A template is a folder with a ${MANIFEST}, or one of: ${builtIn.join(', ')}`;
    throw failure('unknown_template', `There is no template at ${dir}.${didYouMean(typed, builtIn)}`, hint);
  }
  if (isWithin(dir, context.store)) throw failure('bad_template', `${dir} holds ccp's store, and can't be a template.`);
  const files = listFiles(dir);
  const settings = readSettings(dir);
  checkSettings(settings, path.join(dir, SETTINGS));
  return { dir, isBuiltIn, manifest: parseManifest(readText(file)!, file), settings, files };
}
