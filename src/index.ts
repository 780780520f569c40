// ccp as a library, on the same functions as the commands. Failures are errors with a `code` and often a `hint`.
// The build loads each of these two halves when it is first called.
export * from './library/launching.js';
export * from './library/managing.js';

export type { ProfileSummary } from './inspect/summary.js';
export type { Environment, Progress, Surroundings } from './library/call.js';
export type { Masks } from './worker/masks.js';
