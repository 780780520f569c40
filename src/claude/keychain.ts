// On macOS Claude keeps a directory's secrets in the Keychain, where they would outlive it.
import { hash } from 'node:crypto';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { findProgram } from '../system/programs.js';
import { runToEnd } from '../system/run.js';

/** `security`'s status for an item that is not there. */
const NOT_FOUND = 44;
const MOST_ITEMS = 10;

/** One has the login, MCP sign-ins and plugins' secrets, and the other a Console key. `variable` is CLAUDE_CONFIG_DIR's text. */
function servicesOf(variable: string): string[] {
  const mark = hash('sha256', variable.normalize('NFC')).slice(0, 8);
  return [`Claude Code-credentials-${mark}`, `Claude Code-${mark}`];
}

export async function forgetInKeychain(context: Context, variable: string): Promise<void> {
  if (context.platform !== 'darwin') return;
  const security = findProgram('security', context) ?? '/usr/bin/security';
  for (const service of servicesOf(variable))
    // There is an item for each user name that Claude has run under, and a call deletes one.
    for (let left = MOST_ITEMS; left > 0; left--) {
      const ran = await runToEnd(security, ['delete-generic-password', '-s', service], '/', context.env);
      if (ran.exitCode === NOT_FOUND) break;
      if (ran.failed)
        throw failure(
          'keychain',
          `"${service}" could not be deleted from the Keychain: ${ran.stderr.trim() || ran.code}`,
          'Run: security unlock-keychain\nThen try again.',
        );
    }
}
