import type { KindName } from '../entry.js';
import type { Kind } from '../kind.js';
import { fileKind } from './file.js';
import { historyKind } from './history.js';
import { linkKind } from './link.js';
import { marketplaceKind } from './marketplace.js';
import { pluginKind } from './plugin.js';
import { projectKind } from './project.js';
import { promptsKind } from './prompts.js';
import { serverKind } from './server.js';
import { settingKind } from './setting.js';
import { signInKind } from './sign-in.js';
import { statusLineKind } from './status-line.js';
import { syncKind } from './sync.js';

export const KINDS: Record<KindName, Kind<unknown>> = {
  link: linkKind,
  file: fileKind,
  'sign-in': signInKind,
  setting: settingKind,
  'status line': statusLineKind,
  marketplace: marketplaceKind,
  plugin: pluginKind,
  server: serverKind,
  sync: syncKind,
  history: historyKind,
  prompts: promptsKind,
  project: projectKind,
};
