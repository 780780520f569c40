import type { Masks } from '../worker/masks.js';
import { LIST, SWITCH, type Shape } from './call.js';

export const MASKS: Shape<Masks> = {
  lean: SWITCH,
  onlyPlugins: LIST,
  withoutPlugins: LIST,
  noPlugins: SWITCH,
  onlyMcp: LIST,
  withoutMcp: LIST,
  noMcp: SWITCH,
  noConnectors: SWITCH,
  onlySkills: LIST,
  withoutSkills: LIST,
};
