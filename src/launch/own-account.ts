// Ways to end up on another account that Claude would not ask about, even at a terminal.
import { settingsFile } from '../claude/layout.js';
import { peekSettings, settingsEnv, signInNames, signInSettings } from '../claude/settings.js';
import { CONFIG_DIR, isEndpointVariable, SECRET_STORE } from '../claude/variables.js';
import { ownerName } from '../profile/profile.js';
import type { Selection } from '../profile/selection.js';
import type { Context } from '../system/context.js';
import { failure } from '../system/failure.js';
import { sameJson } from '../system/json.js';

export function checkOwnAccount(context: Context, { profile, origin }: Selection, dropped: string[]): void {
  const { name, dir, record } = profile;
  const file = settingsFile(dir);
  const settings = peekSettings(file);

  const redirect = [CONFIG_DIR, SECRET_STORE].find((variable) => (settingsEnv(settings)[variable] ?? dir) !== dir);
  if (redirect) {
    throw failure(
      'storage_redirect',
      `${file} sets ${redirect}, so Claude would use another login.`,
      `Take that out. To share a login: ccp share ${name} login --from PROFILE`,
    );
  }

  // A sign-in in settings is shared by copy, and the owner's may have been edited since.
  const owner = record?.shares?.login;
  if (owner && !sameJson(signInSettings(settings), signInSettings(peekSettings(settingsFile(owner))))) {
    const from = ownerName(context, owner);
    throw failure(
      'stale_login',
      `${name} shares the login of ${from}, but their key or endpoint settings differ.`,
      `Run: ccp share ${name} login --from ${from}\nOr: ccp unshare ${name} login`,
    );
  }

  // An alias that sets both means the gateway, and dropping it would send the work elsewhere.
  const endpoint = origin === 'CLAUDE_CONFIG_DIR' ? dropped.find(isEndpointVariable) : undefined;
  if (endpoint && signInNames(settings).length === 0) {
    throw failure(
      'endpoint_in_doubt',
      `${endpoint} is set along with CLAUDE_CONFIG_DIR, but ${name} has another endpoint.`,
      `To keep it: ccp login ${name} --base-url URL --key-command COMMAND\nTo go without it: ccp exec ${name}`,
    );
  }
}
