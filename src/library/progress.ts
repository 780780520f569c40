import { runTelling, type CommandOptions } from '../contents/command.js';
import type { Changing } from './call.js';

/** A fault in the caller's function is theirs to hear of, and must not break a change off. */
export function progressOf({ onProgress }: Changing): CommandOptions {
  const tell: Parameters<typeof runTelling>[0] = (profile, step, state) =>
    queueMicrotask(() => onProgress!({ profile, step, state }));
  return { runTasks: onProgress && runTelling(tell) };
}
