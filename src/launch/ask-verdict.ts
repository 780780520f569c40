import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { judgeSettings } from '../claude/verdict.js';
import { makeScratch } from '../profile/scratch.js';
import { writable } from '../profile/stand-in.js';
import type { Context } from '../system/context.js';
import { unlessFailing } from '../system/failure.js';
import { readText } from '../system/files.js';
import { HOUR } from '../system/time.js';
import { removeTree, writeFile } from '../system/write.js';
import { claudeInScratch } from './claude-in.js';

interface Question {
  bytes: Buffer;
  what: string;
  claude: string | undefined;
  /** Where to note until when a yes holds. */
  file: string;
}

export async function askForVerdict(context: Context, { bytes, what, claude, file }: Question): Promise<string[]> {
  const remembered =
    unlessFailing(() => path.join(writable(context.store), path.relative(context.store, file))) ?? file;
  if (Number(readText(remembered)) > Date.now()) return [];
  // A launch works on a full disk too, though it then remembers nothing.
  const dir = unlessFailing(() => makeScratch(context.store)) ?? fs.mkdtempSync(path.join(os.tmpdir(), 'ccp-'));
  try {
    const scratch = claude
      ? claudeInScratch({ ...context, env: { ...context.env, CCP_CLAUDE: claude } }, dir)
      : undefined;
    const { faults, unanswered } = await judgeSettings(scratch, bytes, what);
    // Claude may only have been slow, so it is asked again before long.
    if (faults.length === 0)
      unlessFailing(() => writeFile(remembered, String(unanswered ? Date.now() + HOUR : Infinity)));
    return faults;
  } finally {
    removeTree(dir);
  }
}
