import { beginCommand, type CommandOptions } from '../contents/command.js';
import type { Change, EntryName } from '../contents/entry.js';
import { recordedCommands, type JournalRecord, type Recorded } from '../contents/journal.js';
import { isSyncState } from '../contents/kinds/sync.js';
import { showChange, type ShownChange } from '../contents/shown.js';
import { inOrder } from '../contents/steps.js';
import { planUndo } from '../contents/undo-plan.js';
import { takeBack, type TakenBack } from '../contents/undo.js';
import { profileId, profileWithId, requireDirectory, requireProfiles, type Profile } from '../profile/profile.js';
import { requireUnmoved, storePath } from '../profile/store.js';
import type { Context } from '../system/context.js';
import { isDirectory, listNames } from '../system/files.js';

export interface RecordedCommand {
  command: string;
  at: string;
  state: JournalRecord['state'];
  profiles: { profile: string; changes: ShownChange[] }[];
}

export interface Undone {
  /** Null if there is nothing to undo. */
  command: string | null;
  at?: string;
  profiles: TakenBack[];
}

export interface UndoOptions extends CommandOptions {
  /** Only what was done in these profiles. */
  name?: string;
  /** Given the plan. Throws unless the user agrees. */
  ask?: (plan: Undone) => Promise<void>;
}

/** What a sync saw goes back without a word. */
const isTold = (change: EntryName): boolean => !isSyncState(change);
const shownOf = (changes: Change[]): ShownChange[] => inOrder(changes.filter(isTold)).map(showChange);

function commandsOf(context: Context, name: string | undefined): Generator<Recorded[]> {
  const { store } = context;
  requireUnmoved(store);
  const named = name === undefined ? undefined : requireProfiles(context, name).map(requireDirectory);
  const ids = named?.map(profileId) ?? listNames(storePath(store, 'backups'));
  const profileOf = (id: string): Profile | undefined => {
    const profile = named?.find((one) => profileId(one) === id) ?? profileWithId(context, id);
    return profile && isDirectory(profile.dir) ? profile : undefined;
  };
  return recordedCommands(store, ids, profileOf);
}

export function listCommands(context: Context, name?: string): RecordedCommand[] {
  return Array.from(commandsOf(context, name), (records) => {
    const { command, at, state } = (records.find(({ record }) => record.state !== 'undone') ?? records[0]!).record;
    const profiles = records.map(({ profile, record }) => ({
      profile: profile.name,
      changes: shownOf(record.changes),
    }));
    return { command, at, state, profiles: profiles.sort((a, b) => (a.profile < b.profile ? -1 : 1)) };
  });
}

/** A move can't be taken back in one profile alone. */
function bothHalves(context: Context, half: Recorded): Recorded[] {
  const ids = Object.values(half.record.move!);
  const commands = [...recordedCommands(context.store, ids, (id) => profileWithId(context, id))];
  return commands.find((records) => records.some(({ folder }) => folder === half.folder))!;
}

function lastCommand(context: Context, name: string | undefined): Recorded[] {
  for (const records of commandsOf(context, name)) {
    const standing = records.filter(({ record }) => record.state !== 'undone');
    if (standing.length === 0) continue;
    const whole = name !== undefined && standing[0]!.record.move ? bothHalves(context, standing[0]!) : standing;
    return whole.sort((a, b) => (a.profile.name < b.profile.name ? -1 : 1));
  }
  return [];
}

export async function undo(context: Context, { name, ask, ...options }: UndoOptions = {}): Promise<Undone> {
  const records = lastCommand(context, name);
  if (!records[0]) return { command: null, profiles: [] };
  const { command, at } = records[0].record;
  const planned = records.map(({ profile, record }) => {
    const { changes, left } = planUndo(context, profile, record);
    return { profile: profile.name, changes: shownOf(changes), left, failed: [] };
  });
  await ask?.({ command, at, profiles: planned });
  const profiles = await takeBack(beginCommand(context, `undo ${command}`, options), records);
  return {
    command,
    at,
    profiles: profiles.map((profile) => ({ ...profile, changes: profile.changes.filter(isTold) })),
  };
}
