import { changeProfiles, type Outcome, type Plan } from '../contents/change.js';
import { beginCommand } from '../contents/command.js';
import { STATUS_LINE, statusLineKind } from '../contents/kinds/status-line.js';
import { selectProfiles } from '../profile/selection.js';
import { shimFiles, statusShim } from '../shell/shims.js';
import type { Context } from '../system/context.js';
import { withSlashes } from '../system/paths.js';
import { writeFile } from '../system/write.js';

/** Puts ccp's line above the status line of some profiles, or takes it away. */
export async function setStatusLine(
  context: Context,
  names: string | undefined,
  isWanted: boolean,
): Promise<Outcome[]> {
  const profiles = selectProfiles(context, names);
  const shim = shimFiles(context).find(({ file }) => file === statusShim(context.store))!;
  if (isWanted) writeFile(shim.file, shim.text, 0o755);
  const plan: Plan = (profile) => {
    const [present] = statusLineKind.read(context, profile, []);
    return [{ ...STATUS_LINE, before: present?.value, after: isWanted ? withSlashes(shim.file) : undefined }];
  };
  const command = beginCommand(context, `statusline --${isWanted ? 'install' : 'uninstall'}`);
  return changeProfiles(command, profiles, plan, { isEachAlone: true });
}
