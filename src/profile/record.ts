import { LINKABLE } from '../claude/layout.js';
import type { Identity } from '../claude/login.js';
import type { ProcessMark } from '../system/processes.js';

export const PARTS = [...LINKABLE, 'login'] as const;
export type Part = (typeof PARTS)[number];

export interface TrashMark {
  reason: 'unfinished' | 'temporary' | 'removed' | 'deleting';
  at: string;
  by: ProcessMark;
  /** A later profile of its name has been purged, so that name no longer stands for it in a purge. */
  hasPurgedNamesake?: boolean;
}

export interface RememberedAccount {
  identity: Identity;
  /** Who signed in inside a borrower that has since gone, and when that was seen. */
  changedTo?: Identity;
  changedAt?: number;
  /** When the token was written that the borrowers were last checked against. */
  checked?: number;
}

/** What ccp knows of a profile. Never a copy of Claude's configuration. */
export interface ProfileRecord {
  format: number;
  /** Stays the same for life. It names the record in the trash, and the directory unless that was adopted. */
  id: string;
  name: string;
  /** One spelling for life: Claude writes it into its registries, and macOS keys the login on it. */
  dir: string;
  adopted?: boolean;
  createdAt: string;
  restoredAt?: string;
  formerNames?: string[];
  signIn: 'own' | 'environment';
  /** Whose its login is. */
  account?: RememberedAccount;
  /** For each shared part, its owner's directory. */
  shares?: Partial<Record<Part, string>>;
  /** With a shared login, the value that points Claude at the owner's secret store. */
  secretStore?: string;
  /** For a throwaway of `default` or of a template: the inherited variables that it signs in with. */
  keepEnv?: string[];
  /** Counts only while the record lies in trash/. */
  trashed?: TrashMark;
}

export type TrashedRecord = ProfileRecord & { trashed: TrashMark };
