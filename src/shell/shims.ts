// The files in shims/: `claude`, the wrapper for editors and the Agent SDK, and the status line's.
import path from 'node:path';
import { findClaude, isShim, LAST_SEEN_FILE, SHIM_MARK } from '../claude/binary.js';
import { signpostStore } from '../profile/signpost.js';
import { storePath } from '../profile/store.js';
import { isInUse, type Context } from '../system/context.js';
import { toProblem } from '../system/failure.js';
import { readText } from '../system/files.js';
import { mapValues } from '../system/json.js';
import { packageFile } from '../system/paths.js';
import { findProgram, isExecutable } from '../system/programs.js';
import { shellWord } from '../system/text.js';
import { fillSnippet, SHELLS } from './shells.js';

/** The hidden commands that the shims call. */
export const SHIM_ENTRY = '__shim';
export const WRAPPER_ENTRY = '__wrapper';
export const STATUS_ENTRY = '__statusline';

const ENTRIES = { claude: SHIM_ENTRY, 'claude-wrapper': WRAPPER_ENTRY, 'ccp-statusline': STATUS_ENTRY };

export const statusShim = (store: string): string => storePath(store, 'shims', 'ccp-statusline');

export interface ShimFile {
  file: string;
  text: string;
}

/** A batch file can hold only ASCII. Another Node is then found on PATH. */
const batchWord = (text: string): string => `"${/^[ -~]*$/.test(text) ? text.replaceAll('%', '%%') : ''}"`;

const FOR_SH = { ending: '', snippet: 'shim.sh', quote: shellWord, newline: '\n' };
/** Git Bash runs the first kind on Windows too. */
const FOR_WINDOWS = [
  { ending: '.mjs', snippet: 'shim.mjs', quote: (text: string) => JSON.stringify(text), newline: '\n' },
  { ending: '.cmd', snippet: 'shim.cmd', quote: batchWord, newline: '\r\n' },
  { ending: '.ps1', snippet: 'shim.ps1', quote: SHELLS.powershell.quote, newline: '\r\n' },
];

export function shimFiles({ store, platform }: Pick<Context, 'store' | 'platform'>): ShimFile[] {
  return Object.entries(ENTRIES).flatMap(([name, entry]) => {
    const kinds = [FOR_SH, ...(platform === 'win32' && entry !== STATUS_ENTRY ? FOR_WINDOWS : [])];
    return kinds.map(({ ending, snippet, quote, newline }) => {
      const paths = mapValues({ node: process.execPath, main: packageFile('bin', 'ccp.cjs'), store }, quote);
      const text = fillSnippet(snippet, { mark: SHIM_MARK, name, entry, ...paths });
      return { file: storePath(store, 'shims', name + ending), text: text.replace(/\r?\n/g, newline) };
    });
  });
}

export function staleShims(context: Context): { file: string; text: string }[] {
  return shimFiles(context).filter(({ file, text }) => readText(file) !== text || !isExecutable(file));
}

/** Writes only what has changed, since this runs whenever a shell starts. */
export async function installShims(context: Context): Promise<void> {
  const stale = staleShims(context);
  const lastSeen = { file: path.join(context.store, LAST_SEEN_FILE), text: findClaude(context) ?? '' };
  const hasMoved = lastSeen.text !== '' && readText(lastSeen.file) !== lastSeen.text;
  if (isInUse(context.store)) signpostStore(context);
  if (stale.length === 0 && !hasMoved) return;
  const { writeFile } = await import('../system/write.js');
  for (const { file, text } of stale) writeFile(file, text, 0o755);
  if (hasMoved) writeFile(lastSeen.file, lastSeen.text);
}

/** A shim that comes with the package. It takes Node from PATH and the store from the environment. */
export const packagedShims = (): string => packageFile('dist', 'shims');

/** The folder for PATH: the store's, unless that has no shim and can't be given one, or can't be on PATH. */
export async function workingShims(context: Context): Promise<string> {
  const shims = storePath(context.store, 'shims');
  await installShims(context).catch(toProblem);
  const file = path.join(shims, 'claude');
  return !shims.includes(path.delimiter) && isExecutable(file) && isShim(file) ? shims : packagedShims();
}

export function shimComesFirst(context: Context): boolean {
  const first = findProgram('claude', context);
  return first !== undefined && isShim(first);
}
