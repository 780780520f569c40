import type { Usage } from '../profile/usage.js';

export interface ProfileSummary {
  name: string;
  dir: string;
  current: boolean;
  /** An e-mail address or the like, "environment", or null if it is signed out. */
  account: string | null;
  /** The login's organization, by its name or else its id. */
  organization: string | null;
  /** How much of the account's plan is used, as the status line last saw it. */
  usage: Usage | null;
  /** For each shared part, its owner. */
  shares: Record<string, string>;
  /** What it follows, in order. */
  sources: string[];
  plugins: number;
  servers: number;
  lastUse: string | null;
  /** The number of Claude processes in it. */
  running: number;
  /** Why the figures could not be read. */
  problem?: string;
}
