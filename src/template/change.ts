import type { Workplace } from '../install/job.js';
import type { Backup } from '../profile/backups.js';

export interface Change {
  action: 'add' | 'replace' | 'remove' | 'enable' | 'disable';
  kind: 'file' | 'settings' | 'marketplace' | 'plugin' | 'server';
  name: string;
}

export interface Step extends Change {
  /** `place` is asked for only by steps that need Claude. */
  run: (backup: Backup, place: () => Workplace) => unknown;
}

export function describeChange({ action, kind, name }: Change): string {
  return `${action} ${kind} ${name}`;
}
