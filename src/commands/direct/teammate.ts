// What bin/launcher.sh calls, and evaluates the output of.
import type { Lead } from '../../launch/hand-down.js';
import { teammateEnvironment } from '../../launch/teammate.js';
import { envChanges, envScript, SHELLS } from '../../shell/shells.js';
import { createContext } from '../../system/context.js';
import { write } from '../../ui/output.js';

export function printTeammateEnvironment([lead = '', ...command]: string[]): void {
  const pane = createContext();
  const env = teammateEnvironment(pane, JSON.parse(lead) as Lead, command);
  write(1, envScript(SHELLS.bash, envChanges(pane.env, env)));
}
