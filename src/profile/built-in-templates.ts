// Apart from the rest of this folder, because completion loads it.
import { listNames, stat } from '../system/files.js';
import { packageFile } from '../system/paths.js';

/** The file that makes a folder a template. */
export const MANIFEST = 'ccp.json';

/** Beside a `.ccprofile`, the template that its profile is meant to be made from. */
export const TEAM_FOLDER = '.ccp';

export function builtInTemplates(): string[] {
  return listNames(packageFile('templates')).filter((name) => stat(packageFile('templates', name, MANIFEST)));
}
